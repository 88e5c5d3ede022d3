package component_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
)

func TestAStateKeepsItsIDUntilItsContentChanges(t *testing.T) {
	var state, read component.State
	require.NoError(t, state.Set("a", map[string]string{"html": "<&>"}))
	id := state.ID()
	indented, err := json.MarshalIndent(state, "", "  ")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(indented, &read))

	require.NoError(t, errors.Join(read.Merge(&state), read.Merge(&component.State{}), read.Merge(nil)))
	assert.Equal(t, id, read.ID())
	require.NoError(t, read.Set("b", 1))
	assert.NotEqual(t, id, read.ID())
	assert.Equal(t, []string{"a", "b"}, read.Names())
}

func TestAStateNeverPrintsItsContent(t *testing.T) {
	var state component.State
	require.NoError(t, state.Set("a", "hunter2"))
	var number int
	_, err := state.Get("a", &number)
	require.Error(t, err)
	assert.NotContains(t, fmt.Sprintf("%v %+v %#v %v %v", state, &state, state, state.MarshalLog(), err), "hunter2")
}

func TestAStateThatIsNewerDamagedOrTooLargeIsRefusedUntouched(t *testing.T) {
	var state component.State
	require.NoError(t, state.Set("a", 1))
	for says, err := range map[string]error{
		"format version 2":      state.UnmarshalJSON([]byte(`{"version":2}`)),
		"not a deploykit state": state.UnmarshalJSON([]byte(`{"password":"x"}`)),
		"limit":                 state.Set("b", strings.Repeat("x", 1<<20)),
	} {
		assert.ErrorContains(t, err, says)
		assert.True(t, component.IsTerminal(err))
	}
	assert.Equal(t, []string{"a"}, state.Names())
}

func FuzzAStateThatOpensSurvivesBeingStored(f *testing.F) {
	f.Add([]byte(`{"version":1,"id":"x","components":{"a":{"b":[1]},"c":null}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second component.State
		if first.UnmarshalJSON(data) != nil {
			return
		}
		stored, err := json.Marshal(first)
		require.NoError(t, err)
		require.NoError(t, second.UnmarshalJSON(stored))
		assert.Equal(t, first.String(), second.String())
	})
}
