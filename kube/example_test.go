package kube_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
)

func ExampleScope_Declare() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: s.Name("settings")}, Data: map[string]string{"mode": "full"}}
	c := s.Declare(kube.Definition{Name: "example/settings", Objects: kube.Policy{}.For(settings)})

	plan, _ := c.Plan(ctx)
	fmt.Print(plan)
	fmt.Println(c.Deploy(ctx), c.Wait(ctx))
	// Output:
	// example/settings: ConfigMap default/shop-settings created
	//   + data.mode: "full"
	// <nil> <nil>
}
