package health_test

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/health"
)

func ExampleCheck() {
	status := health.Check(&appsv1.Deployment{
		Spec:   appsv1.DeploymentSpec{Replicas: new(int32(3))},
		Status: appsv1.DeploymentStatus{Replicas: 3, UpdatedReplicas: 3, AvailableReplicas: 2},
	})
	fmt.Printf("%s (%s: %s)\n", status.State, status.Reason, status.Message)
	// Output: Progressing (PodsNotReady: 2 of 3 pods are available)
}

func ExampleChecks() {
	checks := health.Checks{
		{Group: "example.com", Kind: "Database"}: func(obj *unstructured.Unstructured) health.Status {
			if phase, _, _ := unstructured.NestedString(obj.Object, "status", "phase"); phase != "Online" {
				return health.Status{State: health.Progressing, Reason: "Offline", Message: "the phase is " + phase}
			}
			return health.Status{State: health.Healthy}
		},
	}
	fmt.Println(checks.Check(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Database", "status": map[string]any{"phase": "Recovering"},
	}}))
	// Output: {Progressing Offline the phase is Recovering}
}
