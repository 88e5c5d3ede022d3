package apiclient

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// AskAboutOwner asks the server what has become of a scope's owner. A controller needs only the rights to list and
// watch its owners. If it may not even list them, or the scope has no owner, the caller's view has to do.
func AskAboutOwner(ctx context.Context, reader Reader, s *ownership.Scope) (ownership.OwnerState, error) {
	if s.Owner == nil {
		return ownership.OwnerLives, nil
	}
	ref := s.OwnerRef()
	current, err := reader.Get(ctx, ref, Server)
	if apierrors.IsForbidden(err) {
		current, err = listOne(ctx, reader, ref)
	}
	if apierrors.IsForbidden(err) || object.IsKindNotServed(err) {
		return ownership.OwnerLives, nil
	}
	return ownership.StateOf(*s.Owner, current), ref.Wrap(err)
}

func listOne(ctx context.Context, reader Reader, ref object.Ref) (*object.Live, error) {
	list, err := reader.List(ctx, ref.GroupVersionKind, client.InNamespace(ref.Namespace), client.MatchingFields{metav1.ObjectNameField: ref.Name})
	if err != nil || len(list.Items) == 0 {
		return nil, err
	}
	return object.NewLive(&list.Items[0]), nil
}

// Uncached is a [Reader] that sends a request for each read.
type Uncached struct{ Reader client.Reader }

// Get implements [Reader].
func (r Uncached) Get(ctx context.Context, ref object.Ref, _ Source) (*object.Live, error) {
	u := ref.Empty()
	if err := r.Reader.Get(ctx, ref.NamespacedName, u); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object.NewLive(u), nil
}

// List implements [Reader].
func (r Uncached) List(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (*unstructured.UnstructuredList, error) {
	list := object.EmptyList(kind)
	return list, r.Reader.List(ctx, list, opts...)
}
