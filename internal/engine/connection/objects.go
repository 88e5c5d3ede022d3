package connection

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Objects sends the requests whose reply is an object, or a list of them. It modifies no body.
type Objects interface {
	Get(context.Context, object.Ref) (*object.Live, error)
	// List takes "" for the whole cluster.
	List(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) ([]*object.Live, error)
	Create(ctx context.Context, ref object.Ref, body fields.Map, manager string) (*object.Live, error)
	Apply(ctx context.Context, ref object.Ref, body fields.Map, manager string, force bool) (*object.Live, error)
	// Patch sends a merge patch to the object, or to its status.
	Patch(ctx context.Context, ref object.Ref, patch []byte, manager string, status bool) (*object.Live, error)
	// Delete reports whether the reply shows that the object is gone. If it does not, the object may be gone all the same.
	Delete(context.Context, object.Ref, metav1.DeleteOptions) (isGone bool, _ error)
}

// viaClient is the [Objects] of a client that the user has made.
type viaClient struct{ client client.Client }

func (c viaClient) Get(ctx context.Context, ref object.Ref) (*object.Live, error) {
	u := ref.Empty()
	return asLive(u, c.client.Get(ctx, ref.NamespacedName, u))
}

func (c viaClient) List(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) (found []*object.Live, err error) {
	list := object.EmptyList(kind)
	err = c.client.List(ctx, list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector})
	for i := range list.Items {
		found = append(found, object.NewLive(&list.Items[i]))
	}
	return found, err
}

func (c viaClient) Create(ctx context.Context, _ object.Ref, body fields.Map, manager string) (*object.Live, error) {
	u := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(body)}
	return asLive(u, c.client.Create(ctx, u, client.FieldOwner(manager)))
}

func (c viaClient) Apply(ctx context.Context, _ object.Ref, body fields.Map, manager string, force bool) (*object.Live, error) {
	u, opts := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(body)}, []client.ApplyOption{client.FieldOwner(manager)}
	if force {
		opts = append(opts, client.ForceOwnership)
	}
	return asLive(u, c.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(u), opts...))
}

func (c viaClient) Patch(ctx context.Context, ref object.Ref, patch []byte, manager string, status bool) (*object.Live, error) {
	u, merge := ref.Empty(), client.RawPatch(types.MergePatchType, patch)
	if status {
		return asLive(u, c.client.Status().Patch(ctx, u, merge, client.FieldOwner(manager)))
	}
	return asLive(u, c.client.Patch(ctx, u, merge, client.FieldOwner(manager)))
}

func (c viaClient) Delete(ctx context.Context, ref object.Ref, opts metav1.DeleteOptions) (bool, error) {
	return false, c.client.Delete(ctx, ref.Empty(), &client.DeleteOptions{Preconditions: opts.Preconditions, PropagationPolicy: opts.PropagationPolicy})
}

func asLive(reply *unstructured.Unstructured, err error) (*object.Live, error) {
	if err != nil {
		return nil, err
	}
	return object.NewLive(reply), nil
}
