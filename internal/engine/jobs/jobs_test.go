package jobs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/jobs"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
)

func TestDecide(t *testing.T) {
	job, err := jobs.New(objecttest.Parse(t, "{metadata: {labels: {a: b}}, spec: {parallelism: 1, suspend: true, ttlSecondsAfterFinished: 0}}"))
	require.NoError(t, err)
	plain, err := jobs.New(objecttest.Parse(t, "spec: {parallelism: 1}"))
	require.NoError(t, err)
	require.Equal(t, plain.Run, job.Run, "labels, suspension and the TTL do not change what runs")

	current := "annotations: {deploykit.io/job-spec: '" + job.Run + "'}"
	for reason, c := range map[string]struct {
		live, ended string
		want        jobs.State
	}{
		"it has never run":           {want: jobs.Due},
		"only another spec has run":  {ended: "other", want: jobs.Due},
		"it is there":                {live: "metadata: {" + current + "}", want: jobs.Current},
		"it has ended, and is gone":  {ended: job.Run, want: jobs.Over},
		"it has ended, and is going": {live: "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z', " + current + "}", ended: job.Run, want: jobs.Over},
		"another spec is there":      {live: "metadata: {annotations: {deploykit.io/job-spec: other}}", want: jobs.Superseded},
		"release 1 has applied it":   {live: "metadata: {annotations: {deploykit.io/digest: same}}", want: jobs.Unmarked},
		"release 1 applied another":  {live: "metadata: {annotations: {deploykit.io/digest: other}}", want: jobs.Superseded},
	} {
		assert.Equal(t, c.want, job.Decide(objecttest.Live(t, c.live), "same", jobs.Outcome{Run: c.ended}), reason)
	}
}
