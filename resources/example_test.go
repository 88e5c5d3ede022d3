package resources_test

import (
	"context"
	"fmt"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	settings := resources.New(s, resources.Values{
		Name: "settings",
		YAML: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: full}}"),
	})
	fmt.Println(settings.Deploy(ctx), settings.Wait(ctx))
	// Output: <nil> <nil>
}
