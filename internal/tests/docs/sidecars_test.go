package docs_test

import (
	"context"
	"fmt"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"
	ctrlwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

func Example_oneEnsurerThreeWays() {
	ctx, deployment, workload := context.Background(), fixture.Deployment("default", "shop"), sidecar.Workload{Kind: "Deployment", Name: "shop"}
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(deployment.DeepCopy()), kube.Options{Name: "backup-operator"})
	scope := cluster.Scope("default", "shop")

	ensurer := sidecar.Chain(
		sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1", SecurityContext: sidecar.Restricted()}}},
		sidecar.Mirror{Into: "backup", Paths: []string{"/data"}},
	)

	err := ensurer.Ensure(ctx, workload, &deployment.Spec.Template)             // in memory
	c := sidecar.New(scope, sidecar.Values{Target: workload, Ensurer: ensurer}) // as a component
	handler := webhook.Handler{Ensurer: ensurer}                                // at admission

	fmt.Println(err, c.Deploy(ctx))

	server := ctrlwebhook.NewServer(ctrlwebhook.Options{}) // In an operator: mgr.GetWebhookServer().
	server.Register("/backup", &admission.Webhook{Handler: handler})

	configuration, err := webhook.Configuration(webhook.Values{
		Name:  "backup.example.com",
		Kinds: []string{"Deployment", "StatefulSet"},
		ClientConfig: admissionregistrationv1.WebhookClientConfig{
			Service: &admissionregistrationv1.ServiceReference{Namespace: "backup-system", Name: "webhook", Path: new("/backup")},
		},
	})

	fmt.Println(configuration.Name, err)
	// Output:
	// <nil> <nil>
	// backup.example.com <nil>
}
