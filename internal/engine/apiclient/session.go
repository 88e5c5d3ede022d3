package apiclient

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Session is a [Reader] and [Writer] with repeatable reads: an object stays as it was first read, or last
// written, whatever the watch reports meanwhile. Only a read from the [Server] goes past that, and one that
// looks for an object which the watch by label has lacked.
type Session struct {
	Reader
	Writer Writer
	// Queue may be nil.
	Queue *Queue

	mu   sync.Mutex
	seen sightings
}

// Get implements [Reader].
func (s *Session) Get(ctx context.Context, ref object.Ref, from Source) (*object.Live, error) {
	if from == Server {
		return s.Reader.Get(ctx, ref, from)
	}
	s.mu.Lock()
	earlier, seen := s.seen.get(ref)
	s.mu.Unlock()
	if seen && (from == Labelled || !earlier.mayLackLabel) {
		return earlier.live, nil
	}
	live, err := s.Reader.Get(ctx, ref, from)
	return s.keep(ref, sighting{live: live, mayLackLabel: live == nil && from == Labelled}, err)
}

// Apply implements [Writer].
func (s *Session) Apply(ctx context.Context, request ApplyRequest) (*object.Live, error) {
	live, err := s.Writer.Apply(ctx, request)
	return s.keep(request.Ref, sighting{live: live}, err)
}

// Create implements [Writer].
func (s *Session) Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	live, err := s.Writer.Create(ctx, ref, body)
	return s.keep(ref, sighting{live: live}, err)
}

// Patch implements [Writer].
func (s *Session) Patch(ctx context.Context, request PatchRequest) (*object.Live, error) {
	live, err := s.Writer.Patch(ctx, request)
	return s.keep(request.Ref, sighting{live: live}, err)
}

// Delete implements [Writer].
func (s *Session) Delete(ctx context.Context, request DeleteRequest) (*object.Live, error) {
	remaining, err := s.Writer.Delete(ctx, request)
	return s.keep(request.Ref, sighting{live: remaining}, err)
}

func (s *Session) keep(ref object.Ref, seen sighting, err error) (*object.Live, error) {
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen.set(ref, seen)
	return seen.live, nil
}
