package reconciler_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestAFailedScheduleIsSeenAndHoldsNothingUp(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		nightly := g.Add("nightly", component.OpWait(cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "0 0 29 2 *", Pod: fixture.Pod("backup:1")})))
		g.Add("after", resources.New(s, resources.Values{Name: "after", Objects: []client.Object{fixture.ConfigMap("after", "value", o.Spec["value"])}}), nightly)
		return g, nil
	}})
	op.create("shop", nil)
	op.ready("shop")
	assert.Zero(t, op.Gauge("deploykit_cronjob_last_success_timestamp_seconds"))

	cp.ScriptImage(op.Namespace, "backup:1", deploytest.Behavior{ExitCode: 12, Message: "wrong password"})
	now := time.Now().Truncate(time.Minute)
	op.EndRun("backup", now.Add(-2*time.Minute))
	o := op.await("shop", "LastRunFailed: all nodes are ready; nightly: CronJob backup")
	assert.Equal(t, metav1.ConditionTrue, o.Status.Conditions[0].Status)
	assert.Contains(t, o.Status.Nodes[0].Message, "wrong password")
	assert.EqualValues(t, 1, op.Gauge("deploykit_cronjob_failing"))
	op.Eventually("there is a warning", func() bool {
		var events eventsv1.EventList
		require.NoError(t, cp.Client().List(t.Context(), &events, client.InNamespace(op.Namespace)))
		return slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
			return e.Type == corev1.EventTypeWarning && e.Reason == "LastRunFailed" && strings.Contains(e.Note, "wrong password")
		})
	})

	op.DeleteJobs()
	op.stop()
	op.start(cp.Config())
	op.edit("shop", func(o *owner) { o.Spec = map[string]string{"value": "new"} })
	op.await("shop", "wrong password")
	assert.Equal(t, "new", fixture.Get(op.Env, "after", &corev1.ConfigMap{}).Data["value"])

	cp.ScriptImage(op.Namespace, "backup:1", deploytest.Behavior{})
	op.EndRun("backup", now.Add(-time.Minute))
	op.ready("shop")
	assert.Equal(t, now.Unix()-59, op.Gauge("deploykit_cronjob_last_success_timestamp_seconds"))
	assert.Zero(t, op.Gauge("deploykit_cronjob_failing"))
}
