package apiclient

import (
	"context"
	"time"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// maxQueueTime is when a writer goes ahead without its turn, which is safe since every write is conditional.
const maxQueueTime = 2 * time.Second

// Queue lets the co-owners in one process write a shared object one at a time. Otherwise all but one of them
// would conflict, and start over.
type Queue struct{ lanes [64]chan struct{} }

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	q := &Queue{}
	for i := range q.lanes {
		q.lanes[i] = make(chan struct{}, 1)
	}
	return q
}

func (q *Queue) enter(ctx context.Context, id object.ID) (leave func()) {
	lane := q.lanes[object.Hash(id)%uint64(len(q.lanes))]
	select {
	case lane <- struct{}{}:
		return func() { <-lane }
	case <-ctx.Done():
	case <-time.After(maxQueueTime):
	}
	return func() {}
}

// TakeTurn is the type of [Session.TakeTurn].
type TakeTurn func(ctx context.Context, ref object.Ref, seen *object.Live) (latest *object.Live, done func())

// TakeTurn waits until no other session is writing a shared object. If only its co-owners have changed since
// it was seen, the session goes on with the latest version. Seen is nil for an absent object.
func (s *Session) TakeTurn(ctx context.Context, ref object.Ref, seen *object.Live) (latest *object.Live, done func()) {
	if s.Queue == nil || seen == nil {
		return seen, func() {}
	}
	done = s.Queue.enter(ctx, ref.ID())
	// After an error the write goes by what was seen, and meets the error itself.
	if latest, _ = s.Reader.Get(ctx, ref, Labelled); latest == nil || !latest.DiffersOnlyInCoOwners(seen) {
		return seen, done
	}
	latest, _ = s.keep(ref, sighting{live: latest}, nil)
	return latest, done
}
