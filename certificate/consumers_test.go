package certificate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

var restarting = kube.Policy{RestartOnConfigChange: true}

func tlsVolume() corev1.Volume {
	return corev1.Volume{Name: "tls", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "tls"}}}
}

func podWithTLS() corev1.PodTemplateSpec {
	pod := fixture.Pod("app:1")
	pod.Spec.Volumes = []corev1.Volume{tlsVolume()}
	return pod
}

// otherScope is another owner's, which reconciles only when a test says so.
func (s *site) otherScope() *kube.Scope { return s.Cluster.Scope(s.Namespace, "other") }

func (s *site) proxy(scope *kube.Scope, policy kube.Policy) component.DeployWaiter {
	return sidecar.New(scope, sidecar.Values{
		Target: sidecar.Workload{Kind: "Deployment", Name: "shop"}, Policy: policy, Ensurer: sidecar.Additions{Volumes: []corev1.Volume{tlsVolume()}},
	})
}

func (s *site) customWorkload(name string) *unstructured.Unstructured {
	template, err := runtime.DefaultUnstructuredConverter.ToUnstructured(new(podWithTLS()))
	require.NoError(s.t, err)
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "test.example.com/v1", "kind": "Owner", "metadata": map[string]any{"name": name}, "spec": map[string]any{"template": template},
	}}
}

func (s *site) startRotation() {
	s.t.Helper()
	s.ca.RotationKey += "next"
	s.nextPhase()
}

// requireIdleWait requires that a new process finds what the rotation waits for, and then neither polls nor sends a request.
func (s *site) requireIdleWait(what string) {
	s.t.Helper()
	s.requireHeldBy(what)
	s.Tap.Reset()
	report := s.step()
	require.Contains(s.t, report.Message, what)
	require.Empty(s.t, s.Tap.Requests())
	require.Greater(s.t, report.RetryAfter, time.Minute)
}

// requireMovesOn calls move, and then steps whenever the owner is enqueued, until the CA has ended the phase or started its timer.
func (s *site) requireMovesOn(move func()) {
	s.t.Helper()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	defer queue.ShutDown()
	require.NoError(s.t, s.Cluster.Source(nil).Start(s.t.Context(), queue))
	before := fixture.Get(s.Env, "ca", &corev1.Secret{}).ResourceVersion
	move()
	s.EventuallyWithT(func(t *assert.CollectT) {
		for queue.Len() > 0 {
			request, _ := queue.Get()
			if queue.Done(request); request.Name == "owner" {
				_, err := s.graph(s.Scope()).Step(s.t.Context())
				require.NoError(t, err)
			}
		}
		assert.NotEqual(t, before, fixture.Get(s.Env, "ca", &corev1.Secret{}).ResourceVersion)
	})
}

func TestARotationWaitsForAConsumerOfAnotherScope(t *testing.T) {
	t.Parallel()
	for awaited, build := range map[string]func(*site) component.DeployWaiter{
		"Deployment shop": func(s *site) component.DeployWaiter { return s.proxy(s.otherScope(), restarting) },
		"Owner fleet": func(s *site) component.DeployWaiter {
			return resources.New(s.otherScope(), resources.Values{Name: "fleet", Objects: []client.Object{s.customWorkload("fleet")}, Policy: kube.Policy{RestartOnConfigChange: true, SkipWait: true}})
		},
	} {
		t.Run(awaited, func(t *testing.T) {
			s := newSite(t)
			s.Create(fixture.Deployment("", "shop"))
			s.step()
			s.Deploy(build(s))
			s.startRotation()
			s.pass(time.Hour)
			s.requireIdleWait(awaited + ": the workload has not been restarted")
			s.requireMovesOn(func() { s.Deploy(build(s)) })
		})
	}
}

func TestARotationWaitsForACertificateOfAnotherScope(t *testing.T) {
	s := newSite(t)
	deploy := func() {
		ca := certificate.NewCA(s.Scope(), s.ca)
		s.Deploy(certificate.New(s.otherScope(), certificate.Values{Name: "client", CA: ca}))
	}
	s.step()
	deploy()
	s.startRotation()
	s.requireIdleWait("the Secret client")
	s.requireMovesOn(deploy)
}

func TestASidecarThatNoLongerRestartsCountsAsReloading(t *testing.T) {
	s := newSite(t)
	s.Create(fixture.Deployment("", "shop"))
	for _, s.leaf.CommonName = range []string{"one", "two"} {
		s.step()
		s.Deploy(s.proxy(s.otherScope(), restarting))
	}
	require.NotEmpty(t, fixture.Get(s.Env, "shop", &appsv1.Deployment{}).Spec.Template.Annotations)
	s.Deploy(s.proxy(s.otherScope(), kube.Policy{}))
	s.startRotation()
	s.requireIdleWait("reload by themselves")
	s.pass(5 * time.Minute)
	s.nextPhase()
}

func TestARotationGivesTimeToConsumersThatNobodyRestarts(t *testing.T) {
	t.Parallel()
	cronJob := &batchv1.CronJob{ObjectMeta: fixture.Meta("", "backup"), Spec: batchv1.CronJobSpec{Schedule: "@daily"}}
	cronJob.Spec.JobTemplate.Spec.Template = podWithTLS()
	cronJob.Spec.JobTemplate.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	deployment := fixture.Deployment("", "shop")
	deployment.Spec.Template.Spec.Volumes = append(deployment.Spec.Template.Spec.Volumes, tlsVolume())
	for _, consumer := range []client.Object{cronJob, deployment, &corev1.Pod{ObjectMeta: fixture.Meta("", "bare"), Spec: podWithTLS().Spec}} {
		t.Run(fmt.Sprintf("%T", consumer), func(t *testing.T) {
			s := newSite(t)
			s.step()
			s.Create(consumer)
			s.startRotation()
			s.requireIdleWait("reload by themselves")
			s.pass(5 * time.Minute)
			s.nextPhase()
		})
	}
}

func TestARotationWaitsForThePodOfAnAbsentWorkload(t *testing.T) {
	s := newSite(t)
	s.addConsumer(restarting)
	s.Deploy(s.graph(s.Scope()))
	template := fixture.Get(s.Env, "app", &appsv1.Deployment{}).Spec.Template
	template.Name, template.Labels = "app-0", nil
	s.Create(&corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec})
	s.Delete("app", &appsv1.Deployment{})
	s.more = nil

	s.startRotation()
	s.requireIdleWait("Pod app-0")
	s.requireMovesOn(func() { s.Delete("app-0", &corev1.Pod{}) })
}

func TestARotationWaitsWhileAnotherScopeCreatesAWorkloadAgain(t *testing.T) {
	s := newSite(t)
	s.step()
	app := fixture.Deployment("", "app")
	app.Spec.Template.Spec.Volumes = append(app.Spec.Template.Spec.Volumes, tlsVolume())
	declare := func() *kube.Component {
		return s.otherScope().Declare(kube.Definition{Name: "app", Objects: restarting.For(app)})
	}
	s.Deploy(declare())
	s.startRotation()

	fixture.Edit(s.Env, "app", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Finalizers = []string{"example.com/hold"} })
	s.Restart()
	_, isPending := component.AsPending(declare().Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
		return h.Recreate(ctx, app, func(*unstructured.Unstructured) {})
	}))
	require.True(t, isPending)
	s.Eventually("the workload is absent", func() bool {
		_ = cp.Client().Patch(t.Context(), &appsv1.Deployment{ObjectMeta: fixture.Meta(s.Namespace, "app")}, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`)))
		return !s.Exists("app", &appsv1.Deployment{})
	})
	s.requireIdleWait("is being created again")
	s.requireMovesOn(func() { s.Deploy(declare()) })
}

func TestARotationWaitsWhileAConsumersCertificateIsAbsent(t *testing.T) {
	s := newSite(t)
	s.addConsumer(restarting)
	s.Deploy(s.graph(s.Scope()))
	s.ca.RotationKey = "next"
	s.Deploy(certificate.NewCA(s.Scope(), s.ca))
	s.Delete("tls", &corev1.Secret{})
	s.Restart()
	assert.Contains(t, s.step().Nodes[0].Message, "Secret tls is absent")
}

func TestAForgedRecordLeadsARotationToNobodyElsesObject(t *testing.T) {
	s := newSite(t)
	s.step()
	s.Deploy(resources.New(s.otherScope(), resources.Values{Name: "config", Objects: []client.Object{fixture.ConfigMap("config")}}))
	private := s.customWorkload("private") // A rotation that saw it would wait for it, and name it.
	private.SetAnnotations(map[string]string{"deploykit.io/config": "Secret/tls=older"})
	s.Create(private)
	records := slices.DeleteFunc(s.Records(), func(r corev1.ConfigMap) bool { return !strings.HasPrefix(r.Name, "deploykit-other-") })
	require.Len(t, records, 1)
	fixture.Edit(s.Env, records[0].Name, &corev1.ConfigMap{}, func(forged *corev1.ConfigMap) {
		forged.Data["record.json"] = `{"version":1,"components":[{"name":"x","objects":[{"group":"test.example.com","version":"v1","kind":"Owner",` +
			`"namespace":"` + s.Namespace + `","name":"private","removal":"withdraw"}]}]}`
	})
	s.startRotation()
	s.Restart()
	s.nextPhase()
}

func TestTheRotationsOfALargeNamespaceShareAListThatMissesNoConsumer(t *testing.T) {
	s := newSite(t)
	for i := range 40 {
		s.Create(&corev1.Pod{ObjectMeta: fixture.Meta("", fmt.Sprint("bystander-", i)), Spec: fixture.Pod("app:1").Spec})
	}
	step := func(owner, key string) string {
		g := component.NewGraph()
		g.Add("ca", certificate.NewCA(s.Cluster.Scope(s.Namespace, owner), certificate.CAValues{Name: owner, RotationKey: key}))
		report, err := g.Step(t.Context())
		require.NoError(t, err)
		return report.Nodes[0].Message
	}
	owners := []string{"first", "used", "unused", "last"}
	for _, owner := range owners {
		step(owner, "")
		step(owner, "next")
	}
	step("first", "next")
	// The first owner's list has not shown this consumer.
	pod := podWithTLS()
	pod.Spec.Volumes[0].Secret.SecretName = "used"
	s.Create(&corev1.Pod{ObjectMeta: fixture.Meta("", "client"), Spec: pod.Spec})

	// An owner lists for itself once it has waited long enough, so a slow run takes more lists.
	messages := map[string]string{}
	for _, owner := range owners[1:] {
		messages[owner] = step(owner, "next")
	}
	for _, owner := range owners[1:] {
		s.Eventually("a list has come", func() bool {
			if strings.Contains(messages[owner], "the next list") {
				messages[owner] = step(owner, "next")
			}
			return !strings.Contains(messages[owner], "the next list")
		})
	}
	assert.Contains(t, messages["used"], "reload by themselves")
	assert.Contains(t, messages["unused"], "get certificates from the new one")
	assert.Contains(t, messages["last"], "get certificates from the new one")
}
