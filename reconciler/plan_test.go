package reconciler_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

func TestAPlanFollowsTheActionOfTheStep(t *testing.T) {
	var verbs atomic.Int32
	op := startOperator(t, options{
		Handles:  func(o *owner) bool { return o.Labels["is"] != "theirs" },
		Finished: func(o *owner) bool { return o.Labels["is"] == "finished" },
		Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			if o.Labels["is"] == "broken" {
				return nil, errors.New("no input")
			}
			g, err := configMaps(ctx, s, o)
			if o.Labels["is"] == "half broken" {
				g.AddError("lazy", errors.New("no input"))
			}
			count := func(context.Context, *kube.Handle) error { verbs.Add(1); return nil }
			g.Add("hooks", s.Declare(kube.Definition{Name: "hooks", Migrate: count, Restore: func(ctx context.Context, h *kube.Handle, _ kube.Data) error { return count(ctx, h) }}))
			return g, err
		},
	})
	op.create("moved", map[string]string{"a": "1"})
	op.create("o", map[string]string{"a": "1"})
	op.ready("moved")
	op.annotate("moved", reconciler.OperationAnnotation, "migrate")
	moved, changed := op.await("moved", "Migrated"), op.ready("o")
	op.stop()
	changed.Spec["a"] = "2"
	verbsBefore := verbs.Load()

	for name, c := range map[string]struct {
		owner         *owner
		is, operation string
		paused        bool
		deletedWith   string
		want          []component.Action
		refusal       string
	}{
		"a deployment":               {owner: changed, want: []component.Action{component.Configured}},
		"not handled":                {owner: changed, is: "theirs"},
		"finished":                   {owner: changed, is: "finished"},
		"paused":                     {owner: changed, paused: true},
		"an invalid annotation":      {owner: changed, operation: "migrat", refusal: "neither"},
		"a migration to come":        {owner: changed, operation: "migrate", want: []component.Action{component.Unknown}},
		"a complete migration":       {owner: moved, operation: "migrate"},
		"a restore without a state":  {owner: changed, operation: "restore", want: []component.Action{component.Unknown}},
		"a restore":                  {owner: moved, operation: "restore", want: []component.Action{component.Unknown}},
		"a teardown":                 {owner: changed, deletedWith: finalizer, want: []component.Action{component.Deleted}},
		"a teardown without a graph": {owner: changed, deletedWith: finalizer, is: "broken", want: []component.Action{component.Deleted}},
		"a teardown without a node":  {owner: changed, deletedWith: finalizer, is: "half broken", want: []component.Action{component.Unknown, component.Deleted}},
		"an orphaning deletion":      {owner: changed, deletedWith: metav1.FinalizerOrphanDependents},
	} {
		o, _ := c.owner.DeepCopyObject().(*owner)
		o.Labels, o.Annotations = map[string]string{"is": c.is}, map[string]string{reconciler.OperationAnnotation: c.operation}
		if c.paused {
			o.Annotations[reconciler.PausedAnnotation] = "true"
		}
		if c.deletedWith != "" {
			o.DeletionTimestamp, o.Finalizers = new(metav1.Now()), append(o.Finalizers, c.deletedWith)
		}
		plan, err := reconciler.Plan(t.Context(), op.Cluster, op.opts, o)
		if c.refusal != "" {
			require.ErrorContains(t, err, c.refusal, name)
			continue
		}
		require.NoError(t, err, name)
		var actions []component.Action
		for _, change := range plan {
			actions = append(actions, change.Action)
		}
		assert.Equal(t, c.want, actions, "%s: %s", name, plan)
	}
	assert.Equal(t, verbsBefore, verbs.Load())
}

func TestAnObserverDoesNotVouchForWhatItHasNotPlanned(t *testing.T) {
	op := newOperator(t, fixture.New(t, cp), options{Build: configMaps, ObserveOnly: true})
	op.start(cp.Config())
	op.create("o", nil)
	op.awaitCondition("o", reconciler.ConditionUpToDate, "True")
	op.annotate("o", reconciler.OperationAnnotation, "restore")
	op.awaitCondition("o", reconciler.ConditionUpToDate, "Unknown CannotTell")
	op.annotate("o", reconciler.PausedAnnotation, "true")
	op.awaitCondition("o", reconciler.ConditionUpToDate, "Unknown Paused")
}
