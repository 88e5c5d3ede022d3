package reconciler_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const descriptionNote = "deploykit.io/description"

func (op *operator) onlyScope() *kube.Scope {
	records, err := kube.Records(op.t.Context(), cp.Client(), op.Namespace)
	if !assert.NoError(op.t, err) || len(records) != 1 {
		return nil
	}
	scope, err := records[0].Scope(cp.Client())
	assert.NoError(op.t, err)
	return scope
}

// awaitState describes the owner "o" as a tool does, by the namespace's only record.
func (op *operator) awaitState(want reconciler.State) (d reconciler.Description) {
	op.t.Helper()
	op.EventuallyWithT(func(t *assert.CollectT) {
		o := &unstructured.Unstructured{}
		o.SetAPIVersion("test.example.com/v1")
		o.SetKind("Owner")
		scope := op.onlyScope()
		require.NotNil(t, scope)
		var err error
		d, err = reconciler.Describe(op.t.Context(), scope, fixture.Get(op.Env, "o", o))
		require.NoError(t, err)
		require.Equal(t, want, d.State)
	})
	return d
}

// recordWritesInAStep lets two reconciles begin, so that the first has ended.
func (op *operator) recordWritesInAStep() (writes []deploytest.Request) {
	op.t.Helper()
	for range 2 {
		builds := op.builds.Load()
		op.annotate("o", "poke", strconv.Itoa(int(builds)))
		op.Eventually("a step begins", func() bool { return op.builds.Load() > builds })
	}
	for _, write := range op.Tap.Writes() {
		if strings.Contains(write.Path, "/configmaps") {
			writes = append(writes, write)
		}
	}
	return writes
}

func TestDescribeFollowsAnOwnerWhateverItsReasonsSay(t *testing.T) {
	op := startOperator(t, options{
		ConditionType: "Available", PausedAnnotation: "example.com/hold", Restarts: byApproval,
		Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			g := component.NewGraph()
			switch o.Spec["build"] {
			case "fails":
				return nil, component.Terminal(errors.New("refused"))
			case "waits":
				g.Add("waits", component.Funcs{DeployFunc: func(context.Context) error { return component.Pending("TerminalError", "only a word") }})
				return g, nil
			}
			g.Add("web", web(s, "web", o.Spec))
			return g, nil
		},
	})
	op.create("o", map[string]string{"build": "fails"})
	op.awaitCondition("o", "Available", "refused")
	assert.Equal(t, "refused", op.awaitState(reconciler.StateFailed).Condition.Message)
	op.Tap.Reset()
	assert.Empty(t, op.recordWritesInAStep(), "the owner goes on failing")

	op.edit("o", func(o *owner) { o.Spec["build"] = "waits" })
	op.awaitCondition("o", "Available", "only a word")
	op.awaitState(reconciler.StateProgressing)
	op.edit("o", func(o *owner) { o.Spec["build"] = "" })
	op.awaitState(reconciler.StateReady)
	op.edit("o", func(o *owner) { o.Spec["image"] = "web:2" })
	held := op.awaitState(reconciler.StateRestartHeld)
	require.Len(t, held.HeldRestarts, 1)
	op.annotate("o", held.PausedAnnotation, "true")
	op.awaitCondition("o", "Available", "Paused")
	op.awaitState(reconciler.StatePaused)
	op.annotate("o", reconciler.ApproveAnnotation, held.HeldRestarts[0].ID)
	op.annotate("o", held.PausedAnnotation, "false")
	op.awaitState(reconciler.StateReady)

	state := client.ObjectKey{Namespace: op.Namespace, Name: "o-owner-state"}
	op.annotate("o", reconciler.OperationAnnotation, "restore")
	assert.Equal(t, state, op.awaitState(reconciler.StateAwaitingState).StateSecret)
	op.annotate("o", reconciler.OperationAnnotation, "migrate")
	assert.Equal(t, state, op.awaitState(reconciler.StateMigrated).StateSecret)
	op.recordWritesInAStep()
	assert.NotContains(t, string(fixture.Get(op.Env, state.Name, &corev1.Secret{}).Data["state.json"]), descriptionNote)
}

func TestAnOwnerThatGetsReadyWithoutAFailureHasNoDescription(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("o", map[string]string{"a": "1"})
	op.ready("o")
	assert.Len(t, op.recordWritesInAStep(), 2, "the record and the ConfigMap")
	op.awaitState(reconciler.StateReady)
}

func TestOwnersOfAReleaseThatStoredNoDescription(t *testing.T) {
	t.Parallel()
	forget := func(op *operator) {
		op.stop()
		require.NoError(op.t, op.Cluster.ScopeFor(fixture.Get(op.Env, "o", &owner{})).SetNote(op.t.Context(), descriptionNote, ""))
	}
	t.Run("a ready one gets none", func(t *testing.T) {
		op := startOperator(t, options{Build: configMaps, ConditionType: "Available"})
		op.create("o", map[string]string{"a": "1"})
		op.awaitCondition("o", "Available", "True")
		forget(op)
		op.start(cp.Config())
		assert.Empty(t, op.recordWritesInAStep())
		op.awaitState(reconciler.StateUnknown)
	})
	t.Run("a migrated one is understood", func(t *testing.T) {
		op := startOperator(t, options{Build: configMaps})
		op.create("o", map[string]string{"a": "1"}, reconciler.OperationAnnotation, "migrate")
		op.await("o", "Migrated")
		forget(op)
		op.start(cp.Config())
		assert.Empty(t, op.recordWritesInAStep())
		assert.Equal(t, "o-owner-state", op.awaitState(reconciler.StateMigrated).StateSecret.Name)
	})
	t.Run("a failing one is understood", func(t *testing.T) {
		op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			if o.Spec["a"] == "" {
				return nil, component.Invalid("spec.a", "is empty")
			}
			return configMaps(ctx, s, o)
		}})
		op.create("o", map[string]string{"a": "1"})
		op.ready("o")
		op.edit("o", func(o *owner) { o.Spec["a"] = "" })
		op.await("o", "TerminalError")
		forget(op)
		op.start(cp.Config())
		assert.Empty(t, op.recordWritesInAStep())
		op.awaitState(reconciler.StateFailed)
	})
}

func TestAHangingTeardownSaysWhyTheGraphCannotBeBuilt(t *testing.T) {
	t.Parallel()
	for name, isLazy := range map[string]bool{"Build": false, "a lazy node": true} {
		t.Run(name, func(t *testing.T) {
			missing := component.Terminal(errors.New("the kubeconfig is missing"))
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
				g := component.NewGraph()
				switch {
				case o.DeletionTimestamp == nil:
					g.Add("bucket", s.Declare(kube.Definition{Name: "bucket", External: true}))
				case isLazy:
					g.AddError("bucket", missing)
				default:
					return nil, missing
				}
				return g, nil
			}})
			op.create("o", nil)
			op.ready("o")
			op.Delete("o", &owner{})
			assert.Contains(t, op.await("o", "effects outside Kubernetes").Status.Conditions[0].Message, "the kubeconfig is missing")
		})
	}
}
