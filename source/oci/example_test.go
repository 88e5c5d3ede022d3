package oci_test

import (
	"fmt"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/source/oci"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s := cluster.Scope("default", "shop")

	source := oci.New(s, oci.Values{
		Reference:   "oci://registry.example.com/team/addon:1.4.0",
		PullSecrets: []string{"registry"},
		CASecret:    "registry-ca",
	})
	addon := resources.New(s, resources.Values{Name: "addon", Source: source})

	fmt.Println(addon.Name(), source)
	// Output: resources/addon oci://registry.example.com/team/addon:1.4.0
}
