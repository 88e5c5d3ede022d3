package reconciler_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

type backupController struct {
	client  client.Client
	stepper *reconciler.Stepper[*Backup]
}

func setUpBackups(mgr manager.Manager, cluster *kube.Cluster, namespace string) error {
	stepper, err := reconciler.NewStepper(mgr, cluster, reconciler.StepperOptions[*Backup]{
		For: &Backup{},
		Restarts: reconciler.Restarts[*Backup]{
			NeedsApproval: func(*Backup) bool { return true },
			MaxConcurrent: 1, Namespace: namespace,
		},
	})
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).For(&Backup{}).WatchesRawSource(stepper.Source()).
		Complete(&backupController{client: mgr.GetClient(), stepper: stepper})
}

func (c *backupController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	backup := &Backup{}
	if err := c.client.Get(ctx, request.NamespacedName, backup); apierrors.IsNotFound(err) {
		return reconcile.Result{}, c.stepper.Forget(ctx, request.NamespacedName)
	} else if err != nil {
		return reconcile.Result{}, err
	}
	report, err := c.stepper.Step(ctx, backup, func(ctx context.Context, scope *kube.Scope) (component.Report, error) {
		return graphOf(scope, backup).Step(ctx)
	})
	return reconciler.Requeue(ctx, report, err)
}

func graphOf(scope *kube.Scope, backup *Backup) *component.Graph {
	g := component.NewGraph()
	g.Add("web", web(scope, "web", backup.Spec))
	return g
}

func TestAControllerOfOnesOwnHoldsRestartsAndRecordsEvents(t *testing.T) {
	op := &operator{Env: fixture.New(t, cp), t: t}
	mgr, cluster := op.newManager(cp.Config())
	require.NoError(t, setUpBackups(mgr, cluster, op.Namespace))
	assert.ErrorContains(t, reconciler.Setup(mgr, cluster, named("second")), "its own scope name")
	op.run(mgr)
	op.create("o", map[string]string{"image": "web:1"})
	op.Eventually("it is deployed", func() bool { return op.Exists("web", &appsv1.Deployment{}) })

	op.edit("o", func(o *owner) { o.Spec["image"] = "web:2" })
	held := op.awaitState(reconciler.StateRestartHeld)
	assert.Equal(t, "web:1", op.template().Spec.Containers[0].Image)
	op.annotate("o", reconciler.ApproveAnnotation, held.HeldRestarts[0].ID)
	op.Eventually("the approval is removed", func() bool { return len(fixture.Get(op.Env, "o", &owner{}).Annotations) == 0 })
	assert.Equal(t, "web:2", op.template().Spec.Containers[0].Image)
	assert.Equal(t, "{}", fixture.Get(op.Env, "deploykit-turns-"+fixture.Operator+"-owner", fixture.ConfigMap("")).Data["turns.json"], "the turn was taken, and has ended")

	fixture.EditAs(op.Env, "kubectl-scale", "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(2)) })
	op.awaitEvent("Normal Repaired", "kubectl-scale")
}

func TestAStepperDescribesAnOwnerThatIsNotReady(t *testing.T) {
	op := &operator{Env: fixture.New(t, cp), t: t}
	mgr, cluster := op.newManager(cp.Config())
	require.NoError(t, setUpBackups(mgr, cluster, op.Namespace))
	op.run(mgr)
	cp.Script(op.Namespace, "web", deploytest.Behavior{Waiting: "ContainerCreating"})
	op.create("o", map[string]string{"image": "web:1"})
	op.awaitState(reconciler.StateProgressing)
}
