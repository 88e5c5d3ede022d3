package drill_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar/restic/drill"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, deploytest.Options{})) }

func rare() drill.Values {
	return drill.Values{Name: "drill", Schedule: "0 0 29 2 *", Source: *fixture.Source(), Size: resource.MustParse("1Gi"), Check: fixture.Pod("check:1")}
}

func TestEachVerdictIsInTheStatusAndTheMetrics(t *testing.T) {
	e := fixture.New(t, cp)
	build := func() *drill.Drill { return drill.New(e.Scope(), rare()) }
	verdict := func() *cronjob.Run {
		run, err := build().Verdict(t.Context())
		require.NoError(t, err)
		return run
	}
	e.Deploy(build())
	assert.Nil(t, verdict())
	assert.EqualValues(t, -1, e.Gauge("deploykit_restore_drill_passed"))
	run := fixture.Get(e, "drill", &batchv1.CronJob{}).Spec.JobTemplate.Spec
	assert.NotNil(t, run.Template.Spec.Volumes[0].Ephemeral, "the claim goes with the pod")
	assert.NotNil(t, run.TTLSecondsAfterFinished)

	first := time.Now().Truncate(time.Minute).Add(-2 * time.Minute)
	e.EndRun("drill", first)
	assert.False(t, e.Until(build(), component.Ready, "DrillPassed").Warning)
	assert.True(t, verdict().Succeeded)
	assert.EqualValues(t, 1, e.Gauge("deploykit_restore_drill_passed"))

	cp.ScriptImage(e.Namespace, "check:1", deploytest.Behavior{ExitCode: 1, Message: "table orders is missing"})
	second := first.Add(time.Minute)
	e.EndRun("drill", second)
	assert.True(t, e.Until(build(), component.Ready, "DrillFailed").Warning)
	assert.Contains(t, verdict().Message, "table orders is missing")
	assert.Zero(t, e.Gauge("deploykit_restore_drill_passed"))
	assert.Equal(t, second.Unix(), e.Gauge("deploykit_restore_drill_timestamp_seconds"))
}

func TestADrillThatWouldProveNothingIsRefused(t *testing.T) {
	e := fixture.New(t, cp)
	for refusal, spoil := range map[string]func(*drill.Values){
		"Size":                   func(v *drill.Values) { v.Size = resource.Quantity{} },
		"Check":                  func(v *drill.Values) { v.Check.Spec.Containers = nil },
		"an empty volume":        func(v *drill.Values) { v.Source.AllowEmpty = true },
		"Source.Host":            func(v *drill.Values) { v.Source.Host, v.Source.Snapshot = "", "latest" },
		"Source.SecurityContext": func(v *drill.Values) { v.Source.SecurityContext = nil },
	} {
		v := rare()
		spoil(&v)
		assert.ErrorContains(t, drill.New(e.Scope(), v).Deploy(t.Context()), refusal)
	}
}
