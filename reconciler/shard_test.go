package reconciler_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// replicas is a sharded operator. Each owner has a ConfigMap, a Deployment, and a Job that is deleted once it has run.
type replicas struct {
	*operator
	mu sync.Mutex
	// working has the shard that is building each owner, and last the one that has built it last.
	working, last map[string]string
	// stalls, while it has a channel for an owner, holds that owner's build until the channel is closed.
	stalls map[string]chan struct{}
}

// replica is one process.
type replica struct {
	tap   *deploytest.Tap
	cache client.Reader
	// kill ends the process without releasing its lease.
	kill func()
}

func newReplicas(t *testing.T) *replicas {
	t.Helper()
	return &replicas{
		operator: &operator{Env: fixture.New(t, cp), t: t},
		working:  map[string]string{}, last: map[string]string{}, stalls: map[string]chan struct{}{},
	}
}

func (r *replicas) build(shard string) func(context.Context, *kube.Scope, *owner) (*component.Graph, error) {
	return func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		r.mu.Lock()
		assert.Empty(r.t, r.working[o.Name], "%s and another shard work on %s", shard, o.Name)
		r.working[o.Name], r.last[o.Name] = shard, shard
		stall := r.stalls[o.Name]
		r.mu.Unlock()
		if stall != nil {
			select {
			case <-stall:
			case <-ctx.Done():
			}
		}
		r.locked(func() { delete(r.working, o.Name) })

		pod := fixture.Pod("migrate:1")
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
		g := component.NewGraph()
		g.Add("all", resources.New(s, resources.Values{Name: "all", Objects: []client.Object{
			fixture.ConfigMap(o.Name, "value", o.Spec["value"]), fixture.Deployment("", o.Name),
			&batchv1.Job{ObjectMeta: fixture.Meta("", o.Name+"-job"), Spec: batchv1.JobSpec{Template: pod, TTLSecondsAfterFinished: new(int32(0))}},
		}}))
		return g, nil
	}
}

func (r *replicas) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *replicas) run(shard string) replica {
	t, tap := r.t, deploytest.NewTap(cp.Config())
	cluster := kube.Options{Name: r.Namespace, Shard: kube.Shard{Name: shard, LeaseNamespace: r.Namespace}}
	opts, err := reconciler.Sharded(manager.Options{
		Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:         cache.Options{DefaultNamespaces: map[string]cache.Config{r.Namespace: {}}},
		Controller:    ctrlconfig.Controller{SkipNameValidation: new(true), MaxConcurrentReconciles: 2},
		LeaseDuration: new(8 * time.Second), RenewDeadline: new(7 * time.Second), RetryPeriod: new(500 * time.Millisecond),
	}, cluster, &owner{})
	require.NoError(t, err)
	mgr, err := manager.New(tap.Config(), opts)
	require.NoError(t, err)
	c, err := kube.FromManager(mgr, cluster)
	require.NoError(t, err)
	require.NoError(t, reconciler.Setup(mgr, c, options{
		For: &owner{}, Build: r.build(shard), Conditions: func(o *owner) *[]metav1.Condition { return &o.Status.Conditions },
	}))
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- mgr.Start(ctx) }()
	kill := sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-done)
	})
	t.Cleanup(kill)
	return replica{tap, mgr.GetCache(), kill}
}

func (r *replicas) move(name, shard, value string) {
	r.edit(name, func(o *owner) {
		if o.Spec = map[string]string{"value": value}; shard == reconciler.UnlabeledShard {
			delete(o.Labels, reconciler.ShardLabel)
		} else {
			metav1.SetMetaDataLabel(&o.ObjectMeta, reconciler.ShardLabel, shard)
		}
	})
}

// stall changes an owner's spec, and returns in the middle of the step for that.
func (r *replicas) stall(name, shard, value string) (resume func()) {
	stall := make(chan struct{})
	r.locked(func() { r.stalls[name] = stall })
	r.move(name, shard, value)
	r.Eventually("the step has begun", func() (begun bool) {
		r.locked(func() { begun = r.working[name] != "" })
		return begun
	})
	return func() { close(stall) }
}

func (r *replicas) servedBy(name, shard, value string) {
	r.t.Helper()
	r.ready(name)
	r.locked(func() { assert.Equal(r.t, shard, r.last[name]) })
	assert.Equal(r.t, value, fixture.Get(r.Env, name, &corev1.ConfigMap{}).Data["value"])
	assert.Equal(r.t, 1, cp.Runs(r.Namespace, name+"-job"))
	assert.EqualValues(r.t, 1, fixture.Get(r.Env, name, &appsv1.Deployment{}).Generation)
}

func TestAnOwnerMovesBetweenShardsEvenIfOneIsKilled(t *testing.T) {
	r := newReplicas(t)
	first, second := r.run(reconciler.UnlabeledShard), r.run("b")
	for _, name := range []string{"moves", "stays", "stranded"} {
		r.create(name, map[string]string{"value": "1"})
		r.servedBy(name, reconciler.UnlabeledShard, "1")
		r.Eventually("the Job is deleted", func() bool { return !r.Exists(name+"-job", &batchv1.Job{}) })
	}
	uid := fixture.Get(r.Env, "moves", &corev1.ConfigMap{}).UID
	assert.False(t, slices.ContainsFunc(second.tap.Requests(), func(r deploytest.Request) bool { return strings.Contains(r.Path, "deployments") }))

	// The first shard is in the middle of a step.
	resume := r.stall("moves", reconciler.UnlabeledShard, "2")
	second.tap.Reset()
	r.move("moves", "b", "3")
	r.Eventually("the second shard waits for the first", func() bool {
		return slices.ContainsFunc(second.tap.Requests(), func(r deploytest.Request) bool { return strings.Contains(r.Path, "-unlabeled-") })
	})
	resume()
	r.servedBy("moves", "b", "3")

	// The second shard's watches see the objects now.
	fixture.Edit(r.Env, "moves", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["value"] = "drift" })
	r.Eventually("the drift is repaired", func() bool { return fixture.Get(r.Env, "moves", &corev1.ConfigMap{}).Data["value"] == "3" })

	// A copy has the original's lock, which the first shard will never remove.
	original := fixture.Get(r.Env, "stays", &owner{})
	original.Labels[reconciler.ShardLabel] = "b"
	r.Create(&owner{Spec: original.Spec, ObjectMeta: metav1.ObjectMeta{Name: "copy", Labels: original.Labels, Annotations: original.Annotations}})
	r.servedBy("copy", "b", "1")
	r.remove("copy")

	first.kill()
	r.move("stranded", "b", "2")
	r.servedBy("stranded", "b", "2")

	// A shard's new leader hands over what has left while there was none.
	second.kill()
	r.move("moves", reconciler.UnlabeledShard, "4")
	r.run("b")
	r.Eventually("the lock is gone", func() bool { return len(fixture.Get(r.Env, "moves", &owner{}).Labels) == 0 })
	r.run(reconciler.UnlabeledShard)
	r.servedBy("moves", reconciler.UnlabeledShard, "4")
	r.servedBy("stays", reconciler.UnlabeledShard, "1")
	assert.Equal(t, uid, fixture.Get(r.Env, "moves", &corev1.ConfigMap{}).UID)

	r.remove("stranded")
	assert.False(t, r.Exists("stranded", &corev1.ConfigMap{}))
	assert.Len(t, r.Records(), 2)
}

func TestAShardKeepsNoLockOnAnOwnerThatItDoesNotSee(t *testing.T) {
	r := newReplicas(t)
	first := r.run(reconciler.UnlabeledShard)
	r.create("moves", map[string]string{"value": "1"})
	r.servedBy("moves", reconciler.UnlabeledShard, "1")

	resume := r.stall("moves", reconciler.UnlabeledShard, "2")
	r.move("moves", "b", "2")
	r.Eventually("the shard's cache has dropped the owner", func() bool {
		return apierrors.IsNotFound(first.cache.Get(t.Context(), client.ObjectKey{Namespace: r.Namespace, Name: "moves"}, &owner{}))
	})
	defer first.tap.HoldWatches()()
	r.move("moves", reconciler.UnlabeledShard, "2")
	resume()
	r.Eventually("the lock is gone", func() bool { return len(fixture.Get(r.Env, "moves", &owner{}).Labels) == 0 })

	r.move("moves", "b", "3")
	r.run("b")
	r.servedBy("moves", "b", "3")
}

func TestShardedKeepsTheManagersOwnSelector(t *testing.T) {
	given := manager.Options{Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{&owner{}: {Label: labels.Set{"team": "x"}.AsSelector()}}}}
	opts, err := reconciler.Sharded(given, kube.Options{Name: "op", Shard: kube.Shard{Name: "a", LeaseNamespace: "ns"}}, &owner{})
	require.NoError(t, err)
	selectors := slices.Collect(maps.Values(opts.Cache.ByObject))
	require.Len(t, selectors, 1)
	assert.Equal(t, "deploykit.io/shard=a,team=x", selectors[0].Label.String())

	_, err = reconciler.Sharded(given, kube.Options{Name: "op", Shard: kube.Shard{Name: "a"}}, &owner{})
	assert.ErrorContains(t, err, "Shard.LeaseNamespace")
}
