package reconciler_test

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

func hibernatedBySpec(o *owner) bool { return o.Spec["hibernated"] != "" }

// hibernating returns options that need an approval, and that go by the key hibernated of the spec.
func hibernating(add func(*component.Graph, *kube.Scope, *owner)) options {
	opts := building(add)
	opts.Hibernated = hibernatedBySpec
	return opts
}

func (op *operator) hibernate(name string) *owner {
	op.t.Helper()
	op.setSpec(name, "hibernated", "true")
	return op.await(name, "Hibernated: all workloads and schedules are stopped")
}

func (op *operator) replicasOf(deployment string) int32 {
	return *fixture.Get(op.Env, deployment, &appsv1.Deployment{}).Spec.Replicas
}

func (op *operator) scale(deployment string, replicas int32) {
	fixture.Edit(op.Env, deployment, &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Replicas = &replicas })
}

// autoscaled returns a Deployment that leaves its replicas to others.
func autoscaled(name, image string) *appsv1.Deployment {
	d := deploymentOf(name, image)
	d.Spec.Replicas = nil
	return d
}

// written returns which of the names the operator has written to since the last call, in the order of the first writes.
func (op *operator) written(names ...string) (order []string) {
	for _, w := range op.Tap.Writes() {
		if name := path.Base(w.Path); slices.Contains(names, name) && !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	op.Tap.Reset()
	return order
}

func TestHibernationStopsInReverseOrderAndStartsInOrder(t *testing.T) {
	var isUnbuildable atomic.Bool
	clock := clocktesting.NewFakeClock(time.Now())
	op := newOperator(t, fixture.New(t, cp), hibernating(func(g *component.Graph, s *kube.Scope, o *owner) {
		db := g.Add("db", component.Wrapper{Inner: objectsOf(s, kube.Policy{}, autoscaled("db", "db:1"))})
		schema := g.Add("schema", job.New(s, job.Values{Name: "schema", RunKey: o.Spec["schema"], Pod: fixture.Pod("schema:1")}), db)
		api := g.AddLazy("api", func(context.Context) (component.Deployer, error) {
			if isUnbuildable.Load() {
				return nil, errors.New("the database does not answer")
			}
			return objectsOf(s, kube.Policy{}, autoscaled("api", "api:1")), nil
		}, schema)
		nested, template := component.NewGraph(), deploymentOf("agent", "agent:1").Spec
		agent := objectsOf(s, kube.Policy{}, &appsv1.DaemonSet{ObjectMeta: fixture.Meta("", "agent"), Spec: appsv1.DaemonSetSpec{Selector: template.Selector, Template: template.Template}})
		nested.Add("nightly", cronjob.New(s, cronjob.Values{Name: "nightly", Schedule: "0 0 29 2 *", Pod: fixture.Pod("nightly:1")}), nested.Add("agent", component.When(true, agent)))
		g.Add("nested", nested, api)
		g.Add("shared", objectsOf(s, kube.Policy{Shared: true}, autoscaled("shared", "shared:1")))
		g.Add("hidden", struct{ component.Deployer }{objectsOf(s, kube.Policy{}, autoscaled("hidden", "hidden:1"))})
		if o.Spec["former"] != "" {
			g.Add("former", objectsOf(s, kube.Policy{}, autoscaled("former", "former:1")))
		}
	}))
	op.Options.Clock = clock
	op.start(cp.Config())
	order := []string{"db", "api", "agent", "nightly"}

	op.create("o", map[string]string{"hibernated": "true", "schema": "1", "former": "on"})
	assert.Equal(t, metav1.ConditionFalse, op.await("o", "Hibernated: ").Status.Conditions[0].Status)
	assert.False(t, op.Exists("db", &appsv1.Deployment{}))
	op.setSpec("o", "hibernated", "")
	op.ready("o")
	op.scale("api", 3)

	cp.ScriptImage(op.Namespace, "schema:1", deploytest.Behavior{Running: true})
	op.setSpec("o", "schema", "2")
	op.await("o", "schema: Job")
	op.Tap.Reset()
	isUnbuildable.Store(true)
	op.edit("o", func(o *owner) { o.Spec["hibernated"], o.Spec["former"] = "true", "" })
	op.await("o", "the hibernation waits until this run has ended")
	op.awaitState(reconciler.StateHibernating)
	assert.Equal(t, []int32{0, 0, 1}, []int32{op.replicasOf("former"), op.replicasOf("api"), op.replicasOf("db")})
	assert.Contains(t, op.plan("o").String(), "/db configured")
	cp.ScriptImage(op.Namespace, "schema:1", deploytest.Behavior{})
	op.await("o", "Hibernated: all workloads and schedules are stopped; api: the node cannot be built")
	op.awaitState(reconciler.StateHibernated)
	assert.Equal(t, []string{"nightly", "agent", "api", "db"}, op.written(order...))
	assert.Equal(t, []int32{0, 0, 1}, []int32{op.replicasOf("db"), op.replicasOf("hidden"), op.replicasOf("shared")})
	assert.True(t, *fixture.Get(op.Env, "nightly", &batchv1.CronJob{}).Spec.Suspend)
	jobs := op.Jobs()

	op.scale("api", 1)
	op.Eventually("it is stopped again", func() bool { return op.replicasOf("api") == 0 })
	op.await("o", "Hibernated: ")
	op.requireIdle("o")
	assert.Empty(t, op.plan("o"))

	clock.Step(5 * 365 * 24 * time.Hour) // The CronJob has missed a run.
	isUnbuildable.Store(false)
	op.setSpec("o", "hibernated", "")
	op.ready("o")
	assert.Equal(t, order, op.written(order...))
	assert.Equal(t, []int32{1, 3, 1}, []int32{op.replicasOf("db"), op.replicasOf("api"), op.replicasOf("hidden")})
	assert.False(t, op.Exists("former", &appsv1.Deployment{}))
	assert.Equal(t, jobs[len(jobs)-1].UID, op.Jobs()[len(op.Jobs())-1].UID)
}

func TestAHeldRestartOrABadSpecKeepsNothingHibernated(t *testing.T) {
	op := startOperator(t, hibernating(func(g *component.Graph, s *kube.Scope, o *owner) {
		// In another order than they start in.
		web, api := objectsOf(s, kube.Policy{}, autoscaled("web", "web:1")), objectsOf(s, kube.Policy{}, autoscaled("api", "api:1"))
		db := g.Add("db", objectsOf(s, kube.Policy{}, autoscaled("db", o.Spec["image"])))
		schema := g.Add("schema", job.New(s, job.Values{Name: "schema", RunKey: o.Spec["image"], Pod: fixture.Pod("schema:1")}), db)
		g.Add("web", web, g.Add("api", api, schema))
		if o.Spec["bad"] != "" {
			g.Add("", nil)
		}
	}))
	runsInOrder := func() {
		op.Eventually("the last workload starts", func() bool { return op.replicasOf("web") == 1 })
		assert.Equal(t, []string{"db", "api", "web"}, op.written("db", "api", "web"))
	}
	op.create("o", map[string]string{"image": "db:1"})
	op.ready("o")
	op.hibernate("o")

	op.annotate("o", reconciler.ApproveAnnotation, "earlier")
	op.setSpec("o", "image", "db:2")
	assert.Equal(t, "earlier", op.await("o", "Hibernated: ").Annotations[reconciler.ApproveAnnotation])
	cp.Script(op.Namespace, "db", deploytest.Behavior{Running: true})
	op.Tap.Reset()
	op.setSpec("o", "hibernated", "")
	op.await("o", "names the change")
	assert.Equal(t, []int32{1, 0}, []int32{op.replicasOf("db"), op.replicasOf("api")})
	cp.Script(op.Namespace, "db", deploytest.Behavior{})
	runsInOrder()
	assert.Equal(t, "db:1", op.imageOf("db"))

	op.hibernate("o")
	op.Tap.Reset()
	op.edit("o", func(o *owner) { o.Spec["hibernated"], o.Spec["bad"] = "", "true" })
	runsInOrder()
	op.hibernate("o")

	op.edit("o", func(o *owner) { o.Spec["hibernated"], o.Spec["bad"] = "", "" })
	op.approve("o")
	op.ready("o")
	assert.Equal(t, "db:2", op.imageOf("db"))
}

func TestANodeThatWaitsWithAWarningKeepsNothingHibernated(t *testing.T) {
	op := startOperator(t, hibernating(func(g *component.Graph, s *kube.Scope, o *owner) {
		g.Add("web", objectsOf(s, kube.Policy{}, autoscaled("web", "web:1")), g.Add("db", component.Funcs{DeployFunc: func(context.Context) error {
			if o.Spec["stuck"] == "" {
				return nil
			}
			return &component.PendingError{Observation: component.Observation{Message: "delete the claim", Warning: true}}
		}}))
	}))
	op.create("o", map[string]string{"stuck": ""})
	op.ready("o")
	op.hibernate("o")
	op.edit("o", func(o *owner) { o.Spec = map[string]string{"stuck": "true"} })
	op.Eventually("the workload starts", func() bool { return op.replicasOf("web") == 1 })
}

func TestAJobThatEndsDuringAHibernationMayBeCleanedUp(t *testing.T) {
	op := startOperator(t, hibernating(func(g *component.Graph, s *kube.Scope, _ *owner) {
		task := &batchv1.Job{ObjectMeta: fixture.Meta("", "task"), Spec: batchv1.JobSpec{Template: fixture.Pod("slow:1")}}
		task.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
		g.Add("task", objectsOf(s, kube.Policy{}, task))
		g.Add("schema", job.New(s, job.Values{Name: "schema", RunKey: "1", Pod: fixture.Pod("slow:1")}))
	}))
	cp.ScriptImage(op.Namespace, "slow:1", deploytest.Behavior{Running: true})
	op.create("o", map[string]string{"hibernated": ""})
	op.Eventually("both run", func() bool { return cp.Runs(op.Namespace, "task")+cp.Runs(op.Namespace, "schema") == 2 })
	op.setSpec("o", "hibernated", "true")
	op.await("o", "the hibernation waits")
	cp.ScriptImage(op.Namespace, "slow:1", deploytest.Behavior{})
	op.await("o", "Hibernated: ")
	op.stop()
	op.DeleteJobs()
	op.start(cp.Config())
	op.setSpec("o", "hibernated", "")
	op.ready("o")
	assert.Empty(t, op.Jobs())
}

func TestAnOwnerHibernatesThatRunsTheServerOfItsTarget(t *testing.T) {
	elsewhere := cp.Namespace(t)
	op := startOperator(t, hibernating(func(g *component.Graph, s *kube.Scope, _ *owner) {
		shoot := s.In("shoot", kube.Target{KubeconfigSecret: "shoot", Namespace: elsewhere})
		g.Add("agent", objectsOf(shoot, kube.Policy{}, autoscaled("agent", "agent:1")), g.Add("server", objectsOf(s, kube.Policy{}, autoscaled("server", "server:1"))))
	}))
	kubeconfig := func() {
		op.Create(deploytest.KubeconfigSecret(t, cp.Config(), op.Namespace, "shoot"))
	}
	op.create("o", map[string]string{"hibernated": "true"})
	op.await("o", "Hibernated: ")
	kubeconfig()
	op.setSpec("o", "hibernated", "")
	op.ready("o")
	op.hibernate("o")
	agent := &appsv1.Deployment{}
	require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Namespace: elsewhere, Name: "agent"}, agent))
	assert.Zero(t, *agent.Spec.Replicas)

	op.stop()
	op.Delete("shoot", &corev1.Secret{})
	op.scale("server", 1)
	op.start(cp.Config())
	op.setSpec("o", "unrelated", "change")
	op.await("o", "Hibernated: ")
	assert.Zero(t, op.replicasOf("server"))

	kubeconfig()
	op.setSpec("o", "hibernated", "")
	op.ready("o")
	op.Delete("shoot", &corev1.Secret{})
	op.await("o", "waits for its kubeconfig")
	op.setSpec("o", "hibernated", "true")
	op.await("o", "Hibernating: agent: ")
}

func TestAStepperHibernatesAndKeepsTheAnnotations(t *testing.T) {
	op := &operator{Env: fixture.New(t, cp), t: t}
	mgr, cluster := op.newManager(cp.Config())
	stepper, err := reconciler.NewStepper(mgr, cluster, reconciler.StepperOptions[*owner]{For: &owner{}, Restarts: byApproval})
	require.NoError(t, err)
	op.run(mgr)
	op.create("o", map[string]string{"replicas": "2"})
	current := func() *owner { return fixture.Get(op.Env, "o", &owner{}) }
	step := func() (component.Report, error) {
		return stepper.Step(t.Context(), current(), func(ctx context.Context, s *kube.Scope) (component.Report, error) {
			return graphOf(s, current()).Step(ctx)
		})
	}
	finish := func(step func() (component.Report, error)) {
		op.Eventually("the step is done", func() bool { report, _ := step(); return report.Done })
	}
	finish(step)

	op.annotate("o", reconciler.RestartNowAnnotation, "true")
	finish(func() (component.Report, error) {
		return stepper.Hibernate(t.Context(), current(), func(_ context.Context, s *kube.Scope) *component.Graph { return graphOf(s, current()) })
	})
	op.awaitState(reconciler.StateHibernated)
	assert.Zero(t, op.replicasOf("web"))
	assert.Contains(t, current().Annotations, reconciler.RestartNowAnnotation)

	finish(step)
	assert.EqualValues(t, 2, op.replicasOf("web"))
}
