package helm_test

import (
	"context"
	"fmt"
	"os"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/kube"
)

func Example() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s := cluster.Scope("default", "shop")

	shop := helm.New(s, helm.Values{Name: "shop", Chart: os.DirFS("testdata/shop"), Values: map[string]any{"hooks": false}})
	fmt.Println(shop.Deploy(context.Background()))
	// Output: <nil>
}
