package kube

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// Policy says how a component treats its objects. Every component has it in its values under that name.
// The zero value touches nothing that is someone else's, and deletes no data.
type Policy struct {
	// Adopt says which existing objects may be taken over.
	Adopt Adoption
	// AdoptFrom names the field managers of an earlier operator. When an object is adopted, their fields are
	// taken over, so those that the component does not set are removed. What they write later stays. It implies [AdoptUnowned].
	AdoptFrom []string
	// Keep says which objects stay when they are pruned or destroyed.
	Keep Keep
	// Shared lets several owners of one operator own an object together. They must agree on its content, and the
	// last to leave deletes it, unless it was adopted.
	Shared bool
	// Replace allows deleting and re-creating an object to change an immutable field, once the server has
	// said that it would accept the new one. A workload's pods and claims stay if the new one will adopt
	// them. An object is never replaced if it is kept, or if data would go with it.
	Replace bool

	// RestartOnConfigChange replaces a workload's pods when the data changes of a ConfigMap or Secret that their
	// template refers to, whoever owns that. For a sidecar, those count that its additions refer to.
	RestartOnConfigChange bool
	// IfServed skips an object while the cluster does not serve its kind in that version, and the status says so.
	// The owner is enqueued when the kind comes or goes. That takes no rights on CRDs.
	IfServed bool
	// CreateOnly writes an object's content only when it creates the object. After that, neither an edit of
	// someone else's nor a change of the desired content leads to a write. A deleted object is created again.
	CreateOnly bool
	// CreateOnlyFields is CreateOnly for the fields at these paths, such as spec.replicas, data["app.conf"] or
	// spec.template.spec.containers[name=app].resources. The step [*] stands for all items of a list.
	CreateOnlyFields []string

	// Health has rules for this component, which come before those of [Options.Health].
	Health health.Checks `json:"-"`
	// SkipWait counts an object as ready as soon as it exists.
	SkipWait bool

	// TrustAnnotations lets an object of packages resources and helm loosen this policy for itself, by its
	// policy.deploykit.io annotations. Without it they may only tighten it. Set it only if no tenant's text can
	// become an annotation, as a chart's values can.
	TrustAnnotations bool
}

// Adoption says which existing objects may be taken over.
type Adoption string

const (
	// AdoptNever refuses any object that the scope did not create.
	AdoptNever Adoption = ""
	// AdoptUnowned takes an object that belongs to no other scope and that no other owner controls.
	AdoptUnowned Adoption = "Unowned"
	// AdoptAlways takes any object.
	AdoptAlways Adoption = "Always"
)

// Keep says which objects stay when they are pruned or destroyed. A kept object has no owner reference,
// and keeps its ownership annotations, so that a reinstall finds it its own.
type Keep string

const (
	// KeepData keeps what holds data: volumes, claims, namespaces, CRDs, generated secrets, snapshots and backups.
	// An object also stays if the garbage collector would delete a claim or snapshot with it.
	KeepData Keep = ""
	// KeepAlways keeps everything.
	KeepAlways Keep = "Always"
	// KeepNever deletes everything, data too, also what the garbage collector takes with an object.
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
	// Partial marks Object as a subset of an existing object's fields. Use it to adopt an object whose other
	// fields are immutable, such as a Job. Policy.AdoptFrom then leaves the fields of those managers alone.
	Partial bool
	// Protocol is for an object through which the component talks to another controller.
	Protocol *Protocol
}

// Protocol has what another controller or an authorizer demands of the writes to an object.
type Protocol struct {
	// Signals are annotations that go with every write but are never compared, because they change each
	// time or another controller consumes them.
	Signals map[string]string
	// Resend writes the object even if nothing has changed.
	Resend bool
	// CreateFirst sends a create for an absent object. A server-side apply is a patch, which some authorizers
	// allow only on an object that exists, as Gardener's seed authorizer does.
	CreateFirst bool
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

func declare(all []Desired) []declared.Desired {
	result := make([]declared.Desired, len(all))
	for i := range all {
		result[i] = all[i].engine()
	}
	return result
}

func (d *Desired) engine() declared.Desired {
	p := &d.Policy
	result := declared.Desired{
		Object: apply.Object{
			Content: d.Object, Partial: d.Partial, Replace: p.Replace,
			CreateOnly: p.CreateOnly, CreateOnlyFields: p.CreateOnlyFields, RestartOnConfigChange: p.RestartOnConfigChange,
			Policy: ownership.Policy{
				AdoptUnowned: p.Adopt == AdoptUnowned || len(p.AdoptFrom) > 0, AdoptAlways: p.Adopt == AdoptAlways,
				Shared: p.Shared, Keep: p.Keep != KeepNever && (p.Keep != KeepData || d.HoldsData),
			},
		},
		KeepsData: p.Keep == KeepData, IfServed: p.IfServed, SkipWait: p.SkipWait, Health: p.Health, Err: p.check(),
	}
	if !d.Partial {
		result.PreviousManagers = p.AdoptFrom
	}
	if x := d.Protocol; x != nil {
		result.Signals, result.Resend, result.CreateFirst, result.BeforeDelete = x.Signals, x.Resend, x.CreateFirst, x.BeforeDelete
	}
	return result
}

func (p Policy) check() error {
	if p.Adopt != AdoptNever && p.Adopt != AdoptUnowned && p.Adopt != AdoptAlways {
		return component.Invalid("Policy.Adopt", "%q is not one of the constants AdoptNever, AdoptUnowned and AdoptAlways", p.Adopt)
	}
	if p.Keep != KeepData && p.Keep != KeepAlways && p.Keep != KeepNever {
		return component.Invalid("Policy.Keep", "%q is not one of the constants KeepData, KeepAlways and KeepNever", p.Keep)
	}
	return nil
}
