package fields

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// Owners says who has set the fields in a value.
type Owners struct {
	// Applier has the fields of the manager that is about to apply, and Anyone those of all managers. Both are nil
	// in a value that can only be sent whole, and where the managers are not known.
	Applier, Anyone *fieldpath.Set
	// foreign marks a value that has no owned parts, and is not the applier's.
	foreign bool
	// member marks a value with owned parts of which the applier owns the map or list itself.
	member bool
	// key has the fields that identify the value, if it is an item of a keyed list.
	key value.FieldList
	// discard makes all values count as absent.
	discard bool
}

func (o Owners) field(name string) Owners { return o.below(Field(name)) }

func (o Owners) item(item any) Owners {
	if o.Anyone == nil {
		return Owners{discard: o.discard}
	}
	return o.below(elementOf(item, o.Anyone))
}

func (o Owners) below(element fieldpath.PathElement) Owners {
	if o.Anyone == nil {
		return Owners{discard: o.discard}
	}
	isMember := o.Applier.Members.Has(element)
	anyone, hasParts := o.Anyone.Children.Get(element)
	if !hasParts {
		return Owners{foreign: !isMember}
	}
	applier, _ := o.Applier.Children.Get(element)
	below := Owners{Applier: cmp.Or(applier, fieldpath.NewSet()), Anyone: anyone, member: isMember}
	if element.Key != nil {
		below.key = *element.Key
	}
	return below
}

// ownsWhole reports whether the applier has to send the value even if it is empty.
func (o Owners) ownsWhole() bool { return !o.discard && !o.foreign && (o.Anyone == nil || o.member) }

// keyOf returns the key of a desired item, if the managers show by which fields the server keys the list.
func (o Owners) keyOf(item any) Key {
	key := Key{}
	if o.Anyone != nil {
		eachKey(o.Anyone, func(element fieldpath.PathElement) {
			for _, field := range *element.Key {
				if given := keyField(item, field.Name); given != nil {
					key[field.Name] = given
				}
			}
		})
	}
	return key
}

// share returns the part of live that the applier owns, or nil.
func (o Owners) share(live any) any {
	if o.foreign || o.discard || live == nil {
		return nil
	}
	if o.Anyone == nil {
		return runtime.DeepCopyJSONValue(live)
	}
	switch live := live.(type) {
	case Map:
		if owned := o.shareOfMap(live); len(owned) > 0 || o.member {
			return owned
		}
	case []any:
		owned := []any{}
		for _, item := range live {
			if item = o.item(item).share(item); item != nil {
				owned = append(owned, item)
			}
		}
		if len(owned) > 0 || o.member {
			return owned
		}
	}
	return nil
}

func (o Owners) shareOfMap(live Map) Map {
	owned := Map{}
	for name, content := range live {
		below := o.field(name)
		if kept := below.share(content); kept != nil || content == nil && below.ownsWhole() {
			owned[name] = kept
		}
	}
	// An update can own a field of an item without the item's key, but an apply cannot be sent without it.
	lacksKey := len(owned) > 0 || o.member
	for _, field := range o.key {
		lacksKey = lacksKey && owned[field.Name] == nil
	}
	for i := 0; lacksKey && i < len(o.key); i++ {
		owned[o.key[i].Name] = o.key[i].Value.Unstructured()
	}
	return owned
}

// elementOf returns the step by which owned, the fields of a list, leads to a live item. The keys come from
// owned, since only the server knows those of most kinds. An item without a key is a member of a set.
func elementOf(item any, owned *fieldpath.Set) fieldpath.PathElement {
	found := fieldpath.PathElement{Value: new(value.NewValueInterface(item))}
	eachKey(owned, func(element fieldpath.PathElement) {
		for _, field := range *element.Key {
			// The server leaves an empty value out of the item, but not out of the key.
			has, wanted := keyField(item, field.Name), field.Value.Unstructured()
			if !sameScalar(has, wanted) && (has != nil || !isZero(wanted)) {
				return
			}
		}
		// A key lacks the optional fields that its item lacks, so a shorter one may be another item's.
		if found.Key == nil || len(*element.Key) > len(*found.Key) {
			found = element
		}
	})
	return found
}

// eachKey visits the keyed items in the fields of a list. An atomic item is a member that has no children.
func eachKey(owned *fieldpath.Set, visit func(fieldpath.PathElement)) {
	keyed := func(element fieldpath.PathElement) {
		if element.Key != nil {
			visit(element)
		}
	}
	owned.Members.Iterate(keyed)
	owned.Children.Iterate(keyed)
}
