package secret_test

import (
	"context"
	"fmt"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	login := secret.New(s, secret.Values{Name: s.Name("login"), Generate: []secret.Generator{secret.Password{Length: 24}, secret.KeyPair{}}})
	fmt.Println(login.Deploy(ctx))
	password, _ := login.Value(ctx, "password")
	fmt.Println(len(password))
	// Output:
	// <nil>
	// 24
}
