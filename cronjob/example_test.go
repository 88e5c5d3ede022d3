package cronjob_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/kube"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")
	pod := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "example.com/backup:1"}}}}

	nightly := cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "0 2 * * *", TimeZone: "Europe/Berlin", Pod: pod})
	fmt.Println(nightly.Deploy(ctx))
	fmt.Println(nightly.RunNow("before-upgrade").Deploy(ctx))
	// Output:
	// <nil>
	// <nil>
}
