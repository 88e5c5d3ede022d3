package backupentry

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// unwatchedInterval is how soon a check is repeated while the authorizer refuses to watch the object.
const unwatchedInterval = time.Second

// selfHostedReader reads with the rights of a self-hosted shoot. Its authorizer refuses a watch by label, and refuses
// a read by name unless it knows the object. So a refusal can mean absent, new or forbidden. A list by spec.shootRef
// is always allowed, and tells which.
type selfHostedReader[T client.Object] struct {
	apiclient.Reader
	protocol *protocol[T]
}

func (p *protocol[T]) readAsSelfHosted() {
	scope.WrapReader((*scope.Component)(p.Component), func(r apiclient.Reader) apiclient.Reader { return selfHostedReader[T]{r, p} })
}

// Get implements [apiclient.Reader].
func (r selfHostedReader[T]) Get(ctx context.Context, ref object.Ref, from apiclient.Source) (*object.Live, error) {
	p := r.protocol
	if ref.GroupVersionKind != p.blank().GetObjectKind().GroupVersionKind() {
		return r.Reader.Get(ctx, ref, from)
	}
	if from != apiclient.Server {
		from = apiclient.Named
	}
	live, refusal := r.Reader.Get(ctx, ref, from)
	if p.unwatched.Store(refusal != nil); !apierrors.IsForbidden(refusal) {
		return live, refusal
	}
	list, err := r.List(ctx, ref.GroupVersionKind, client.InNamespace(ref.Namespace),
		client.MatchingFields{"spec.shootRef.name": p.shoot.Name, "spec.shootRef.namespace": p.shoot.Namespace})
	if err != nil {
		return nil, err
	}
	for i := range list.Items {
		if list.Items[i].GetName() == ref.Name {
			return object.NewLive(&list.Items[i]), nil
		}
	}
	return nil, nil
}

// pollIfUnwatched makes a pending check ask for another one, if no event would.
func (p *protocol[T]) pollIfUnwatched(check kube.Hook) kube.Hook {
	return func(ctx context.Context, h *kube.Handle) error {
		err := check(ctx, h)
		if pending, ok := component.AsPending(err); ok && p.unwatched.Load() {
			pending.RetryAfter = delay.Earlier(pending.RetryAfter, unwatchedInterval)
		}
		return err
	}
}

// startOverIfGone is for the error of a deletion, which ends with a read that is refused if the object has gone at once.
// The verb then starts over, and finds nothing to delete.
func (p *protocol[T]) startOverIfGone(ctx context.Context, h *kube.Handle, err error) error {
	if p.shoot != nil && apierrors.IsForbidden(err) && apierrors.IsNotFound(h.Fetch(ctx, p.blank())) {
		return apiclient.ErrConflict
	}
	return err
}
