package reconciler_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

func TestRetryRunsAFailedJobOfAManifestOnceMore(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
		g, manifest := component.NewGraph(), ""
		for _, name := range []string{"good", "bad"} {
			manifest += "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: " + name + "}, spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}\n"
		}
		g.Add("jobs", resources.New(s, resources.Values{Name: "jobs", YAML: []byte(manifest)}))
		return g, nil
	}})
	cp.Script(op.Namespace, "bad", deploytest.Behavior{ExitCode: 3})
	op.create("shop", nil)
	op.await("shop", "TerminalError")
	cp.Script(op.Namespace, "bad", deploytest.Behavior{})
	op.annotate("shop", reconciler.RetryAnnotation, "")
	assert.Empty(t, op.ready("shop").Annotations)
	assert.Equal(t, []int{1, 2}, []int{cp.Runs(op.Namespace, "good"), cp.Runs(op.Namespace, "bad")})
}

func failingJob(s *kube.Scope) component.Deployer {
	return job.New(s, job.Values{Name: "work", Pod: fixture.Pod("work:1")})
}

// startFailing returns an operator whose owner "shop" has a Job that has failed, and would succeed now.
func startFailing(t *testing.T, build func(*component.Graph, *kube.Cluster, *kube.Scope, *owner)) *operator {
	t.Helper()
	var cluster *kube.Cluster
	op := newOperator(t, fixture.New(t, cp), options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		build(g, cluster, s, o)
		return g, nil
	}})
	mgr, cluster := op.newManager(cp.Config())
	require.NoError(t, reconciler.Setup(mgr, cluster, op.opts))
	op.run(mgr)
	cp.Script(op.Namespace, "work", deploytest.Behavior{ExitCode: 3})
	op.create("shop", map[string]string{})
	op.await("shop", "TerminalError")
	cp.Script(op.Namespace, "work", deploytest.Behavior{})
	return op
}

func TestARetryIsPlannedAndItsAnnotationGoesBeforeTheJobStarts(t *testing.T) {
	op := startFailing(t, func(g *component.Graph, _ *kube.Cluster, s *kube.Scope, _ *owner) { g.Add("work", failingJob(s)) })
	op.stop()
	op.annotate("shop", reconciler.RetryAnnotation, "")
	plan, err := reconciler.Plan(t.Context(), op.Cluster, op.opts, fixture.Get(op.Env, "shop", &owner{}))
	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "Job")

	op.opts.Scope = []kube.ScopeOption{kube.WithGate(func(context.Context, kube.Write) error {
		assert.Empty(t, fixture.Get(op.Env, "shop", &owner{}).Annotations, "or a crash would repeat the retry")
		return nil
	})}
	op.start(cp.Config())
	op.ready("shop")
	assert.Equal(t, 2, cp.Runs(op.Namespace, "work"))
}

func TestARetryReachesABlockedNodeOfAFurtherScope(t *testing.T) {
	op := startFailing(t, func(g *component.Graph, cluster *kube.Cluster, s *kube.Scope, o *owner) {
		first := g.Add("first", component.Funcs{DeployFunc: func(context.Context) error {
			if o.Spec["blocked"] != "" {
				return component.Pending("Blocked", "not yet")
			}
			return nil
		}})
		g.Add("work", failingJob(cluster.ScopeFor(o, kube.WithName("second"))), first)
	})
	op.edit("shop", func(o *owner) { o.Spec = map[string]string{"blocked": "true"} })
	op.await("shop", "not yet")
	op.annotate("shop", reconciler.RetryAnnotation, "")
	op.Eventually("the annotation is removed", func() bool { return len(fixture.Get(op.Env, "shop", &owner{}).Annotations) == 0 })
	op.edit("shop", func(o *owner) { o.Spec = nil })
	op.ready("shop")
	assert.Equal(t, 2, cp.Runs(op.Namespace, "work"))
}
