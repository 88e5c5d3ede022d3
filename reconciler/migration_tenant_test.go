package reconciler_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/secret"
)

// withPasswordIn is movable with a password in another namespace, which only a nested graph's lazy node declares.
func withPasswordIn(namespace string, isAllowed bool) options {
	return options{ClusterWideState: isAllowed, Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		inner, outer := component.NewGraph(), component.NewGraph()
		inner.AddLazy("login", func(context.Context) (component.Deployer, error) {
			return secret.New(s, secret.Values{Name: "login", Namespace: namespace, Generate: []secret.Generator{secret.Password{}}}), nil
		})
		rest, err := movable.Build(ctx, s, o)
		outer.Add("rest", rest, outer.Add("inner", inner))
		return outer, err
	}}
}

func TestAMigrationExportsNoDataOfAnotherNamespace(t *testing.T) {
	op := startOperator(t, withPasswordIn(fixture.NewSerial(t, cp).Namespace, false))
	op.create("o", map[string]string{"version": "1"})
	op.ready("o")
	op.ask("migrate")
	op.await("o", "ClusterWideState")
	assert.False(t, op.isSuspended())
	assert.False(t, op.Exists("o-owner-state", &corev1.Secret{}))
	op.ask("")
	op.ready("o")
}

func TestARestoreWritesDataToAnotherNamespaceOnlyIfAllowed(t *testing.T) {
	elsewhere := fixture.NewSerial(t, cp)
	source := startOperator(t, withPasswordIn(elsewhere.Namespace, true))
	source.create("o", map[string]string{"version": "1"})
	source.ready("o")
	source.ask("migrate")
	source.await("o", "Migrated")
	want := fixture.Get(elsewhere, "login", &corev1.Secret{}).Data
	elsewhere.Delete("login", &corev1.Secret{})

	restore := func(isAllowed bool) *operator {
		op := newOperator(t, fixture.NewSerial(t, cp), withPasswordIn(elsewhere.Namespace, isAllowed))
		op.start(cp.Config())
		op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "o-owner-state"), Data: fixture.Get(source.Env, "o-owner-state", &corev1.Secret{}).Data})
		op.create("o", map[string]string{"version": "1"}, reconciler.OperationAnnotation, "restore")
		return op
	}
	restore(false).await("o", "ClusterWideState")
	assert.False(t, elsewhere.Exists("login", &corev1.Secret{}))
	restore(true).awaitActive()
	assert.Equal(t, want, fixture.Get(elsewhere, "login", &corev1.Secret{}).Data)
}
