package mutators

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/fields"
)

// Func is a mutator that changes a copy of each object.
type Func func(context.Context, *unstructured.Unstructured) error

// BeforeDigest implements [apply.Mutator].
func (Func) BeforeDigest() bool { return true }

// Mutate implements [apply.Mutator].
func (f Func) Mutate(ctx context.Context, _ apiclient.Reader, o *apply.Object) error {
	content, err := fields.Encode(o.Content)
	if err != nil {
		return o.Ref.Wrap(component.Terminal(err))
	}
	u := &unstructured.Unstructured{Object: content}
	u.SetGroupVersionKind(o.Ref.GroupVersionKind)
	if err := f(ctx, u); err != nil {
		return o.Ref.Wrap(err)
	}
	// The object may be in the record already.
	if u.GroupVersionKind() != o.Ref.GroupVersionKind || client.ObjectKeyFromObject(u) != o.Ref.NamespacedName {
		return o.Ref.Wrap(component.Terminal(errors.New("a mutator must not change an object's kind, namespace or name")))
	}
	o.Content = u
	return nil
}
