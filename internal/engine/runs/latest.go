package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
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
	record  *record.Record
	// loaded is the component's note in record, saved is that note now, and next what it is to become.
	loaded, saved map[string]latestRun

	mu   sync.Mutex
	next map[string]latestRun
}

func loadLatest(ctx context.Context, a *scope.Attempt) (*latestRuns, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	saved, err := latestNote.Decode(cmp.Or(r.Entry(a.Identity.Component), &record.Entry{}).Notes[stored.JobsNote])
	if err != nil {
		return nil, err
	}
	return &latestRuns{attempt: a, record: r, loaded: saved, saved: saved, next: map[string]latestRun{}}, nil
}

// known returns the run that the record had when it was loaded. It looks at the other components too, since a Job may
// have moved, or its component been renamed.
func (l *latestRuns) known(key string) (latestRun, bool) {
	if run, found := l.loaded[key]; found {
		return run, true
	}
	quoted := strconv.Quote(key)
	for _, e := range slices.Backward(l.record.Components) {
		if text := e.Notes[stored.JobsNote]; strings.Contains(text, quoted) { // To decode them all would be slow.
			all, _ := latestNote.Decode(text) // That component reports the error.
			if run, found := all[key]; found {
				return run, true
			}
		}
	}
	return latestRun{}, false
}

// logOf returns the [Log] for one run of a Job. The Jobs that nobody asks for leave the note.
func (l *latestRuns) logOf(ref object.Ref, id string) Log {
	key := keyOf(l.attempt, ref)
	if known, found := l.known(key); found {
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
