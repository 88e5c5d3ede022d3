package wanted_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/wanted"
)

var settings = record.Item{Version: "v1", Kind: "ConfigMap", Namespace: "ns", Name: "settings", Removal: record.Delete}

// member is a component that may declare the settings.
type member struct {
	name                         string
	declares, isLeaving, applied bool
}

func (m member) Name() string               { return m.name }
func (m member) Declares(id object.ID) bool { return m.declares && id == settings.ID() }
func (m member) IsLeaving() bool            { return m.isLeaving }
func (m member) IsValid() bool              { return true }

func (m member) Items() ([]record.Item, bool) {
	if m.declares {
		return []record.Item{settings}, true
	}
	return nil, true
}

// viewOf returns the view of the component "own".
func viewOf(t *testing.T, members []member, entries ...*record.Entry) wanted.View {
	t.Helper()
	registry := &wanted.Registry{}
	for _, m := range members {
		if registry.Register(m); m.applied {
			require.NoError(t, registry.NoteApply(m, settings.ID()))
		}
	}
	return wanted.View{Registry: registry, Record: &record.Record{Components: entries}, Component: "own"}
}

func TestWhoWantsAnObject(t *testing.T) {
	listed := []*record.Entry{{Name: "other", Objects: []record.Item{settings}}}
	for reason, c := range map[string]struct {
		markedBy               string
		members                []member
		entries                []*record.Entry
		movedAway, isElsewhere bool
	}{
		"nobody else knows it":            {markedBy: "own", members: []member{{name: "other"}}},
		"another declares it":             {markedBy: "own", members: []member{{name: "other", declares: true}}, isElsewhere: true},
		"that one is being destroyed":     {markedBy: "own", members: []member{{name: "other", declares: true, isLeaving: true}}},
		"both declare it":                 {markedBy: "own", members: []member{{name: "own", declares: true}, {name: "other", declares: true}}},
		"another only lists it":           {markedBy: "own", entries: listed},
		"another has it, and declares it": {markedBy: "other", members: []member{{name: "other", declares: true}}, movedAway: true, isElsewhere: true},
		"another's hook has applied it":   {markedBy: "other", members: []member{{name: "other", applied: true}}, movedAway: true, isElsewhere: true},
		"another has it, and lists it":    {markedBy: "other", entries: listed, movedAway: true, isElsewhere: true},
		"the other has given it up":       {markedBy: "other", members: []member{{name: "other"}}},
	} {
		view, live := viewOf(t, c.members, c.entries...), objecttest.Live(t, "metadata: {annotations: {deploykit.io/component: "+c.markedBy+"}}")
		assert.Equal(t, c.movedAway, view.MovedAway(settings.ID(), live), reason)
		assert.Equal(t, c.isElsewhere, view.Elsewhere()(settings.ID(), live), reason)
	}
}

func TestWhatMayGoToMakeRoom(t *testing.T) {
	kept := settings
	kept.Removal = record.Keep
	own, other := record.Entry{Name: "own", Objects: []record.Item{settings}}, record.Entry{Name: "other", Objects: []record.Item{settings}}
	for reason, c := range map[string]struct {
		entry   record.Entry
		members []member
		wanted.Obstruction
		mayGo bool
	}{
		"a stale object":               {entry: own, mayGo: true},
		"a kept one":                   {entry: record.Entry{Name: "own", Objects: []record.Item{kept}}},
		"one with effects outside":     {entry: record.Entry{Name: "own", Objects: own.Objects, External: true}},
		"one that is still declared":   {entry: own, members: []member{{name: "own", declares: true}}},
		"one that is moving":           {entry: own, members: []member{{name: "other", declares: true}}},
		"one that a hook has applied":  {entry: own, members: []member{{name: "other", applied: true}}},
		"one just applied":             {entry: own, Obstruction: wanted.Obstruction{Applied: own.Objects}},
		"another's, outside a graph":   {entry: other},
		"that of a node that has left": {entry: other, Obstruction: wanted.Obstruction{InGraph: true}, mayGo: true},
		"that of a node that stays":    {entry: other, members: []member{{name: "other"}}, Obstruction: wanted.Obstruction{InGraph: true}},
		"another's that excludes it":   {entry: other, members: []member{{name: "other"}}, Obstruction: wanted.Obstruction{Exclusive: true}, mayGo: true},
	} {
		c.Kind = object.ConfigMap
		assert.Equal(t, c.mayGo, len(viewOf(t, c.members, &c.entry).Dispensable(c.Obstruction)) > 0, reason)
	}
}
