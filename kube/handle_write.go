package kube

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Apply creates or updates the objects with server-side apply, and writes only those that need it. It checks them
// all before the first write, records them, and then goes by stage: namespaces and CRDs, what pods and
// bindings refer to, bindings, workloads and the rest, custom resources, webhooks.
func (h *Handle) Apply(ctx context.Context, desired ...Desired) error {
	a := h.attempt
	desired, err := a.scope.patched(a.component.declaration().patches, desired)
	if err == nil {
		err = a.apply(ctx, desired)
	}
	return h.redact(err)
}

// Patch sends what change does to obj, which Get has filled, as a merge patch. It sends nothing if that is
// nothing. It is for one-off changes that are not desired state, and does not check whose the object is.
func (h *Handle) Patch(ctx context.Context, obj client.Object, change func()) error {
	return h.patch(ctx, apiclient.PatchRequest{After: obj}, change)
}

// PatchStatus is Patch on the status subresource.
func (h *Handle) PatchStatus(ctx context.Context, obj client.Object, change func()) error {
	return h.patch(ctx, apiclient.PatchRequest{After: obj, Status: true}, change)
}

func (h *Handle) patch(ctx context.Context, request apiclient.PatchRequest, change func()) error {
	a, obj := h.attempt, request.After
	ref, live, err := h.get(ctx, obj)
	switch {
	case err != nil, live == nil && a.isDryRun(): // An earlier node may be about to create the object.
		return err
	case live == nil:
		return ref.Wrap(a.scope.cluster.resolver.NotFound(ref))
	}
	obj.SetResourceVersion(live.ResourceVersion())
	request.Ref, request.Live = ref, live
	request.Before, _ = obj.DeepCopyObject().(client.Object)
	change()
	if ref.GroupKind() == object.Secret {
		a.scope.redactor.Add(obj)
	}
	if live, err = a.session.Patch(ctx, request); err != nil {
		return h.redact(ref.Wrap(err))
	}
	return object.Decode(live.Content(), obj)
}

// Delete deletes an object now, whatever its keep policy, and does not wait for finalizers. An object
// that is someone else's is an error, unless the policy would adopt it. An absent one is none.
func (h *Handle) Delete(ctx context.Context, d Desired) error {
	ref, live, err := h.get(ctx, d.Object)
	if object.IsKindNotServed(err) {
		return nil
	} else if err != nil || live == nil {
		return err
	}
	if _, err = ownership.CanApply(h.attempt.id, live, d.ownership(ref.GroupKind())); err == nil {
		_, err = h.attempt.pruner().Delete(ctx, ref, live, d.BeforeDelete)
	}
	return h.redact(ref.Wrap(err))
}

// Forget drops the component's objects from the record, so that neither pruning, teardown nor the garbage collector
// removes them.
func (h *Handle) Forget(ctx context.Context) error {
	a := h.attempt
	e, err := a.entry(ctx)
	if err != nil {
		return err
	}
	kept := slices.Clone(e.Objects)
	for i := range kept {
		kept[i].Removal = record.Keep
	}
	if _, err = a.remove(ctx, kept, a.wantedElsewhere); err == nil {
		err = a.updateEntry(ctx, func(e *record.Entry) { e.Objects = nil })
	}
	return h.redact(err)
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
	a := h.attempt
	ref, err := a.scope.resolve(in.Workload)
	if err != nil {
		return ref.Wrap(err)
	}
	config, err := a.readInjectedConfig(ctx, ref)
	if err != nil {
		return ref.Wrap(err)
	}
	injector := a.injector()
	change, err := injector.Prepare(ctx, ref, inject.Spec{Ensure: config.wrap(ctx, in.Ensure), Check: in.Check, PreviousManagers: in.AdoptFrom})
	if err == nil {
		err = a.addToRecord(ctx, []record.Item{withdrawal(ref)})
	}
	if err == nil {
		err = config.save(ctx, h)
	}
	if err == nil && change != nil {
		change.CertificateExpiry = config.previous().ExpiryOfReplaced(config.current)
		err = injector.Run(ctx, change)
	}
	return h.redact(ref.Wrap(err))
}

// Withdraw takes the component's additions out of a workload. An absent one is no error.
func (h *Handle) Withdraw(ctx context.Context, workload client.Object) error {
	a := h.attempt
	ref, err := a.scope.resolve(workload)
	if err != nil {
		return ref.Wrap(err)
	}
	_, err = a.remove(ctx, []record.Item{withdrawal(ref)}, a.movedAway)
	return h.redact(err)
}
