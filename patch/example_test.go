package patch_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube" //nolint:depguard // A patch is shown on a component.
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources" //nolint:depguard // A patch is shown on a component.
)

func Example() {
	ctx, c := context.Background(), clientfake.NewFakeClient()
	cluster, _ := kube.FromClient(c, kube.Options{Name: "example"})

	// In an operator, the patches come from the owner's spec.
	overrides := []patch.Patch{{Target: patch.Target{Kind: "ConfigMap"}, Patch: "data: {mode: incremental}"}}
	err := resources.New(cluster.Scope("default", "shop"), resources.Values{
		Name:    "settings",
		YAML:    []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: full, keep: weekly}}"),
		Patches: overrides,
	}).Deploy(ctx)

	var settings corev1.ConfigMap
	_ = c.Get(ctx, client.ObjectKey{Namespace: "default", Name: "settings"}, &settings)
	fmt.Println(settings.Data, err)
	// Output: map[keep:weekly mode:incremental] <nil>
}
