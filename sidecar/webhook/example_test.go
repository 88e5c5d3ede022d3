package webhook_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

func Example() {
	handler := webhook.Handler{
		Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}},
		Match:   func(_ sidecar.Workload, object metav1.Object) bool { return object.GetLabels()["backup"] == "on" },
	}
	// To serve it: mgr.GetWebhookServer().Register("/backup", &admission.Webhook{Handler: handler})

	var request admission.Request
	request.Operation, request.Kind.Kind = "CREATE", "Pod"
	request.Object.Raw = []byte(`{"metadata":{"labels":{"backup":"on"}},"spec":{"containers":[{"name":"app"}]}}`)
	for _, patch := range handler.Handle(context.Background(), request).Patches {
		fmt.Println(patch.Operation, patch.Path)
	}
	// Output: add /spec/containers/1
}
