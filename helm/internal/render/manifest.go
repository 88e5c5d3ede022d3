package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
)

// Manifest is the result of a render. It is stored, so its JSON must stay readable.
type Manifest struct {
	Objects []*unstructured.Unstructured `json:"objects,omitempty"`
	// Hooks are in the order in which they run.
	Hooks     []Hook           `json:"hooks,omitempty"`
	Generated []generated.Call `json:"generated,omitempty"`
	// Ledger is nil in format 1, and for a release of Helm's.
	Ledger *generated.Ledger `json:"ledger,omitempty"`

	// HasNewValues says that a call has got a value which the previous render's Generated lacks.
	HasNewValues bool `json:"-"`
	// Renewal is when the first of the generated certificates is due, or zero.
	Renewal time.Time `json:"-"`
	// EmptyFile names a template of no bytes, if the chart has one.
	EmptyFile    string `json:"-"`
	HasSubcharts bool   `json:"-"`
}

// AllObjects returns the objects, and those of the hooks.
func (m *Manifest) AllObjects() []*unstructured.Unstructured {
	all := slices.Clone(m.Objects)
	for _, hook := range m.Hooks {
		all = append(all, hook.Object)
	}
	return all
}

// AsPrevious returns what a later render takes its generated values from. It has no namespace.
func (m *Manifest) AsPrevious() generated.Previous {
	return generated.Previous{Objects: m.AllObjects(), Calls: m.Generated, Ledger: m.Ledger}
}

// HasSameObjects reports whether two renders have the same objects and hooks.
func (m *Manifest) HasSameObjects(other *Manifest) bool {
	return slices.EqualFunc(m.Objects, other.Objects, IsEqual) && slices.EqualFunc(m.Hooks, other.Hooks, func(a, b Hook) bool {
		return IsEqual(a.Object, b.Object) && slices.Equal(a.Events, b.Events) && slices.Equal(a.DeletePolicies, b.DeletePolicies)
	})
}

// IsEqual compares two objects as JSON, in which a number has no type.
func IsEqual(a, b *unstructured.Unstructured) bool {
	first, _ := json.Marshal(a.Object) // They were JSON.
	second, _ := json.Marshal(b.Object)
	return bytes.Equal(first, second)
}

// Hook is an object that is created on some events.
type Hook struct {
	Object         *unstructured.Unstructured `json:"object"`
	Events         []string                   `json:"events"`
	DeletePolicies []string                   `json:"deletePolicies,omitempty"`

	weight int
}

// IsSameObject goes by the names as a chart states them, for a release in that namespace.
func IsSameObject(a, b *unstructured.Unstructured, namespace string) bool {
	return a.GetKind() == b.GetKind() && a.GetName() == b.GetName() && a.GroupVersionKind().GroupKind() == b.GroupVersionKind().GroupKind() &&
		cmp.Or(a.GetNamespace(), namespace) == cmp.Or(b.GetNamespace(), namespace)
}
