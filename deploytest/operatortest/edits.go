package operatortest

import (
	"fmt"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest/internal/drift"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// This file has the tester's own writes. Each returns once the witness has seen it, and tells the judge whose it was.

// ownerWith returns a new owner with a spec.
func (l *lab) ownerWith(key witness.Key, spec int) *unstructured.Unstructured {
	owner := l.specs[spec].DeepCopy()
	owner.SetNamespace(key.Namespace)
	owner.SetName(key.Name)
	owner.SetLabels(labels.Merge(owner.GetLabels(), labels.Set{judge.OwnerLabel: l.home}))
	return owner
}

func (l *lab) ownerAPI() dynamic.ResourceInterface {
	return l.witness.API(objects.Place{Resource: l.mapping.Resource, Namespace: l.known.Owner.Namespace})
}

// noteEdit returns the revision of a write.
func (r *run) noteEdit(written *unstructured.Unstructured) uint64 {
	o := &witness.Object{Unstructured: written}
	r.episode.Edits.Insert(o.Revision())
	r.poll("the write of "+o.Key().String()+" is seen", func() bool { return r.witness.HasSeen(o) })
	return o.Revision()
}

func (r *run) createObject(api dynamic.ResourceInterface, u *unstructured.Unstructured) {
	created, err := api.Create(r.ctx, u, metav1.CreateOptions{FieldManager: drift.Manager})
	if err != nil {
		r.check(fmt.Errorf("create %s %s: %w", u.GetKind(), u.GetName(), err))
	}
	r.noteEdit(created)
}

// createTyped creates an object of the lab's again.
func (r *run) createTyped(o client.Object) {
	key := r.create(o)
	r.poll(key.String()+" is seen", func() bool { return r.witness.World()[key] != nil })
	r.noteEdit(r.witness.World()[key].Unstructured)
}

// edit changes an object, unless it has gone.
func (r *run) edit(api dynamic.ResourceInterface, name string, change func(*unstructured.Unstructured)) (revision uint64) {
	r.poll("an edit of "+name+" meets no conflict", func() bool {
		u, err := api.Get(r.ctx, name, metav1.GetOptions{})
		if err == nil {
			before := u.GetResourceVersion()
			change(u)
			if u, err = api.Update(r.ctx, u, metav1.UpdateOptions{FieldManager: drift.Manager}); err == nil && u.GetResourceVersion() != before {
				revision = r.noteEdit(u)
			}
		}
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			r.check(fmt.Errorf("edit %s: %w", name, err))
		}
		return !apierrors.IsConflict(err)
	})
	return revision
}

// annotate sets an annotation of an owner, or removes it for an empty value.
func (r *run) annotate(owner witness.Key, name, value string) (revision uint64) {
	return r.edit(r.ownerAPI(), owner.Name, func(u *unstructured.Unstructured) { u.SetAnnotations(with(u.GetAnnotations(), name, value)) })
}

func (r *run) annotateAll(name, value string) {
	for _, key := range r.ownerKeys() {
		r.annotate(key, name, value)
	}
}

func with(values map[string]string, name, value string) map[string]string {
	if value == "" {
		delete(values, name)
		return values
	}
	return labels.Merge(values, labels.Set{name: value})
}

// respecify gives an owner another spec, and leaves it the labels and annotations that others have set.
func respecify(owner, from, to *unstructured.Unstructured) {
	swap := func(values, from, to map[string]string) map[string]string {
		maps.DeleteFunc(values, func(name, _ string) bool { _, isSpecs := from[name]; return isSpecs })
		return labels.Merge(values, to)
	}
	owner.SetLabels(swap(owner.GetLabels(), from.GetLabels(), to.GetLabels()))
	owner.SetAnnotations(swap(owner.GetAnnotations(), from.GetAnnotations(), to.GetAnnotations()))
	maps.DeleteFunc(owner.Object, func(name string, _ any) bool { return name != "metadata" && name != "status" })
	for name, value := range to.DeepCopy().Object {
		if name != "metadata" {
			owner.Object[name] = value
		}
	}
}

// remove deletes an object.
func (r *run) remove(o *witness.Object, policy metav1.DeletionPropagation) {
	r.episode.Removed.Insert(o.GetUID())
	if err := o.API.Delete(r.ctx, o.GetName(), metav1.DeleteOptions{PropagationPolicy: &policy}); !apierrors.IsNotFound(err) {
		r.check(err)
	}
	r.poll("the deletion of "+o.Key().String()+" is seen", func() bool {
		now := r.witness.World()[o.Key()]
		return now == nil || now.GetUID() != o.GetUID() || now.IsDeleted()
	})
}

// removeByForce deletes an object, and takes its finalizers away.
func (r *run) removeByForce(o *witness.Object) {
	r.remove(o, metav1.DeletePropagationBackground)
	r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) {
		if u.GetUID() == o.GetUID() {
			u.SetFinalizers(nil)
		}
	})
	r.poll(o.Key().String()+" has gone", func() bool {
		now := r.witness.World()[o.Key()]
		return now == nil || now.GetUID() != o.GetUID()
	})
}

// assignAddress does what a cloud does for a load balancer or an Ingress, and reports whether there was anything to do.
func (r *run) assignAddress(world witness.World) bool {
	const status = `{"status": {"loadBalancer": {"ingress": [{"ip": "192.0.2.1"}]}}}`
	for _, o := range world.Sorted() {
		needsOne := o.GetKind() == "Service" && o.Field("spec", "type") == "LoadBalancer" || o.GetKind() == "Ingress" && o.Key().Group == "networking.k8s.io"
		if needsOne && o.Field("status", "loadBalancer", "ingress") == nil {
			if written, err := o.API.Patch(r.ctx, o.GetName(), types.MergePatchType, []byte(status), metav1.PatchOptions{}, "status"); err == nil {
				r.noteEdit(written)
				return true
			}
		}
	}
	return false
}
