package fields

import (
	"bytes"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Managers is an object's managedFields.
type Managers []metav1.ManagedFieldsEntry

// Filter chooses entries of [Managers].
type Filter func(metav1.ManagedFieldsEntry) bool

// Anyone chooses every entry.
func Anyone(metav1.ManagedFieldsEntry) bool { return true }

// Either chooses what any of the filters does.
func Either(filters ...Filter) Filter {
	return func(entry metav1.ManagedFieldsEntry) bool {
		return slices.ContainsFunc(filters, func(chosen Filter) bool { return chosen(entry) })
	}
}

// OfStatus chooses what was written to the status subresource.
func OfStatus(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource == "status" }

// AppliedBy chooses what manager has applied.
func AppliedBy(manager string) Filter {
	return func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == manager && entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
	}
}

// Named chooses what the managers have written in any way, except to a subresource.
func Named(managers ...string) Filter {
	return func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "" && slices.Contains(managers, entry.Manager)
	}
}

// Cover reports whether manager has applied, and still owns, all of desired.
func (m Managers) Cover(manager string, desired Map) bool {
	i := slices.IndexFunc(m, AppliedBy(manager))
	return i >= 0 && covers(setOf(m[i]), desired)
}

// CoverTogether is Cover for several managers, of which one at least must own each field.
func (m Managers) CoverTogether(chosen Filter, desired Map) bool {
	return covers(m.Fields(chosen), desired)
}

// Names returns the managers that have written to the object itself, sorted.
func (m Managers) Names() (names []string) {
	for _, entry := range m {
		if entry.Subresource == "" {
			names = append(names, entry.Manager)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LastToWrite returns the latest of the managers that own a field of desired or, if none does, of all.
func (m Managers) LastToWrite(desired Map) string {
	candidates := m.Without(OfStatus)
	if overlapping := candidates.Without(func(e metav1.ManagedFieldsEntry) bool { return !overlaps(setOf(e), desired) }); len(overlapping) > 0 {
		candidates = overlapping
	}
	var last metav1.ManagedFieldsEntry
	for _, entry := range candidates {
		if last.Time == nil || !entry.Time.Before(last.Time) {
			last = entry
		}
	}
	return last.Manager
}

// overlaps reports whether a plain value or atomic list of desired is among the owned fields.
func overlaps(owned *fieldpath.Set, desired Map) bool {
	for name, value := range desired {
		children, hasChildren := owned.Children.Get(Field(name))
		child, isMap := value.(Map)
		if !hasChildren && owned.Members.Has(Field(name)) || hasChildren && isMap && overlaps(children, child) {
			return true
		}
		items, _ := value.([]any)
		for i := 0; hasChildren && i < len(items); i++ {
			item, _ := items[i].(Map)
			if ofItem, found := children.Children.Get(step{list: name, item: item}.elementIn(children)); found && overlaps(ofItem, item) {
				return true
			}
		}
	}
	return false
}

// InVersion returns the entries as if all had been written in apiVersion, or nil if they have.
func (m Managers) InVersion(apiVersion string) Managers {
	if !slices.ContainsFunc(m, func(e metav1.ManagedFieldsEntry) bool { return e.APIVersion != apiVersion }) {
		return nil
	}
	result := slices.Clone(m)
	for i := range result {
		result[i].APIVersion = apiVersion
	}
	return result
}

// Transfer returns the entries with exactly those paths moved from the chosen entries to manager.
func (m Managers) Transfer(from Filter, paths *fieldpath.Set, manager, apiVersion string) (Managers, error) {
	var result Managers
	for _, entry := range m.Without(AppliedBy(manager)) {
		if !from(entry) {
			result = append(result, entry)
		} else if err := result.add(entry, setOf(entry).Difference(paths)); err != nil {
			return nil, err
		}
	}
	err := result.add(applyEntry(manager, apiVersion), m.Fields(AppliedBy(manager)).Union(paths))
	return result, err
}

func applyEntry(manager, apiVersion string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{Manager: manager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: apiVersion, FieldsType: "FieldsV1"}
}

// Fields returns all that the chosen entries own.
func (m Managers) Fields(chosen Filter) *fieldpath.Set {
	all := fieldpath.NewSet()
	for _, entry := range m {
		if chosen(entry) {
			all = all.Union(setOf(entry))
		}
	}
	return all
}

// Share returns a copy of the part of content that the chosen entries own.
func (m Managers) Share(chosen Filter, content Map) Map {
	return Owners{Applier: m.Fields(chosen), Anyone: m.Fields(Anyone)}.shareOfMap(content)
}

// Without returns the entries that are not chosen.
func (m Managers) Without(chosen Filter) Managers {
	return slices.DeleteFunc(slices.Clone(m), chosen)
}

// TakeOver returns the entries with manager as the only owner of paths and of all below them, and in place
// of the entries that inherit chooses. Its next apply then removes whichever of those fields it leaves out.
func (m Managers) TakeOver(manager, apiVersion string, inherit Filter, paths *fieldpath.Set) (Managers, error) {
	ours := AppliedBy(manager)
	taken := paths
	var result Managers
	for _, entry := range m {
		owned := setOf(entry)
		rest := owned.RecursiveDifference(paths)
		if ours(entry) || inherit(entry) {
			rest = fieldpath.NewSet()
		}
		taken = taken.Union(owned.Difference(rest))
		if err := result.add(entry, rest); err != nil {
			return nil, err
		}
	}
	err := result.add(applyEntry(manager, apiVersion), taken)
	return result, err
}

func (m *Managers) add(entry metav1.ManagedFieldsEntry, owned *fieldpath.Set) error {
	if owned.Empty() {
		return nil
	}
	data, err := owned.ToJSON()
	if err != nil {
		return fmt.Errorf("encode the fields of manager %q: %w", entry.Manager, err)
	}
	entry.FieldsV1 = metav1.NewFieldsV1(string(data))
	*m = append(*m, entry)
	return nil
}

func setOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	set := fieldpath.NewSet()
	if entry.FieldsV1 == nil || set.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) != nil {
		return fieldpath.NewSet() // The server, too, reads fields that do not decode as none.
	}
	return set
}
