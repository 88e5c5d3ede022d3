package reconciler_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

func TestAnOwnersWholeLifeUnderTheGeneratedRules(t *testing.T) {
	op := newOperator(t, fixture.New(t, cp), options{Build: configMaps, UpdateStatus: func(_ context.Context, o *owner, r reconciler.Result) error {
		o.Status.Phase = fmt.Sprint(r.Operation, " ", r.Done)
		return nil
	}})
	spec := map[string]string{"a": "1", "b": "2"}
	needs, err := reconciler.Permissions(t.Context(), op.Cluster, op.opts, &owner{ObjectMeta: fixture.Meta(op.Namespace, "sample"), Spec: spec})
	require.NoError(t, err)
	op.start(cp.User(t, op.Namespace, needs.Role(op.Namespace, "operator").Rules...))

	op.create("o", spec)
	o := op.ready("o")
	assert.Contains(t, op.Tap.Writes()[0].Path, "/owners/o", "the finalizer comes first")
	assert.Equal(t, []string{finalizer}, o.Finalizers)
	assert.Equal(t, []reconciler.NodeStatus{{Name: "a", Phase: "Done"}, {Name: "b", Phase: "Done"}}, o.Status.Nodes)
	assert.Equal(t, "deploy true", o.Status.Phase)
	assert.Equal(t, 1, op.metric("deploykit_owners", "True"))
	assert.Positive(t, op.metric("deploykit_step_duration_seconds", "deploy"))
	op.Eventually("there is an event", func() bool {
		var events eventsv1.EventList
		return cp.Client().List(t.Context(), &events, client.InNamespace(op.Namespace)) == nil && len(events.Items) == 1 && events.Items[0].Reason == "Ready"
	})

	op.Delete("o-a", &corev1.ConfigMap{})
	op.Eventually("drift is repaired", func() bool { return op.Exists("o-a", &corev1.ConfigMap{}) })
	op.edit("o", func(o *owner) { delete(o.Spec, "b") })
	op.ready("o")
	assert.False(t, op.Exists("o-b", &corev1.ConfigMap{}))

	op.remove("o")
	assert.False(t, op.Exists("o-a", &corev1.ConfigMap{}))
	assert.Empty(t, op.Records())
	op.Eventually("it is counted no more", func() bool { return op.metric("deploykit_owners", "True") == 0 })
}

func TestStatusIsWrittenOnlyOnChangeAndKeepsWhatOthersWrote(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("o", map[string]string{"a": "1"})
	o := op.ready("o")
	op.Eventually("the event is out", func() bool {
		return slices.ContainsFunc(op.Tap.Writes(), func(r deploytest.Request) bool { return strings.HasSuffix(r.Path, "/events") })
	})

	op.Tap.Reset()
	for i := range 2 {
		builds := op.builds.Load()
		o.Status.Theirs = fmt.Sprint(i)
		meta.SetStatusCondition(&o.Status.Conditions, metav1.Condition{Type: "Theirs", Status: "True", Reason: "Theirs"})
		require.NoError(t, cp.Client().Status().Update(t.Context(), o))
		op.Eventually("it has reconciled", func() bool { return op.builds.Load() > builds })
	}
	assert.Empty(t, op.Tap.Requests())

	op.edit("o", func(o *owner) { o.Spec["a"] = "2" })
	o = op.ready("o")
	assert.Equal(t, "1", o.Status.Theirs)
	assert.Len(t, o.Status.Conditions, 2)
}

func TestWhatBuildReadsEnqueuesTheOwner(t *testing.T) {
	op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		var login corev1.Secret
		if err := s.Get(ctx, client.ObjectKey{Name: "login"}, &login); err != nil {
			return nil, component.Pending("NoLogin", err.Error())
		}
		if len(login.Data["password"]) < 20 {
			return nil, component.Invalid("password", "%s is too short", login.Data["password"])
		}
		return configMaps(ctx, s, o)
	}})
	op.create("o", nil)
	op.await("o", "NoLogin")
	op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "login"), StringData: map[string]string{"password": "hunter2"}})
	op.await("o", "TerminalError: password: (hidden) is too short")
	fixture.Edit(op.Env, "login", &corev1.Secret{}, func(s *corev1.Secret) { s.Data["password"] = bytes.Repeat([]byte("x"), 20) })
	op.ready("o")
	assert.Zero(t, op.metric("controller_runtime_reconcile_total", "error"), "neither waiting nor a terminal error is retried")
}

func TestOnlyAFailureThatMayPassIsRetriedAndOnlyANodeThatAsksGetsATimer(t *testing.T) {
	var tries, looks atomic.Int32
	op := startOperator(t, options{Build: func(context.Context, *kube.Scope, *owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("flaky", component.Funcs{
			DeployFunc: func(context.Context) error { return map[bool]error{true: errors.New("try again")}[tries.Add(1) < 6] },
			ObserveFunc: func(context.Context, component.Goal) (component.Observation, error) {
				return component.Observation{Done: looks.Add(1) > 6, RetryAfter: time.Millisecond}, nil
			},
		})
		return g, nil
	}})
	op.create("o", nil)
	op.ready("o")
	assert.Equal(t, 5, op.metric("deploykit_node_failures_total", "Error"))
}

func TestAFailedNodeStopsPruningButNotTheOthers(t *testing.T) {
	op := startOperator(t, options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		broken := o.Spec["a"] == "bad"
		if broken {
			delete(o.Spec, "a")
		}
		g, err := configMaps(ctx, s, o)
		if broken {
			g.AddError("a", component.Invalid("spec.a", "is bad"))
		}
		return g, err
	}})
	op.create("o", map[string]string{"a": "1"})
	op.ready("o")
	op.edit("o", func(o *owner) { o.Spec = map[string]string{"a": "bad", "b": "2"} })
	op.await("o", "a: spec.a: is bad")
	assert.True(t, op.Exists("o-a", &corev1.ConfigMap{}))
	assert.True(t, op.Exists("o-b", &corev1.ConfigMap{}))
	op.remove("o")
	assert.Empty(t, op.Records())
}

func TestTeardownWorksWhenTheGraphCanNoLongerBeBuilt(t *testing.T) {
	for name, fail := range map[string]func() (*component.Graph, error){
		"an error": func() (*component.Graph, error) { return nil, errors.New("gone") },
		"a panic":  func() (*component.Graph, error) { panic("boom") },
		"no graph": func() (*component.Graph, error) { return nil, nil },
	} {
		t.Run(name, func(t *testing.T) {
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
				if o.DeletionTimestamp != nil {
					return fail()
				}
				g := component.NewGraph()
				g.Add("sidecar", sidecar.New(s, sidecar.Values{
					Target: sidecar.Workload{Kind: "Deployment", Name: "app"}, Ensurer: sidecar.Additions{ShareProcessNamespace: true},
				}))
				return g, nil
			}})
			op.Create(fixture.Deployment("", "app"))
			op.create("o", nil)
			op.ready("o")
			op.remove("o")
			assert.Nil(t, fixture.Get(op.Env, "app", &appsv1.Deployment{}).Spec.Template.Spec.ShareProcessNamespace)
		})
	}
}

func TestAnEffectThatCannotBeUndoneStopsTeardownUntilItIsAbandoned(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		if o.DeletionTimestamp == nil {
			g.Add("bucket", s.Declare(kube.Definition{Name: "bucket", External: true}))
		}
		return g, nil
	}})
	op.create("o", nil)
	op.ready("o")
	op.Delete("o", &owner{})
	op.await("o", "Deleting: bucket: the component has effects outside Kubernetes")
	op.annotate("o", reconciler.AbandonAnnotation, "true")
	op.awaitGone("o")
}

func TestHooksChooseWhichOwnersAreServed(t *testing.T) {
	op := startOperator(t, options{
		Build:            configMaps,
		Handles:          func(o *owner) bool { return o.Name != "theirs" },
		Finished:         func(o *owner) bool { return o.Spec["a"] == "final" },
		LegacyFinalizers: []string{"old.example.com/cleanup"},
	})
	for _, name := range []string{"theirs", "ours"} {
		op.Create(&owner{ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: []string{"old.example.com/cleanup"}}, Spec: map[string]string{"a": "1"}})
	}
	assert.Equal(t, []string{finalizer}, op.ready("ours").Finalizers)
	op.edit("ours", func(o *owner) { o.Spec["a"] = "final" })
	// With one worker, a later owner being ready shows that the earlier ones have been reconciled.
	op.create("later", nil)
	op.ready("later")

	theirs := fixture.Get(op.Env, "theirs", &owner{})
	assert.Equal(t, []string{"old.example.com/cleanup"}, theirs.Finalizers)
	assert.Empty(t, theirs.Status.Conditions)
	assert.Equal(t, "1", fixture.Get(op.Env, "ours-a", &corev1.ConfigMap{}).Data["value"])
	op.remove("ours")
	assert.False(t, op.Exists("ours-a", &corev1.ConfigMap{}))
}

func TestAPausedOwnerIsLeftAlone(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	op.create("o", map[string]string{"a": "1"}, reconciler.PausedAnnotation, "true")
	op.await("o", "Paused")
	assert.Zero(t, op.builds.Load())
	op.annotate("o", reconciler.PausedAnnotation, "false")
	op.ready("o")
	op.annotate("o", reconciler.OperationAnnotation, "migrat")
	op.await("o", `"migrat" is neither`)
}

func TestAMigrationGoesThroughAKeptSecret(t *testing.T) {
	opts := options{Build: func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("password", secret.New(s, secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}, Policy: kube.Policy{Keep: kube.KeepNever}}))
		g.Add("init", job.New(s, job.Values{Name: "init", Pod: fixture.Pod("x:1")}))
		return g, nil
	}}
	source := startOperator(t, opts)
	destination := newOperator(t, fixture.NewSerial(t, cp), opts)
	destination.start(cp.Config())
	source.create("o", nil)
	source.ready("o")
	password := fixture.Get(source.Env, "repo", &corev1.Secret{}).Data
	destination.create("o", nil, reconciler.OperationAnnotation, "restore")
	destination.await("o", "AwaitingState")
	assert.Zero(t, destination.builds.Load())

	// The second time round, the source's data has gone.
	for range 2 {
		if !source.Exists("o", &owner{}) {
			source.create("o", nil, reconciler.OperationAnnotation, "migrate")
		}
		source.annotate("o", reconciler.OperationAnnotation, "migrate")
		source.await("o", "Migrated: the state is in Secret o-owner-state")
		source.remove("o")
	}
	state := fixture.Get(source.Env, "o-owner-state", &corev1.Secret{})
	assert.Empty(t, state.OwnerReferences)
	state.Namespace, state.ResourceVersion, state.ManagedFields = "", "", nil
	destination.Create(state)

	destination.ready("o")
	assert.Equal(t, password, fixture.Get(destination.Env, "repo", &corev1.Secret{}).Data)
	assert.Zero(t, cp.Runs(destination.Namespace, "init"))
	destination.Eventually("the request is consumed", func() bool { return len(fixture.Get(destination.Env, "o", &owner{}).Annotations) == 0 })
	destination.annotate("o", reconciler.OperationAnnotation, "migrate")
	destination.await("o", "Migrated")
}

func TestOneWorkerServesAnOwnerBehindFortyNineThatAreStuck(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("next", nil, g.Add("app", resources.New(s, resources.Values{Name: "app", Objects: []client.Object{fixture.Deployment("", o.Name)}})))
		return g, nil
	}})
	for i := range 49 {
		cp.Script(op.Namespace, fmt.Sprint("stuck-", i), deploytest.Behavior{Running: true})
		op.create(fmt.Sprint("stuck-", i), nil)
	}
	op.create("last", nil)
	op.ready("last")
	op.Eventually("the others are still stuck", func() bool { return op.metric("deploykit_owners", "False") == 49 })
}

func TestACrashAtAnyWriteOfTeardownConverges(t *testing.T) {
	op := startOperator(t, options{Build: configMaps})
	for n, crashed := 1, true; crashed; n++ {
		op.create("o", map[string]string{"a": "1"})
		op.ready("o")
		op.Tap.CrashAfter(n)
		op.Delete("o", &owner{})
		op.Eventually("it crashes or finishes", func() bool { return op.Tap.Crashed() || !op.Exists("o", &owner{}) })
		op.stop()
		crashed = op.Tap.Crashed()
		op.start(cp.Config())
		op.awaitGone("o")
		require.Empty(t, op.Records(), "crash after write %d", n)
		require.False(t, op.Exists("o-a", &corev1.ConfigMap{}), "crash after write %d", n)
	}
}

func TestWithoutMigrationNoRightOnSecretsIsNeeded(t *testing.T) {
	op := startOperator(t, options{Build: configMaps, WithoutMigration: true, UpdateStatus: func(_ context.Context, o *owner, r reconciler.Result) error {
		o.Status.Phase = fmt.Sprint("failed: ", r.Failed())
		return nil
	}})
	needs, err := reconciler.Permissions(t.Context(), op.Cluster, op.opts, &owner{ObjectMeta: fixture.Meta(op.Namespace, "sample")})
	require.NoError(t, err)
	assert.NotContains(t, fmt.Sprint(needs), "secrets")
	op.create("o", nil, reconciler.OperationAnnotation, "migrate")
	assert.Equal(t, "failed: true", op.await("o", "does not migrate").Status.Phase)
}
