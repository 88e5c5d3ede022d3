package runs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/runs"
)

func TestDecide(t *testing.T) {
	const there, going = "metadata: {name: job}", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"
	for reason, c := range map[string]struct {
		live           string
		isThisRun      bool
		logged, result runs.Phase
		want           runs.State
	}{
		"it has never run":                {want: runs.Due},
		"it is there":                     {live: there, isThisRun: true, logged: runs.Running, result: runs.Running, want: runs.Current},
		"it has ended, and is gone":       {logged: runs.Succeeded, result: runs.Succeeded, want: runs.Over},
		"it has ended, and is going":      {live: going, isThisRun: true, logged: runs.Failed, result: runs.Failed, want: runs.Over},
		"it is going, and may still run":  {live: going, isThisRun: true, logged: runs.Running, result: runs.Running, want: runs.Over},
		"it went before its end was seen": {logged: runs.Running, result: runs.Unknown, want: runs.Over},
		"another run is there":            {live: there, want: runs.Superseded},
		"another run has taken its place": {live: there, logged: runs.Running, result: runs.Unknown, want: runs.Superseded},
	} {
		s := runs.Decide(objecttest.Live(t, c.live), c.isThisRun, runs.Outcome{Phase: c.logged})
		assert.Equal(t, c.want, s.State, reason)
		assert.Equal(t, c.result, s.Outcome.Phase, reason)
	}
}

func TestASpecsIDFollowsOnlyWhatRuns(t *testing.T) {
	id := func(job string) string {
		spec, err := runs.NewSpec(objecttest.Parse(t, job))
		require.NoError(t, err)
		return spec.ID
	}
	assert.Equal(t, id("spec: {parallelism: 1}"), id("{metadata: {labels: {a: b}}, spec: {parallelism: 1, suspend: true, ttlSecondsAfterFinished: 0}}"))
	assert.NotEqual(t, id("spec: {parallelism: 1}"), id("spec: {parallelism: 2}"))
}
