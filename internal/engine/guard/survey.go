package guard

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Server answers each call with a request that it sends after the call.
type Server interface {
	ListAll(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*object.Live, error)
	Fetch(context.Context, object.Ref) (*object.Live, error)
}

// Survey lets the deletions of one pass share their requests. It is safe for concurrent use.
type Survey struct {
	Server Server
	// answers has a func() ([]*object.Live, error) for each object.Ref. That of a list has no name.
	answers sync.Map
}

func (s *Survey) ask(question object.Ref, request func() ([]*object.Live, error)) ([]*object.Live, error) {
	answer, _ := s.answers.LoadOrStore(question, sync.OnceValues(request))
	found, err := answer.(func() ([]*object.Live, error))()
	if object.IsKindNotServed(err) || object.IsEndpointMissing(err) || runtime.IsNotRegisteredError(err) {
		return nil, nil
	}
	return found, err
}

func (s *Survey) list(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*object.Live, error) {
	question := object.Ref{GroupVersionKind: kind}
	question.Namespace = namespace
	return s.ask(question, func() ([]*object.Live, error) { return s.Server.ListAll(ctx, kind, namespace) })
}

func (s *Survey) get(ctx context.Context, ref object.Ref) (*object.Live, error) {
	found, err := s.ask(ref, func() ([]*object.Live, error) {
		live, err := s.Server.Fetch(ctx, ref)
		return []*object.Live{live}, err
	})
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

func refOf(live *object.Live) object.Ref {
	return object.Ref{GroupVersionKind: live.Kind(), NamespacedName: live.Key()}
}
