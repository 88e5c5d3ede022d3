package reconciler_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/volume"
)

// carriedClaim has a lazy volume, which the spec can block or switch off, and an application that does not depend on it.
func carriedClaim(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	g := component.NewGraph()
	first := g.Add("first", component.Funcs{DeployFunc: func(context.Context) error {
		if o.Spec["data"] == "blocked" {
			return component.Pending("Blocked", "not yet")
		}
		return nil
	}})
	g.AddLazy("data", func(context.Context) (component.Deployer, error) {
		return component.When(o.Spec["data"] != "off", volume.New(s, volume.Values{Name: "data", Size: resource.MustParse("1Gi"), MigrateVia: fixture.Restic()})), nil
	}, first)
	if o.Spec["data"] != "off" {
		g.Add("web", resources.New(s, resources.Values{Name: "web", Objects: []client.Object{fixture.DeploymentOn("data", "web")}}))
	}
	return g, nil
}

func startCarrier(t *testing.T, e *fixture.Env) *operator {
	t.Helper()
	op := newOperator(t, e, options{Build: carriedClaim})
	op.start(cp.Config())
	return op
}

const shopState = "shop-owner-state"

// leave migrates the owner, and returns the data of its state.
func (op *operator) leave() map[string][]byte {
	op.annotate("shop", reconciler.OperationAnnotation, "migrate")
	op.await("shop", "Migrated: ")
	return fixture.Get(op.Env, shopState, &corev1.Secret{}).Data
}

func (op *operator) arrive(state map[string][]byte, data string) {
	op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", shopState), Data: state})
	op.create("shop", map[string]string{"data": data}, reconciler.OperationAnnotation, "restore")
}

func TestALastBackupWaitsForANodeThatIsBlockedOrOff(t *testing.T) {
	a, b, c := startCarrier(t, fixture.New(t, cp)), startCarrier(t, fixture.NewSerial(t, cp)), startCarrier(t, fixture.NewSerial(t, cp))
	a.create("shop", nil)
	a.ready("shop")
	b.arrive(a.leave(), "blocked")
	b.await("shop", "Deployment web waits for the files of claim data")

	cp.ScriptImage(c.Namespace, fixture.ResticImage, deploytest.Behavior{ExitCode: 1})
	c.arrive(b.leave(), "off")
	c.ready("shop")
	c.edit("shop", func(o *owner) { o.Spec = nil })
	c.await("shop", "Deployment web waits for the files of claim data")
	c.await("shop", "RestoreFailed")
	assert.Contains(t, c.Jobs()[0].Spec.Template.Spec.Containers[0].Env[0].Value, restic.DefaultPath(a.Namespace, "data"))
	assert.True(t, !c.Exists("web", &appsv1.Deployment{}) || *fixture.Get(c.Env, "web", &appsv1.Deployment{}).Spec.Replicas == 0)
}

func TestABackupIsRestoredOnlyOnce(t *testing.T) {
	a, b, c := startCarrier(t, fixture.New(t, cp)), startCarrier(t, fixture.NewSerial(t, cp)), startCarrier(t, fixture.NewSerial(t, cp))
	a.create("shop", nil)
	a.ready("shop")
	b.arrive(a.leave(), "off")
	b.ready("shop")
	b.edit("shop", func(o *owner) { o.Spec = nil })
	b.ready("shop")
	b.annotate("shop", reconciler.OperationAnnotation, "restore")
	b.Eventually("the restore is repeated", func() bool {
		return fixture.Get(b.Env, "shop", &owner{}).Annotations[reconciler.OperationAnnotation] == ""
	})

	b.edit("shop", func(o *owner) { o.Spec = map[string]string{"data": "off"} })
	b.ready("shop")
	b.Delete("data", &corev1.PersistentVolumeClaim{})
	cp.ScriptImage(c.Namespace, fixture.ResticImage, deploytest.Behavior{ExitCode: 1})
	c.arrive(b.leave(), "")
	c.ready("shop")
}

func TestAKeptClaimOfANodeThatIsOffIsNotLeftBehind(t *testing.T) {
	op := startCarrier(t, fixture.New(t, cp))
	op.create("shop", nil)
	op.ready("shop")
	op.leave()
	op.edit("shop", func(o *owner) {
		o.Spec, o.Annotations[reconciler.OperationAnnotation] = map[string]string{"data": "off"}, "restore"
	})
	op.ready("shop")
	op.annotate("shop", reconciler.OperationAnnotation, "migrate")
	op.await("shop", "cannot carry claim data while its component is switched off")
}

func TestTheWayBackDoesNotStartOnTheOldFiles(t *testing.T) {
	a, b := startCarrier(t, fixture.New(t, cp)), startCarrier(t, fixture.NewSerial(t, cp))
	a.create("shop", nil)
	a.ready("shop")
	b.arrive(a.leave(), "")
	b.ready("shop")
	state := b.leave()

	fixture.Edit(a.Env, shopState, &corev1.Secret{}, func(s *corev1.Secret) { s.Data = state })
	a.edit("shop", func(o *owner) { o.Spec = map[string]string{"data": "a step as the source"} })
	a.await("shop", "Migrated: ")
	a.annotate("shop", reconciler.OperationAnnotation, "restore")
	a.await("shop", "ClaimExists")

	backup := &batchv1.Job{ObjectMeta: fixture.Meta("", "nightly"), Spec: batchv1.JobSpec{Template: fixture.DeploymentOn("data", "nightly").Spec.Template}}
	backup.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	a.Create(backup)
	a.Eventually("the Job has ended", func() bool { return fixture.Get(a.Env, "nightly", backup).Status.Succeeded == 1 })
	a.Delete("data", &corev1.PersistentVolumeClaim{})
	a.await("shop", "has ended, but keeps claim data from being deleted")
	a.DeleteJobs()
	a.ready("shop")
}
