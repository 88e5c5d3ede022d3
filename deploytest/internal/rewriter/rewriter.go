// Package rewriter has a mutating webhook of the usual sort.
package rewriter

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
)

const (
	// Mirror is put before each image.
	Mirror = "mirror.example.com/"
	// Annotation is set on each object.
	Annotation = "example.com/admitted"

	probeInterval = 10 * time.Millisecond
)

// Webhook annotates every object, and points images to a mirror. A second call changes nothing more.
type Webhook struct {
	// RewritesData also ends the values of the operator's ConfigMaps with a newline.
	RewritesData atomic.Bool
}

// Handle implements admission.Handler.
func (r *Webhook) Handle(_ context.Context, req admission.Request) admission.Response {
	o := &unstructured.Unstructured{}
	if err := o.UnmarshalJSON(req.Object.Raw); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if objects.IsRecord(o) {
		return admission.Allowed("")
	}
	_ = unstructured.SetNestedField(o.Object, "true", "metadata", "annotations", Annotation) // The server has decoded the metadata.
	mirrorImages(o.Object)
	if o.GetKind() == "ConfigMap" && o.GetLabels()["deploykit.io/operator"] != "" && r.RewritesData.Load() {
		data, _ := o.Object["data"].(objects.Map)
		for key, content := range data {
			text, _ := content.(string)
			data[key] = strings.TrimSuffix(text, "\n") + "\n"
		}
	}
	rewritten, err := json.Marshal(o.Object)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(req.Object.Raw, rewritten)
}

func mirrorImages(content objects.Map) {
	for name, child := range content {
		switch child := child.(type) {
		case objects.Map:
			mirrorImages(child)
		case []any:
			for _, item := range child {
				container, _ := item.(objects.Map)
				if image, _ := container["image"].(string); image != "" && (name == "containers" || name == "initContainers") {
					container["image"] = Mirror + strings.TrimPrefix(image, Mirror)
				}
			}
		}
	}
}

// Install puts the webhook in front of a namespace, until remove is called.
func (r *Webhook) Install(t testing.TB, c client.Client, namespace string) (remove func()) {
	t.Helper()
	server := httptest.NewTLSServer(&admission.Webhook{Handler: r})
	t.Cleanup(server.Close)
	configuration := &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "rewriter-" + namespace},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "rewriter.deploykit.io", AdmissionReviewVersions: []string{"v1"},
			SideEffects: new(registrationv1.SideEffectClassNone), TimeoutSeconds: new(int32(30)),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: namespace}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule: registrationv1.Rule{
					APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}, Scope: new(registrationv1.NamespacedScope),
				},
			}},
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
		}},
	}
	ctx := context.WithoutCancel(t.Context())
	if err := cmp.Or(c.Create(ctx, configuration), await(ctx, c, namespace, true)); err != nil {
		t.Fatalf("install the webhook: %v", err)
	}
	return func() {
		if err := cmp.Or(c.Delete(ctx, configuration), await(ctx, c, namespace, false)); err != nil {
			t.Fatalf("remove the webhook: %v", err)
		}
	}
}

// await probes with dry runs, since nothing else shows when the server has read a webhook's configuration.
func await(ctx context.Context, c client.Client, namespace string, called bool) error {
	return wait.PollUntilContextTimeout(ctx, probeInterval, time.Minute, true, func(ctx context.Context) (bool, error) {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "probe-"}}
		err := c.Create(ctx, probe, client.DryRunAll)
		return metav1.HasAnnotation(probe.ObjectMeta, Annotation) == called, err
	})
}
