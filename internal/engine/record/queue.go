package record

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
)

// queue lets one update write at a time, and lets that one take along the changes of those that wait. The zero value is empty.
type queue struct {
	mu        sync.Mutex
	turnEnded sync.Cond
	isWriting bool
	waiting   []*update
}

// update is one call of [Store.Update].
type update struct {
	change func(*Record)
	// ctxErr is the Err of the call's context.
	ctxErr func() error

	isDone bool
	err    error
}

// turn is the right to write.
type turn struct {
	queue *queue
	own   *update
	// others get the result of the write too.
	others []*update
}

// do calls write in the update's turn, unless an earlier turn has taken the change along.
func (q *queue) do(ctx context.Context, change func(*Record), write func(*turn) error) error {
	own := &update{change: change, ctxErr: ctx.Err}
	if !q.await(own) {
		return own.err
	}
	// If write panics or its context ends, the others cannot know what was stored, and start again.
	t, shared := &turn{queue: q, own: own}, apiclient.ErrConflict
	defer func() { t.end(shared) }()
	err := write(t)
	if err == nil || ctx.Err() == nil {
		shared = err
	}
	return err
}

// await reports whether it is the update's turn. Otherwise the update is done.
func (q *queue) await(u *update) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.turnEnded.L == nil {
		q.turnEnded.L = &q.mu
	}
	q.waiting = append(q.waiting, u)
	for q.isWriting && !u.isDone {
		q.turnEnded.Wait()
	}
	if u.isDone {
		return false
	}
	q.isWriting, q.waiting = true, slices.DeleteFunc(q.waiting, func(other *update) bool { return other == u })
	return true
}

// takeOthers returns the turn's own change, and those of the waiting updates that are still wanted.
func (t *turn) takeOthers() []func(*Record) {
	t.queue.mu.Lock()
	defer t.queue.mu.Unlock()
	changes := []func(*Record){t.own.change}
	for _, u := range t.queue.waiting {
		if u.ctxErr() == nil && t.own.ctxErr() == nil {
			t.others, changes = append(t.others, u), append(changes, u.change)
		}
	}
	return changes
}

// leaveOthers lets the other updates have turns of their own.
func (t *turn) leaveOthers() { t.others = nil }

func (t *turn) end(err error) {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, u := range t.others {
		u.isDone, u.err = true, err
	}
	q.isWriting, q.waiting = false, slices.DeleteFunc(q.waiting, func(u *update) bool { return u.isDone })
	q.turnEnded.Broadcast()
}
