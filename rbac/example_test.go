package rbac_test

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	access := rbac.New(s, rbac.Values{
		Name:  s.Name("backup"),
		Rules: []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}}},
	})
	fmt.Println(access.Deploy(ctx), access.AccountName())
	// Output: <nil> shop-backup
}
