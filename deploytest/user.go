package deploytest

import (
	"context"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/deploykit/deploykit/deploytest/internal/access"
)

// User returns the configuration of a new user who holds only the given rules,
// besides what every user may do, such as discovery. They hold in namespace, or
// everywhere if that is empty, and are in effect when User returns.
func (cp *ControlPlane) User(t testing.TB, namespace string, rules ...rbacv1.PolicyRule) *rest.Config {
	t.Helper()
	name := "deploytest-" + rand.String(10)

	cp.mu.Lock()
	user, err := cp.env.AddUser(envtest.User{Name: name}, &rest.Config{QPS: -1})
	cp.mu.Unlock()
	if err != nil {
		t.Fatalf("add user: %v", err)
	}
	if err := cp.grant(t.Context(), access.Grant{Name: name, Namespace: namespace, User: name, Rules: rules}); err != nil {
		t.Fatalf("grant rules: %v", err)
	}
	return user.Config()
}

func (cp *ControlPlane) grant(ctx context.Context, g access.Grant) error {
	for _, obj := range g.Objects() {
		if err := cp.client.Create(ctx, obj); err != nil {
			return err
		}
	}
	return g.Await(ctx, cp.client)
}
