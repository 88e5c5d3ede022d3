// Package declared holds what one component says that it wants, and loads that when it takes I/O.
package declared

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/fields"
)

// Desired is an object that should exist, with its policy in the engine's terms.
type Desired struct {
	// Object has no Ref yet.
	apply.Object
	// KeepsData sets Policy.Keep for a kind that holds data.
	KeepsData    bool
	IfServed     bool
	SkipWait     bool
	Health       health.Checks
	BeforeDelete map[string]string
	// Err is what is wrong with the policy.
	Err error
}

// Resolve returns where the object lives.
func (d *Desired) Resolve(l *reads.Locator) (object.Ref, error) {
	if d.IfServed && !object.IsNil(d.Content) {
		return l.ResolveOptional(d.Content, client.ObjectKeyFromObject(d.Content))
	}
	return l.Resolve(d.Content)
}

// At returns the object to apply at ref.
func (d *Desired) At(ref object.Ref) apply.Object {
	o := d.Object
	o.Ref, o.Policy.Keep, o.Policy.WithData = ref, d.isKept(ref), d.DeletesData()
	if len(d.BeforeDelete) > 0 && !o.Policy.Keep {
		encoded, _ := json.Marshal(d.BeforeDelete) // The values are strings.
		o.Policy.BeforeDelete = string(encoded)
	}
	return o
}

// DeletesData reports whether the policy keeps nothing.
func (d *Desired) DeletesData() bool { return !d.Policy.Keep && !d.KeepsData }

func (d *Desired) isKept(ref object.Ref) bool {
	return d.Policy.Keep || d.KeepsData && object.HoldsData(ref.GroupKind())
}

// Item returns what the record lists for the object.
func (d *Desired) Item(ref object.Ref) record.Item {
	if d.isKept(ref) {
		return record.NewItem(ref, record.Keep)
	}
	it := record.NewItem(ref, record.Delete)
	it.BeforeDelete = maps.Clone(d.BeforeDelete)
	return it
}

// healthRule returns nil if the policy has no rule for the kind.
func (d *Desired) healthRule(kind schema.GroupKind) health.Func {
	if d.SkipWait {
		return readiness.Exists
	}
	return readiness.RuleFor(d.Health, kind)
}

// DefinesKind reports whether one of the objects is the CRD or the APIService for ref.
func DefinesKind(all []Desired, ref object.Ref) bool {
	return slices.ContainsFunc(all, func(d Desired) bool {
		if object.IsNil(d.Content) || !strings.HasSuffix(d.Content.GetName(), "."+ref.Group) {
			return false
		}
		content, _ := fields.Encode(d.Content)
		versions, _ := object.MapAt(content, "spec")["versions"].([]any)
		servesVersion := ref.Version == "" || fields.Index(versions, fields.Key{"name": ref.Version, "served": true}) >= 0
		return object.DefinedKind(content) == ref.GroupKind() && servesVersion || d.Content.GetName() == ref.Version+"."+ref.Group
	})
}
