package webhook_test

import (
	"context"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, deploytest.Options{})) }

func TestEveryKindIsPatchedOnceBehindAPIServer(t *testing.T) {
	ctx, namespace := t.Context(), cp.Namespace(t)
	var calls, patches atomic.Int32
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(ctx context.Context, r admission.Request) admission.Response {
		response := webhook.Handler{Ensurer: backup}.Handle(ctx, r)
		calls.Add(1)
		if len(response.Patches) > 0 {
			patches.Add(1)
		}
		return response
	})})
	defer server.Close()
	configuration, err := webhook.Configuration(webhook.Values{
		Name:               "backup.example.com",
		Kinds:              []string{"Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob"},
		ReinvocationPolicy: registrationv1.IfNeededReinvocationPolicy,
		ObjectSelector:     &metav1.LabelSelector{MatchLabels: map[string]string{"backup": "on"}},
		ClientConfig: registrationv1.WebhookClientConfig{
			URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		},
	})
	require.NoError(t, err)
	assert.Equal(t, registrationv1.IfNeededReinvocationPolicy, *configuration.Webhooks[0].ReinvocationPolicy)
	// The server calls a webhook again only if a later one has changed the object, so a twin makes the second call.
	twin := configuration.Webhooks[0]
	twin.Name = "twin.example.com"
	configuration.Webhooks = append(configuration.Webhooks, twin)
	require.NoError(t, cp.Client().Create(ctx, configuration))
	defer func() { assert.NoError(t, cp.Client().Delete(ctx, configuration)) }()

	metadata := metav1.ObjectMeta{Namespace: namespace, Name: "shop", Labels: map[string]string{"backup": "on"}}
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{"app": "shop"}}
	template := func(restart corev1.RestartPolicy) corev1.PodTemplateSpec {
		return corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "shop"}},
			Spec:       corev1.PodSpec{RestartPolicy: restart, Containers: []corev1.Container{{Name: "app", Image: "app:1"}}},
		}
	}
	pod := &corev1.Pod{ObjectMeta: *metadata.DeepCopy(), Spec: template("").Spec}
	deployment := &appsv1.Deployment{ObjectMeta: *metadata.DeepCopy(), Spec: appsv1.DeploymentSpec{Selector: selector, Template: template("")}}
	statefulSet := &appsv1.StatefulSet{ObjectMeta: *metadata.DeepCopy(), Spec: appsv1.StatefulSetSpec{Selector: selector, Template: template("")}}
	daemonSet := &appsv1.DaemonSet{ObjectMeta: *metadata.DeepCopy(), Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template("")}}
	replicaSet := &appsv1.ReplicaSet{ObjectMeta: *metadata.DeepCopy(), Spec: appsv1.ReplicaSetSpec{Selector: selector, Template: template("")}}
	job := &batchv1.Job{ObjectMeta: *metadata.DeepCopy(), Spec: batchv1.JobSpec{Template: template(corev1.RestartPolicyNever)}}
	cronJob := &batchv1.CronJob{ObjectMeta: *metadata.DeepCopy(), Spec: batchv1.CronJobSpec{
		Schedule: "@daily", JobTemplate: batchv1.JobTemplateSpec{Spec: *job.Spec.DeepCopy()},
	}}
	require.Eventually(t, func() bool {
		return cp.Client().Create(ctx, pod.DeepCopy(), client.DryRunAll) == nil && calls.Load() > 0
	}, 30*time.Second, 10*time.Millisecond, "the server takes a moment to see the configuration")

	for object, spec := range map[client.Object]*corev1.PodSpec{
		pod: &pod.Spec, deployment: &deployment.Spec.Template.Spec, statefulSet: &statefulSet.Spec.Template.Spec,
		daemonSet: &daemonSet.Spec.Template.Spec, replicaSet: &replicaSet.Spec.Template.Spec,
		job: &job.Spec.Template.Spec, cronJob: &cronJob.Spec.JobTemplate.Spec.Template.Spec,
	} {
		calls.Store(0)
		patches.Store(0)
		require.NoError(t, cp.Client().Create(ctx, object))
		assert.Len(t, spec.Containers, 2, "%T", object)
		assert.EqualValues(t, 2, calls.Load(), "%T", object)

		patch := client.MergeFrom(object.DeepCopyObject().(client.Object))
		object.GetLabels()["touched"] = "yes"
		require.NoError(t, cp.Client().Patch(ctx, object, patch))
		assert.EqualValues(t, 1, patches.Load(), "%T", object)
	}
}

func TestConfigurationSparesItsOwnNamespaceByDefault(t *testing.T) {
	configuration, err := webhook.Configuration(webhook.Values{
		Name: "backup.example.com", Kinds: []string{"Pod"},
		ClientConfig: registrationv1.WebhookClientConfig{Service: &registrationv1.ServiceReference{Namespace: "operator", Name: "hook"}},
	})
	require.NoError(t, err)
	assert.Equal(t, "kubernetes.io/metadata.name notin (kube-system,operator)", metav1.FormatLabelSelector(configuration.Webhooks[0].NamespaceSelector))
}

func TestConfigurationRefusesBadValues(t *testing.T) {
	for field, spoil := range map[string]func(*webhook.Values){
		"Name":               func(v *webhook.Values) { v.Name = "backup" },
		"Kinds":              func(v *webhook.Values) { v.Kinds = nil },
		`"pods"`:             func(v *webhook.Values) { v.Kinds = []string{"pods"} },
		"ClientConfig":       func(v *webhook.Values) { v.ClientConfig.URL = nil },
		"ReinvocationPolicy": func(v *webhook.Values) { v.ReinvocationPolicy = "Always" },
		"FailurePolicy":      func(v *webhook.Values) { v.FailurePolicy = "Retry" },
	} {
		values := webhook.Values{Name: "backup.example.com", Kinds: []string{"Pod"}, ClientConfig: registrationv1.WebhookClientConfig{URL: new("https://localhost")}}
		spoil(&values)
		_, err := webhook.Configuration(values)
		assert.ErrorContains(t, err, field)
	}
}
