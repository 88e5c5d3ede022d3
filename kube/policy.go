package kube

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
)

// Policy says how a component treats its objects. Every component has it in its values under that name.
// The zero value touches nothing that is someone else's, and deletes no data.
type Policy struct {
	// Adopt says which existing objects may be taken over.
	Adopt Adoption
	// AdoptFrom names the field managers of an earlier operator. Their fields become ours, so those that
	// we do not set are removed. It implies [AdoptUnowned].
	AdoptFrom []string
	// Keep says which objects stay when they are pruned or destroyed.
	Keep Keep
	// Shared lets several owners of one operator hold an object. They must agree on its content, and the
	// last to leave deletes it, unless it was adopted.
	Shared bool
	// Replace allows deleting and re-creating an object to change an immutable field, once the server has
	// said that it would accept the new one. A kept object is never replaced.
	Replace bool
}

// Adoption says which existing objects may be taken over.
type Adoption string

const (
	// AdoptNever refuses any object that we did not create.
	AdoptNever Adoption = ""
	// AdoptUnowned takes an object that no other scope has stamped and no other owner controls.
	AdoptUnowned Adoption = "Unowned"
	// AdoptAlways takes any object.
	AdoptAlways Adoption = "Always"
)

// Keep says which objects stay when they are pruned or destroyed. A kept object has no owner reference,
// and keeps its stamp, so that a reinstall finds it its own.
type Keep string

const (
	// KeepData keeps what holds data: volumes, claims, namespaces, CRDs, generated secrets and backups.
	KeepData Keep = ""
	// KeepAlways keeps everything.
	KeepAlways Keep = "Always"
	// KeepNever deletes everything, data too.
	KeepNever Keep = "Never"
)

// Desired is an object that should exist.
type Desired struct {
	// Object is typed or unstructured, and is not modified. Zero values in a Go struct count as unset,
	// except behind a pointer.
	Object client.Object
	Policy Policy
	// HoldsData makes [KeepData] keep an object of any kind.
	HoldsData bool
	// Partial says that Object gives only some fields of one that exists, as the rest cannot change.
	// Policy.AdoptFrom then adopts the object, but leaves the fields of those managers alone.
	Partial bool
	// Signals are annotations that go with every write but are never compared, because they change each
	// time or another controller consumes them.
	Signals map[string]string
	// Resend writes the object even if nothing has changed.
	Resend bool
	// BeforeDelete are annotations that are set before the object is deleted.
	BeforeDelete map[string]string
}

// For returns the objects as desired under the policy.
func (p Policy) For(objects ...client.Object) []Desired {
	desired := make([]Desired, len(objects))
	for i, obj := range objects {
		desired[i] = Desired{Object: obj, Policy: p}
	}
	return desired
}

// predecessors returns the managers whose fields become ours.
func (d *Desired) predecessors() []string {
	if d.Partial {
		return nil
	}
	return d.Policy.AdoptFrom
}

func (d *Desired) kept(kind schema.GroupKind) bool {
	if d.Policy.Keep != KeepData {
		return d.Policy.Keep != KeepNever
	}
	return d.HoldsData || kind == claimKind || kind == volumeKind || kind == namespaceKind || kind == definitionKind
}

func (p Policy) check() error {
	if p.Adopt != AdoptNever && p.Adopt != AdoptUnowned && p.Adopt != AdoptAlways {
		return component.Invalid("Policy.Adopt", "%q is not one of the constants", p.Adopt)
	}
	if p.Keep != KeepData && p.Keep != KeepAlways && p.Keep != KeepNever {
		return component.Invalid("Policy.Keep", "%q is not one of the constants", p.Keep)
	}
	return nil
}
