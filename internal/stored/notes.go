// Package stored lists the labels, annotations, finalizers and notes that deploykit keeps in clusters. What a release
// has stored must open in every later one, so no value here may change.
package stored

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/deploykit/deploykit/component"
)

// The keys of a component's notes in the record.
const (
	// DeployedNote remembers the first deployment of a component that has an initial dependency.
	DeployedNote = "deploykit.io/deployed"
	// DependantsNote holds a label's name. The component stays while a ConfigMap in the scope's namespace has that
	// label, whose value names the dependant.
	DependantsNote = "deploykit.io/dependants"
	// RecreationNote holds an object that is being created again, with the managers of its predecessor.
	RecreationNote = "deploykit.io/recreating"
	// ConfigNotePrefix and a workload name the note with the digests that an injection has started from.
	ConfigNotePrefix = "deploykit.io/config "
	// JobsNote has the latest outcome of each Job among a component's objects.
	JobsNote = "deploykit.io/jobs"
	// RunsNote has the history of a component of package job.
	RunsNote = "runs"
	// ChartProgressNote says how far a chart's hooks have come.
	ChartProgressNote = "progress"
	// GrowthNote names the claims of a StatefulSet that have not grown yet.
	GrowthNote = "growing"
)

// ScopeNotesEntry is the entry in the record, and the part of a state, that has a scope's own notes.
const ScopeNotesEntry = "deploykit.io/notes"

// Notes keeps small values under keys. An empty value is none.
type Notes interface {
	Note(ctx context.Context, key string) (string, error)
	SetNote(ctx context.Context, key, value string) error
}

// Note is the key of a note that holds a T as JSON.
type Note[T any] string

// Get returns the zero value if there is no note.
func (n Note[T]) Get(ctx context.Context, notes Notes) (value T, err error) {
	text, err := notes.Note(ctx, string(n))
	if err != nil {
		return value, err
	}
	return n.Decode(text)
}

// Decode is Get for a note that has been read already.
func (n Note[T]) Decode(text string) (value T, err error) {
	// The decoder's own message could quote the note, which anyone may have written.
	if text != "" && json.Unmarshal([]byte(text), &value) != nil {
		var none T
		return none, component.Terminal(fmt.Errorf("the record's note %q is damaged: repair it, or remove it to lose what it says", string(n)))
	}
	return value, nil
}

// Set removes the note for an empty value.
func (n Note[T]) Set(ctx context.Context, notes Notes, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if text := string(data); text != "null" && text != "[]" && text != "{}" {
		return notes.SetNote(ctx, string(n), text)
	}
	return notes.SetNote(ctx, string(n), "")
}
