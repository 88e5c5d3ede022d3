package scope

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

type notes = map[string]string

const count = stored.RestoresNote

func TestTakeIn(t *testing.T) {
	for name, c := range map[string]struct {
		entry      record.Entry
		part, want notes
	}{
		"a new destination":            {record.Entry{}, notes{"runs": "1"}, notes{"runs": "1", count: "1"}},
		"a destination that is in use": {record.Entry{Notes: notes{"own": "x"}}, notes{"runs": "1"}, notes{"own": "x", "runs": "1", count: "1"}},
		"a return drops a removed note": {
			record.Entry{Migrated: true, Notes: notes{"removed": "x"}}, notes{"runs": "2", count: "1"}, notes{"runs": "2", count: "2"},
		},
		"an outdated state rewinds nothing": {
			record.Entry{Migrated: true, Notes: notes{"runs": "2", count: "1"}}, notes{"runs": "1"}, notes{"runs": "2", count: "2"},
		},
		"a state adds no object": {record.Entry{}, notes{stored.RecreationNote: "{}"}, notes{count: "1"}},
	} {
		part := &StatePart{Notes: c.part}
		wasOutdated := part.isOutdated(&c.entry, "id")
		TakeIn(&c.entry, "id", part)
		assert.Equal(t, record.Entry{StateID: "id", Notes: c.want}, c.entry, name)
		assert.Equal(t, wasOutdated, part.isOutdated(&c.entry, "id"), "%s: a repeated restore judges the state as the first did", name)
	}
}

func TestAnUnfinishedRestoreLeavesItsStateTheLatest(t *testing.T) {
	for _, isRestored := range []bool{false, true} {
		e, part := &record.Entry{}, &StatePart{Notes: notes{"generated": "password"}}
		TakeIn(e, "id", part)
		e.Restored = isRestored
		becomePassive(e, true)
		assert.Equal(t, isRestored, part.isOutdated(e, "id"))
	}
}

func TestNotesWithoutDataReplaceOnlyOlderData(t *testing.T) {
	for restored, want := range map[string]Data{"0": {"key": []byte("x")}, "1": nil} {
		state := &component.State{}
		require.NoError(t, state.Set("c", StatePart{Data: Data{"key": []byte("x")}}))
		require.NoError(t, state.Set("c"+stored.NotesOnlySuffix, StatePart{Notes: notes{count: restored}}))
		part, err := PartOf(&Scope{}, state, "c")
		require.NoError(t, err)
		assert.Equal(t, want, part.Data)
	}
}
