package formats_test

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
)

// site has a Deployment of the owner's name: its own with an image in the spec, and someone else's with an agent.
func site(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	g, policy := component.NewGraph(), kube.Policy{RestartOnConfigChange: true}
	settings := g.Add("settings", resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap(o.Name, "level", cmp.Or(o.Spec["level"], "info"))}}))
	if image := o.Spec["image"]; image != "" {
		g.Add("workload", resources.New(s, resources.Values{Name: "workload", Objects: []client.Object{deployment(o.Name, image, envFromConfigMap(o.Name)...)}, Policy: policy}), settings)
	}
	if image := o.Spec["agent"]; image != "" {
		g.Add("agent", agent(s, o.Name, image, policy, envFromConfigMap(o.Name)...), settings)
	}
	return g, nil
}

var withApproval = options{Build: site, Restarts: reconciler.Restarts[*owner]{NeedsApproval: func(*owner) bool { return true }}}

func TestAHeldRestartStaysHeldAndAnEarlierApprovalCounts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after spec }{
		"held-image":           {spec{"image": "app:1"}, spec{"image": "app:2"}},
		"held-config":          {spec{"image": "app:1"}, spec{"level": "debug"}},
		"held-sidecar-image":   {spec{"agent": "agent:1"}, spec{"agent": "agent:2"}},
		"held-sidecar-config":  {spec{"agent": "agent:1"}, spec{"level": "debug"}},
		"held-sidecar-added":   {spec{"level": "info"}, spec{"agent": "agent:1"}},
		"held-sidecar-removed": {spec{"agent": "agent:1"}, spec{"agent": ""}},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, name, func(e *env) {
				if c.before["image"] == "" {
					e.Create(fixture.Deployment("", "shop"))
				}
				op := e.start(withApproval)
				defer op.stop()
				e.createOwner("shop", c.before)
				e.await("shop", reconciler.ReasonReady)
				fixture.Edit(e.Env, "shop", &owner{}, func(o *owner) { maps.Copy(o.Spec, c.after) })
				e.await("shop", reconciler.ReasonRestartHeld)
				op.reconcile("shop")
			})
			change, _, _ := strings.Cut(e.note("shop", "deploykit.io/held-restarts"), " ")
			require.NotEmpty(t, change)
			before := e.template("shop")

			op := e.start(withApproval)
			op.reconcile("shop")
			e.await("shop", reconciler.ReasonRestartHeld)
			require.Empty(t, op.writes("/shop/status"), "only the wording of the status may change")

			e.annotate("shop", reconciler.ApproveAnnotation, change)
			e.await("shop", reconciler.ReasonReady)
			assert.NotEqual(t, before, e.template("shop"))
		})
	}
}

func TestAFirstDeploymentIsStillNotHeld(t *testing.T) {
	e := open(t, "first-deployment", func(e *env) {
		e.script("shop", deploytest.Behavior{Running: true})
		op := e.start(withApproval)
		defer op.stop()
		e.createOwner("shop", spec{"image": "app:1"})
		e.awaitRollout("shop", "app:1")
		op.reconcile("shop")
	})
	op := e.start(withApproval)
	op.reconcile("shop")
	require.Empty(t, op.writes("/shop/status"))

	e.set("shop", "image", "app:2")
	e.awaitRollout("shop", "app:2")
	e.script("shop", deploytest.Behavior{})
	e.await("shop", reconciler.ReasonReady)
	e.set("shop", "image", "app:3")
	e.await("shop", reconciler.ReasonRestartHeld)
}

// awaitRollout returns once a rollout of the image has begun, which a script keeps from ending.
func (e *env) awaitRollout(name, image string) {
	e.t.Helper()
	e.Eventually("the rollout begins", func() bool {
		d := &appsv1.Deployment{}
		return e.Exists(name, d) && d.Spec.Template.Spec.Containers[0].Image == image && d.Status.ObservedGeneration == d.Generation && d.Status.UnavailableReplicas > 0
	})
}

func TestATurnLastsUntilItsOwnerIsReady(t *testing.T) {
	opts := options{Build: site, Restarts: reconciler.Restarts[*owner]{MaxConcurrent: 1, Namespace: "turns"}}
	e := open(t, "turns", func(e *env) {
		op := e.start(opts)
		defer op.stop()
		for _, name := range []string{"restarting", "next"} {
			e.createOwner(name, spec{"image": "app:1"})
			e.await(name, reconciler.ReasonReady)
		}
		e.script("restarting", deploytest.Behavior{Running: true})
		e.set("restarting", "image", "app:2")
		e.awaitRollout("restarting", "app:2")
		e.set("next", "image", "app:2")
		e.await("next", reconciler.ReasonRestartHeld)
		op.reconcile("restarting", "next")
	})
	op := e.start(opts)
	op.reconcile("restarting", "next")
	require.Empty(t, op.writes("/restarting/status", "/next/status"))

	e.script("restarting", deploytest.Behavior{})
	e.await("next", reconciler.ReasonReady)
	assert.Equal(t, "app:2", e.template("next").Spec.Containers[0].Image)
	e.assertUndisturbed("Deployment/next")
	assert.JSONEq(t, "{}", fixture.Get(e.Env, "deploykit-turns-test-operator-owner", &corev1.ConfigMap{}).Data["turns.json"])
}

func TestShardsKeepTheirOwnersAndLeases(t *testing.T) {
	opts := options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, err := site(ctx, s, o)
		g.Add("rbac", rbac.New(s, rbac.Values{Name: "shared", Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}, Policy: kube.Policy{Shared: true}}))
		return g, err
	}}
	shards := []string{"east", reconciler.UnlabeledShard}
	moveTo := func(e *env, name, shard string) {
		fixture.Edit(e.Env, name, &owner{}, func(o *owner) { metav1.SetMetaDataLabel(&o.ObjectMeta, reconciler.ShardLabel, shard) })
	}
	e := open(t, "shards", func(e *env) {
		for _, shard := range shards {
			e.createOwner(shard, spec{"image": "app:1"})
		}
		moveTo(e, "east", "east")
		for _, shard := range shards {
			op := e.startShard(shard, opts)
			e.await(shard, reconciler.ReasonReady)
			op.reconcile(shard)
			op.stop()
		}
	})
	leases := func() (names []string) {
		var list coordinationv1.LeaseList
		require.NoError(t, cp.Client().List(t.Context(), &list, client.InNamespace(e.Namespace)))
		for i := range list.Items {
			names = append(names, list.Items[i].Name)
		}
		return names
	}
	stored := leases()
	require.Len(t, stored, len(shards))
	for _, shard := range shards {
		op := e.startShard(shard, opts)
		op.reconcile(shard)
		assert.Empty(t, op.writes(), shard)
		op.stop()
	}
	assert.Equal(t, stored, leases())

	moveTo(e, "east", "west")
	e.startShard("west", opts).reconcile("east")
	assert.Equal(t, "west", fixture.Get(e.Env, "east", &appsv1.Deployment{}).Labels["deploykit.io/owner-shard"])
	e.assertUndisturbed()
}

func TestOwnersStayReadyPausedOrMigrated(t *testing.T) {
	const pause = "example.com/paused"
	opts := options{PausedAnnotation: pause, Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		first, err := s.Note(ctx, "first-image")
		if err == nil && first == "" {
			err = s.SetNote(ctx, "first-image", o.Spec["image"])
		}
		g, _ := site(ctx, s, o)
		g.Add("password", secret.New(s, secret.Values{Name: o.Name, Generate: []secret.Generator{secret.Password{}}}))
		return g, err
	}}
	e := open(t, "owners", func(e *env) {
		op := e.start(opts)
		defer op.stop()
		for _, name := range []string{"ready", "paused", "migrated"} {
			e.createOwner(name, spec{"image": "app:1"})
			e.await(name, reconciler.ReasonReady)
		}
		e.annotate("paused", pause, "true")
		e.await("paused", reconciler.ReasonPaused)
		e.annotate("migrated", reconciler.OperationAnnotation, "migrate")
		e.await("migrated", reconciler.ReasonMigrated)
	})
	require.Equal(t, pause, e.note("paused", "deploykit.io/paused-annotation"))
	e.set("paused", "image", "app:2")
	op := e.start(opts)
	e.await("paused", reconciler.ReasonPaused)
	op.reconcile("ready", "migrated")
	require.Empty(t, op.writes("/paused/status"))

	there, state := newEnv(t), fixture.Get(e.Env, "migrated-owner-state", &corev1.Secret{})
	there.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", state.Name), Type: state.Type, Data: state.Data})
	there.createOwner("migrated", spec{"image": "app:2"})
	there.annotate("migrated", reconciler.OperationAnnotation, "restore")
	there.start(opts)
	there.await("migrated", reconciler.ReasonReady)
	assert.Equal(t, e.secret("migrated"), there.secret("migrated"))
	assert.Equal(t, "app:1", there.note("migrated", "first-image"))

	e.Delete("ready", &owner{})
	e.Eventually("the finalizer is removed", func() bool { return !e.Exists("ready", &owner{}) })
	e.Eventually("the record is gone", func() bool { return len(e.Records()) == 2 })
	assert.False(t, e.Exists("ready", &appsv1.Deployment{}))
	e.assertUndisturbed("Deployment/ready")
}

func TestARetryRunsTheFailedJobsOfAnEarlierRelease(t *testing.T) {
	opts := options{Build: func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
		g := graphOf(chart(s, "hello"))
		for _, runner := range slices.Sorted(maps.Keys(jobRunners)) {
			g.Add(runner, jobRunners[runner](s, runner, nil))
			g.Add(runner+"-done", jobRunners[runner](s, runner+"-done", nil))
		}
		return g, nil
	}}
	failures := []string{"job", "resources-job", "announce"}
	e := open(t, "owner-with-failed-jobs", func(e *env) {
		for _, name := range failures {
			e.script(name, failing)
		}
		op := e.start(opts)
		defer op.stop()
		e.createOwner("shop", nil)
		e.Eventually("all Jobs have ended", func() bool {
			ended := 0
			for _, u := range e.objects() {
				ended += int(count(&u, "succeeded") + count(&u, "failed"))
			}
			return ended == 7 && strings.Contains(e.note("shop", "progress"), failing.Message)
		})
		op.reconcile("shop")
	})
	op := e.start(opts)
	op.reconcile("shop")
	require.Empty(t, op.writes("/shop/status"))

	for _, name := range failures {
		e.script(name, deploytest.Behavior{})
	}
	e.annotate("shop", reconciler.RetryAnnotation, "true")
	e.await("shop", reconciler.ReasonReady)
	for _, name := range failures {
		assert.Equal(t, 2, cp.Runs(e.Namespace, name), name)
	}
	e.assertUndisturbed("Job/job", "Job/resources-job", "Job/announce")
}
