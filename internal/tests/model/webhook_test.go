package model_test

import (
	"context"
	"encoding/pem"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// rewrite changes the operator's images and the values of its ConfigMaps in an object's JSON.
var rewrite = strings.NewReplacer(`"image":"backup:`, `"image":"rewritten-backup:`, `"k":"v`, `"k":"rewritten-v`)

// admitted returns what the server stores for an image or a value of the operator's.
func (w *world) admitted(text string) string {
	if w.has[withWebhook] {
		return "rewritten-" + text
	}
	return text
}

// startWebhook rewrites what is written to the namespaces, until the test ends.
func startWebhook(t *testing.T, namespaces []string) {
	t.Helper()
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
		return admission.PatchResponseFromRaw(req.Object.Raw, []byte(rewrite.Replace(string(req.Object.Raw))))
	})})
	t.Cleanup(server.Close)
	require.NoError(t, cp.Client().Create(t.Context(), &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: fixture.Meta("", namespaces[0]),
		Webhooks: []registrationv1.MutatingWebhook{{
			Name: "rewrite.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(registrationv1.SideEffectClassNone),
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
				{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: namespaces},
			}},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule: registrationv1.Rule{
					APIGroups: []string{"*"}, APIVersions: []string{"v1"}, Resources: []string{"configmaps", "deployments", "cronjobs", "jobs"},
				},
			}},
			ClientConfig: registrationv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
		}},
	}))
	require.Eventually(t, func() bool {
		probe := fixture.ConfigMap("probe", "k", value(0))
		probe.Namespace = namespaces[0]
		return cp.Client().Create(t.Context(), probe, client.DryRunAll) == nil && content(probe) != value(0)
	}, time.Minute, 5*time.Millisecond, "the server calls the webhook")
}
