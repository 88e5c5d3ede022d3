package conformance

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/fields"
)

const (
	mirror             = "mirror.example.com/"
	admittedAnnotation = "example.com/admitted"
)

// rewriter is a mutating webhook of the usual sort. It annotates every object, points images to a mirror, and
// may end the values of the operator's ConfigMaps with a newline. A second call changes nothing more.
type rewriter struct {
	rewritesData atomic.Bool
}

func (r *rewriter) Handle(_ context.Context, req admission.Request) admission.Response {
	o := object{Unstructured: &unstructured.Unstructured{}}
	if err := o.UnmarshalJSON(req.Object.Raw); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if o.isRecord() {
		return admission.Allowed("")
	}
	_ = unstructured.SetNestedField(o.Object, "true", "metadata", "annotations", admittedAnnotation) // The server has decoded the metadata.
	mirrorImages(o.Object)
	if o.GetKind() == "ConfigMap" && o.GetLabels()["deploykit.io/operator"] != "" && r.rewritesData.Load() {
		data, _ := o.Object["data"].(fields.Map)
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

func mirrorImages(content fields.Map) {
	for name, child := range content {
		switch child := child.(type) {
		case fields.Map:
			mirrorImages(child)
		case []any:
			for _, item := range child {
				container, _ := item.(fields.Map)
				if image, _ := container["image"].(string); image != "" && (name == "containers" || name == "initContainers") {
					container["image"] = mirror + strings.TrimPrefix(image, mirror)
				}
			}
		}
	}
}

// admitThrough puts the webhook in front of the source's namespace, until remove is called.
func (l *lab) admitThrough(r *rewriter) (remove func()) {
	server := httptest.NewTLSServer(&admission.Webhook{Handler: r})
	l.t.Cleanup(server.Close)
	configuration := &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "conformance-" + l.source.Namespace},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "conformance.deploykit.io", AdmissionReviewVersions: []string{"v1"},
			SideEffects: new(registrationv1.SideEffectClassNone), TimeoutSeconds: new(int32(30)),
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: l.source.Namespace}},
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
	l.check(l.cp.Client().Create(l.ctx, configuration))
	l.awaitWebhook(true)
	return func() {
		l.check(l.cp.Client().Delete(l.ctx, configuration))
		l.awaitWebhook(false)
	}
}

// awaitWebhook probes with dry runs, since nothing else shows when the server has read a webhook's configuration.
func (l *lab) awaitWebhook(called bool) {
	l.check(wait.PollUntilContextTimeout(l.ctx, settleInterval, time.Minute, true, func(ctx context.Context) (bool, error) {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.source.Namespace, GenerateName: "probe-"}}
		err := l.cp.Client().Create(ctx, probe, client.DryRunAll)
		return metav1.HasAnnotation(probe.ObjectMeta, admittedAnnotation) == called, err
	}))
}
