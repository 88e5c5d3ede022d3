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
	return i >= 0 && m[i].FieldsV1 != nil && Owns(m[i].FieldsV1.GetRawBytes(), desired)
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

// Without returns the entries that are not chosen.
func (m Managers) Without(chosen Filter) Managers {
	return slices.DeleteFunc(slices.Clone(m), chosen)
}

// Claim returns the entries with manager as the only owner of paths and of all below them, and as the
// heir of the chosen entries. Its next apply then removes whichever of those fields it leaves out.
func (m Managers) Claim(manager, apiVersion string, inherit Filter, paths *fieldpath.Set) (Managers, error) {
	ours := AppliedBy(manager)
	claimed := paths
	var result Managers
	for _, entry := range m {
		owned := setOf(entry)
		rest := owned.RecursiveDifference(paths)
		if ours(entry) || inherit(entry) {
			rest = fieldpath.NewSet()
		}
		claimed = claimed.Union(owned.Difference(rest))
		if err := result.add(entry, rest); err != nil {
			return nil, err
		}
	}
	heir := metav1.ManagedFieldsEntry{
		Manager: manager, Operation: metav1.ManagedFieldsOperationApply, APIVersion: apiVersion, FieldsType: "FieldsV1",
	}
	err := result.add(heir, claimed)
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
