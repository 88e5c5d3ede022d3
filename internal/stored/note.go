package stored

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/deploykit/deploykit/component"
)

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
	text, err := n.Text(value)
	if err != nil {
		return err
	}
	return notes.SetNote(ctx, string(n), text)
}

// Text returns what Set stores, which is "" for an empty value.
func (n Note[T]) Text(value T) (string, error) {
	text, err := n.Encode(value)
	if text == "null" || text == "[]" || text == "{}" {
		return "", err
	}
	return text, err
}

// Encode returns the note's text, also for an empty value.
func (Note[T]) Encode(value T) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}
