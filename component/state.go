package component

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	stateVersion = 1
	// maxStateBytes leaves room in the 1 MiB of a Secret.
	maxStateBytes = 900 << 10
)

// State is what a migration carries: one JSON value per component name, 900 KiB at most.
// It holds secrets, so it prints without its content; store its JSON as you would a password.
//
// The zero value is empty, and a nil *State reads as empty. It is not safe to write concurrently.
type State struct {
	id    string
	parts map[string]json.RawMessage
}

type storedState struct {
	Version    int                        `json:"version"`
	ID         string                     `json:"id"`
	Components map[string]json.RawMessage `json:"components,omitempty"`
}

// ID identifies the content: it changes whenever that does, and is empty for an empty state.
func (s *State) ID() string {
	if s == nil {
		return ""
	}
	return s.id
}

// Names returns the components that have a part, sorted.
func (s *State) Names() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.parts))
}

// Get decodes the named component's part into a pointer, and reports whether there is one.
func (s *State) Get(name string, into any) (bool, error) {
	if s == nil || s.parts[name] == nil {
		return false, nil
	}
	if err := json.Unmarshal(s.parts[name], into); err != nil {
		return false, Terminal(fmt.Errorf("state of %s does not decode as %T", name, into))
	}
	return true, nil
}

// Set stores value, as JSON, as the named component's part.
func (s *State) Set(name string, value any) error {
	part, err := json.Marshal(value)
	if err != nil {
		return Terminal(fmt.Errorf("state of %s: %w", name, err))
	}
	return s.Merge(&State{parts: map[string]json.RawMessage{name: part}})
}

// Merge sets the parts that newer has, and keeps all others. On an error s is unchanged.
func (s *State) Merge(newer *State) error {
	if newer == nil {
		return nil
	}
	parts := map[string]json.RawMessage{}
	maps.Copy(parts, s.parts)
	maps.Copy(parts, newer.parts)
	if maps.EqualFunc(parts, s.parts, func(a, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
		return nil
	}
	if err := checkStateSize(parts); err != nil {
		return err
	}
	s.id, s.parts = rand.Text(), parts
	return nil
}

func checkStateSize(parts map[string]json.RawMessage) error {
	size := 0
	for name, part := range parts {
		size += len(name) + len(part) + len(`"":,`)
	}
	if size > maxStateBytes {
		return Terminal(fmt.Errorf("state has %d bytes; the limit is %d", size, maxStateBytes))
	}
	return nil
}

// MarshalJSON writes the stored format.
func (s State) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedState{Version: stateVersion, ID: s.id, Components: s.parts})
}

// UnmarshalJSON reads the stored format, and refuses a newer one.
func (s *State) UnmarshalJSON(data []byte) error {
	// Parts are compared byte by byte, so a state that was stored indented must read the same.
	var compact bytes.Buffer
	var stored storedState
	if json.Compact(&compact, data) != nil || json.Unmarshal(compact.Bytes(), &stored) != nil || stored.Version < 1 {
		// The decoder's own message could quote a secret.
		return Terminal(errors.New("not a deploykit state: want a JSON object with version, id and components"))
	}
	if stored.Version > stateVersion {
		return Terminal(fmt.Errorf("state has format version %d; this release reads up to %d", stored.Version, stateVersion))
	}
	if err := checkStateSize(stored.Components); err != nil {
		return err
	}
	s.id, s.parts = stored.ID, stored.Components
	return nil
}

// String names the parts without showing them.
func (s State) String() string { return fmt.Sprintf("state %s of %v", s.id, s.Names()) }

// GoString keeps the content out of %#v.
func (s State) GoString() string { return s.String() }

// MarshalLog keeps the content out of structured logs.
func (s State) MarshalLog() any { return s.String() }
