package runs

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// latestNote has the latest run of each Job among a component's objects, by [keyOf].
const latestNote stored.Note[map[string]latestRun] = stored.JobsNote

type latestRun struct {
	Run string `json:"run"`
	// Running says that no end has been seen.
	Running bool `json:"running,omitempty"`
	// Failure is empty after a success.
	Failure string `json:"failure,omitempty"`
}

func (l latestRun) outcome() Outcome {
	switch {
	case l.Run == "":
		return Outcome{}
	case l.Running:
		return Outcome{Phase: Running}
	case l.Failure != "":
		return Outcome{Phase: Failed, Message: l.Failure}
	default:
		return Outcome{Phase: Succeeded}
	}
}

// keyOf leaves out the scope's own namespace, so that it is the same after a migration to another.
func keyOf(a *scope.Attempt, ref object.Ref) string {
	return strings.TrimPrefix(ref.NamespacedName.String(), a.Identity.Namespace+"/")
}

// latestRuns holds the note in memory, so that any number of Jobs take one write.
type latestRuns struct {
	attempt *scope.Attempt
	// known also has the runs of other components, since a Job may have moved, or its component been renamed.
	known map[string]latestRun
	// saved is the component's note, and next what it is to become.
	saved map[string]latestRun

	mu   sync.Mutex
	next map[string]latestRun
}

func loadLatest(ctx context.Context, a *scope.Attempt) (*latestRuns, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	l := &latestRuns{attempt: a, known: map[string]latestRun{}, next: map[string]latestRun{}}
	for _, e := range r.Components {
		found, err := latestNote.Decode(e.Notes[stored.JobsNote])
		if e.Name != a.Identity.Component {
			maps.Copy(l.known, found) // That component reports the error.
		} else if l.saved = found; err != nil {
			return nil, err
		}
	}
	maps.Copy(l.known, l.saved)
	return l, nil
}

// logOf returns the [Log] for one run of a Job. The Jobs that nobody asks for leave the note.
func (l *latestRuns) logOf(ref object.Ref, id string) Log {
	key := keyOf(l.attempt, ref)
	if known, found := l.known[key]; found {
		l.next[key] = known
	}
	return latestLog{l, key, id}
}

func (l *latestRuns) save(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if maps.Equal(l.saved, l.next) {
		return nil
	}
	return scope.WriteOrPutOff(l.attempt, func() error {
		err := latestNote.Set(ctx, l.attempt.Entry(), l.next)
		if err == nil {
			l.saved = maps.Clone(l.next)
		}
		return err
	})
}

type latestLog struct {
	*latestRuns
	key, id string
}

func (l latestLog) Get(_ context.Context, id string) (Outcome, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch latest := l.next[l.key]; {
	case id != l.id:
		return Outcome{}, errNotKept
	case latest.Run != id:
		return Outcome{}, nil
	default:
		return latest.outcome(), nil
	}
}

// Set leaves the write to [latestRuns.save], except when it forgets, which must come before the Job is deleted.
func (l latestLog) Set(ctx context.Context, id string, outcome Outcome) error {
	l.mu.Lock()
	forgets := !outcome.HasStarted() && l.next[l.key].Run == id
	if forgets {
		delete(l.next, l.key)
	} else if outcome.HasStarted() {
		l.next[l.key] = latestRun{Run: id, Running: outcome.Phase == Running, Failure: outcome.Message}
	}
	l.mu.Unlock()
	if forgets {
		return l.save(ctx)
	}
	return nil
}
