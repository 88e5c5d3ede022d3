package hooks

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
)

// Apply mutates the objects in place, and applies them.
func Apply(ctx context.Context, a *scope.Attempt, desired []declared.Desired) error {
	if err := a.Component.Objects().Mutate(ctx, desired, a.Mutated); err != nil {
		return err
	}
	return scope.Apply(ctx, a, desired)
}

// Mutate is for a hook that must know what the mutators make of an object. It returns that, or obj if there are none.
// The attempt then applies the object of this name as it is given.
func Mutate[T any, P interface {
	*T
	client.Object
}](ctx context.Context, a *scope.Attempt, obj P) (P, error) {
	set := a.Component.Objects()
	if len(set.Mutators) == 0 {
		return obj, nil
	}
	one := []declared.Desired{{Object: apply.Object{Content: obj}}}
	if err := set.Mutate(ctx, one, nil); err != nil {
		return obj, err
	}
	a.Mutated = a.Mutated.Union(sets.New(set.NameOf(obj)))
	content, err := fields.Encode(one[0].Content)
	if err != nil {
		return obj, err
	}
	mutated := P(new(T))
	return mutated, object.Decode(content, mutated)
}

// Create creates an object that is not to be the scope's, and reads the reply into obj.
func Create(ctx context.Context, a *scope.Attempt, obj client.Object) error {
	ref, err := a.Scope.Reader().Resolve(obj)
	if err != nil {
		return ref.Wrap(err)
	}
	body := &unstructured.Unstructured{}
	if body.Object, err = fields.Encode(obj); err != nil {
		return ref.Wrap(err)
	}
	body.SetGroupVersionKind(ref.GroupVersionKind)
	live, err := a.Writer.Create(ctx, ref, body)
	if err != nil {
		return ref.Wrap(err)
	}
	return object.Decode(live.Content(), obj)
}

// Patch sends what change does to request.After.
func Patch(ctx context.Context, a *scope.Attempt, request apiclient.PatchRequest, change func()) error {
	obj := request.After
	ref, live, err := Get(ctx, a, obj)
	switch {
	case err != nil, live == nil && a.IsDryRun(): // A node that cannot be planned may be about to create the object.
		return err
	case live == nil:
		return ref.Wrap(a.Scope.Cluster().Resolver.NotFound(ref))
	}
	obj.SetResourceVersion(live.ResourceVersion())
	request.Ref, request.Live = ref, live
	request.Before, _ = obj.DeepCopyObject().(client.Object)
	change()
	if ref.GroupKind() == object.Secret {
		a.Scope.Reader().Secrets.Add(obj)
	}
	if live, err = a.Writer.Patch(ctx, request); err != nil {
		return ref.Wrap(err)
	}
	return object.Decode(live.Content(), obj)
}

// Delete deletes an object that the component may write, and does not wait for finalizers.
func Delete(ctx context.Context, a *scope.Attempt, d *declared.Desired) error {
	ref, live, err := Get(ctx, a, d.Content)
	if object.IsKindNotServed(err) {
		return nil
	} else if err != nil || live == nil {
		return err
	}
	if _, err = ownership.CanApply(a.Identity, live, d.At(ref).Policy); err == nil {
		_, err = a.Pruner().DeleteTarget(ctx, ref, live, prune.Target{Item: record.Item{BeforeDelete: d.BeforeDelete}, Declared: true, WithData: d.DeletesData()})
	}
	return ref.Wrap(err)
}

// Forget drops the component's objects from the record, and leaves them in the cluster.
func Forget(ctx context.Context, a *scope.Attempt) error {
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	kept := slices.Clone(e.Objects)
	for i := range kept {
		kept[i].Removal = record.Keep
	}
	if _, err := scope.Remove(ctx, a, scope.Removal{Items: kept}); err != nil {
		return err
	}
	return a.Entry().Update(ctx, func(e *record.Entry) { e.Objects = nil })
}

// SetNote keeps a small value in the record.
func SetNote(ctx context.Context, a *scope.Attempt, key, value string) error {
	if !a.HasRecord() {
		return component.Terminal(errors.New("the component keeps notes, so its scope needs a record: do not use kube.WithoutRecord"))
	}
	return a.Entry().SetNote(ctx, key, scope.CleanNote(ctx, a, key, value))
}
