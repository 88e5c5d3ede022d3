package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/recreate"
)

// Apply creates or updates the objects with server-side apply, and writes only those that need it. It checks them
// all before the first write, records them, and then goes by stage: namespaces and CRDs, what pods and
// bindings refer to, bindings, workloads and the rest, custom resources, webhooks.
func (h *Handle) Apply(ctx context.Context, desired ...Desired) error {
	return h.redact(hooks.Apply(ctx, h.attempt(), declare(desired)))
}

// Patch sends what change does to obj, which Get has filled, as a merge patch. It sends nothing if that is
// nothing. It is for one-off changes that are not desired state, and does not check whose the object is.
func (h *Handle) Patch(ctx context.Context, obj client.Object, change func()) error {
	return h.redact(hooks.Patch(ctx, h.attempt(), apiclient.PatchRequest{After: obj}, change))
}

// PatchStatus is Patch on the status subresource.
func (h *Handle) PatchStatus(ctx context.Context, obj client.Object, change func()) error {
	return h.redact(hooks.Patch(ctx, h.attempt(), apiclient.PatchRequest{After: obj, Status: true}, change))
}

// Delete deletes an object now, whatever its keep policy, and does not wait for finalizers. An object
// that is someone else's is an error, unless the policy would adopt it. An absent one is none.
//
// Delete is pending while pods need the object, unless that is a claim or the component still declares it. Only
// [KeepNever] lets it delete an object with which the garbage collector would delete data.
func (h *Handle) Delete(ctx context.Context, d Desired) error {
	return h.redact(hooks.Delete(ctx, h.attempt(), new(d.engine())))
}

// Forget drops the component's objects from the record, so that neither pruning, teardown nor the garbage collector
// removes them.
func (h *Handle) Forget(ctx context.Context) error { return h.redact(hooks.Forget(ctx, h.attempt())) }

// Recreate changes an immutable field of one of the component's objects, and leaves the object's dependants
// running. It deletes the object with orphan propagation, and creates it again as it was, with the fields of
// other managers too. Change gets that content. It is pending until a built-in workload has adopted its dependants,
// and refuses a selector that would miss them.
//
// Any later verb finishes a recreation that has been interrupted. A StatefulSet, Deployment, DaemonSet or ReplicaSet
// is kept in a ControllerRevision meanwhile: add get, create and delete on those to the definition's Permissions. After a crash,
// the next Deploy creates an object of any other kind as it is declared.
func (h *Handle) Recreate(ctx context.Context, obj client.Object, change func(*unstructured.Unstructured)) error {
	return h.redact(recreate.Begin(ctx, h.attempt(), obj, change))
}

// Injection is a set of additions to the pod template of a workload that is someone else's.
type Injection struct {
	// Workload names an object that has spec.template.
	Workload client.Object
	// Ensure adds to the template, which it gets without what any component has injected. It may be called
	// several times.
	Ensure func(*corev1.PodTemplateSpec) error
	// Check, if set, may refuse the result before it is written.
	Check func(before, after *corev1.PodTemplateSpec) error
	// AdoptFrom names the field managers from which what Ensure would add is taken over.
	AdoptFrom []string
}

// Inject writes the additions, and removes earlier ones that are no longer among them. It never
// creates the workload and never overrides its owner: that is [component.ErrNotOurs].
func (h *Handle) Inject(ctx context.Context, in Injection) error {
	return h.redact(hooks.Inject(ctx, h.attempt(), in.Workload, inject.Spec{Ensure: in.Ensure, Check: in.Check, PreviousManagers: in.AdoptFrom}))
}

// Withdraw takes the component's additions out of a workload. An absent one is no error.
func (h *Handle) Withdraw(ctx context.Context, workload client.Object) error {
	return h.redact(hooks.Withdraw(ctx, h.attempt(), workload))
}
