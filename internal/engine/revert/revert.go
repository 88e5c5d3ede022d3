// Package revert backs off from a change that someone keeps reverting, since each round can restart pods.
package revert

import (
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/utils/clock"

	"github.com/deploykit/deploykit/internal/engine/object"
)

const (
	maxPause = 30 * time.Minute
	// resetInterval is how long a change must stand for the count to start again.
	resetInterval = 10 * time.Minute
)

// ErrContested says that a write is held back because it was reverted too often.
var ErrContested = errors.New("contested")

// Limits says how soon to back off.
type Limits struct {
	// FreeRepairs is how often a reverted change is put back at once.
	FreeRepairs int
	// FirstPause doubles with each further repair.
	FirstPause time.Duration
}

// Backoff decides whether a change may be written again.
type Backoff interface {
	// Check returns [ErrContested] if writing the same content again has to wait.
	Check(ref object.Ref, content object.Fingerprint, limits Limits) error
	// Wrote counts a write.
	Wrote(ref object.Ref, content object.Fingerprint)
	// Forget is for an object that the component no longer wants.
	Forget(object.Ref)
}

// None is the [Backoff] of a dry run.
type None struct{}

// Check implements [Backoff].
func (None) Check(object.Ref, object.Fingerprint, Limits) error { return nil }

// Wrote implements [Backoff].
func (None) Wrote(object.Ref, object.Fingerprint) {}

// Forget implements [Backoff].
func (None) Forget(object.Ref) {}

// Tracker counts the repairs of all scopes of a process.
type Tracker struct {
	Clock clock.PassiveClock

	mu      sync.Mutex
	byScope map[string]map[subject]*history
	swept   time.Time
}

type subject struct {
	component string
	object    object.ID
}

type history struct {
	content object.Fingerprint
	repairs int
	wrote   time.Time
	// resume is when the present pause ends.
	resume time.Time
}

// For returns the back-off of one component.
func (t *Tracker) For(scope, component string) Backoff { return &componentBackoff{t, scope, component} }

// ForgetScope frees what is held for a scope.
func (t *Tracker) ForgetScope(scope string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byScope, scope)
}

// sweep now and then frees the counts that would start again anyway.
func (t *Tracker) sweep(now time.Time) {
	if now.Sub(t.swept) < resetInterval {
		return
	}
	t.swept = now
	maps.DeleteFunc(t.byScope, func(_ string, histories map[subject]*history) bool {
		maps.DeleteFunc(histories, func(_ subject, h *history) bool { return h.expired(now) })
		return len(histories) == 0
	})
}

func (h *history) expired(now time.Time) bool {
	return now.Sub(h.wrote) > resetInterval && now.Sub(h.resume) > resetInterval
}

type componentBackoff struct {
	*Tracker
	scope, component string
}

func (b *componentBackoff) Check(ref object.Ref, content object.Fingerprint, limits Limits) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	h, now := b.byScope[b.scope][subject{b.component, ref.ID()}], b.Clock.Now()
	if h == nil || h.content != content || h.expired(now) || h.repairs < limits.FreeRepairs {
		return nil
	}
	if h.resume.IsZero() {
		h.resume = now.Add(min(limits.FirstPause<<min(h.repairs-limits.FreeRepairs, 16), maxPause))
	}
	if now.Before(h.resume) {
		return &contestedError{repairs: h.repairs, resume: h.resume, now: now}
	}
	return nil
}

func (b *componentBackoff) Wrote(ref object.Ref, content object.Fingerprint) {
	b.mu.Lock()
	defer b.mu.Unlock()
	key, now := subject{b.component, ref.ID()}, b.Clock.Now()
	b.sweep(now)
	next := &history{content: content, wrote: now}
	if last := b.byScope[b.scope][key]; last != nil && last.content == content && !last.expired(now) {
		next.repairs = last.repairs + 1
	}
	if b.byScope == nil {
		b.byScope = map[string]map[subject]*history{}
	}
	if b.byScope[b.scope] == nil {
		b.byScope[b.scope] = map[subject]*history{}
	}
	b.byScope[b.scope][key] = next
}

func (b *componentBackoff) Forget(ref object.Ref) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if delete(b.byScope[b.scope], subject{b.component, ref.ID()}); len(b.byScope[b.scope]) == 0 {
		delete(b.byScope, b.scope)
	}
}

type contestedError struct {
	repairs     int
	resume, now time.Time
}

func (e *contestedError) Error() string {
	return fmt.Sprintf("%v: the change was reverted %d times in a row; the next try is at %s",
		ErrContested, e.repairs+1, e.resume.UTC().Format(time.RFC3339))
}

func (e *contestedError) Unwrap() error             { return ErrContested }
func (e *contestedError) Reason() string            { return "Contested" }
func (e *contestedError) RetryAfter() time.Duration { return e.resume.Sub(e.now) }
