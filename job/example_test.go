package job_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")
	pod := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "example.com/backup:1"}}}}

	pod.Spec.Containers[0].Args = []string{"migrate", "--to={{ .Version }}"}
	upgrade := job.New(s, job.Values{Name: s.Name("upgrade"), RunKey: "2.0", Pod: pod, Data: map[string]any{"Version": "2.0"}})
	fmt.Println(upgrade.Deploy(ctx))
	outcome, _ := upgrade.Outcome(ctx)
	fmt.Println(outcome.Phase)
	// Output:
	// <nil>
	// Running
}
