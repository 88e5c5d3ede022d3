package secret_test

import (
	"context"
	"fmt"
	"time"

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

// acl stands for a client of Valkey, where a user can have several passwords.
type acl struct{}

func (acl) SetUser(_ context.Context, user string, rules ...string) error {
	fmt.Println(user, "has", len(rules)-1, "password(s)")
	return nil
}

func ExampleRotation() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, valkey := context.Background(), acl{}

	// Each round is a reconcile. The request is from the owner's spec.
	for _, request := range []string{"", "after-the-audit", "after-the-audit"} {
		s := cluster.Scope("default", "shop")
		login := secret.New(s, secret.Values{
			Name:     s.Name("login"),
			Generate: []secret.Generator{secret.Password{}, secret.Password{Key: "encryption-key"}},
			Rotation: &secret.Rotation{
				Keys: []string{"password"}, RotationKey: request, MaxAge: 90 * 24 * time.Hour,
				Activate: func(ctx context.Context, c secret.Change) error {
					return valkey.SetUser(ctx, "shop", "resetpass", ">"+string(c.Old["password"]), ">"+string(c.New["password"]))
				},
				Retire: func(ctx context.Context, c secret.Change) error {
					return valkey.SetUser(ctx, "shop", "resetpass", ">"+string(c.New["password"]))
				},
			},
		})
		if err := login.Deploy(ctx); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// shop has 2 password(s)
	// shop has 1 password(s)
}
