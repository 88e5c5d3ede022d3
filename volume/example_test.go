package volume_test

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/volume"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	data := volume.New(s, volume.Values{Name: s.Name("data"), Size: resource.MustParse("5Gi")})
	fmt.Println(data.Deploy(ctx))
	plan, _ := data.PlanDestroy(ctx)
	fmt.Print(plan)
	// Output:
	// <nil>
	// no changes
}
