package reconciler_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/secret"
)

var switchable = options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	inner, g := component.NewGraph(), component.NewGraph()
	inner.Add("ca", certificate.NewCA(s, certificate.CAValues{Name: "ca"}))
	inner.AddLazy("login", func(context.Context) (component.Deployer, error) {
		return secret.New(s, secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}}), nil
	})
	g.Add("inner", component.When(o.Spec["on"] == "yes", inner))
	return g, nil
}}

func (op *operator) generatedValues() (values []string) {
	for _, at := range [][2]string{{"ca", "tls.key"}, {"login", "password"}} {
		values = append(values, string(fixture.Get(op.Env, at[0], &corev1.Secret{}).Data[at[1]]))
	}
	return values
}

func TestTheValuesOfASwitchedOffNodeTravelOrAreSaidToBeLost(t *testing.T) {
	for name, onAtSource := range map[string]string{"off at both ends": "no", "off at the destination": "yes"} {
		t.Run(name, func(t *testing.T) {
			source := startOperator(t, switchable)
			source.create("o", map[string]string{"on": "yes"})
			source.ready("o")
			want := source.generatedValues()
			source.set("on", onAtSource)
			source.ready("o")
			source.ask("migrate")
			source.await("o", "Migrated")

			op := newOperator(t, fixture.NewSerial(t, cp), switchable)
			op.start(cp.Config())
			copyState := func() {
				op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "o-owner-state"), Data: fixture.Get(source.Env, "o-owner-state", &corev1.Secret{}).Data})
			}
			copyState()
			op.create("o", map[string]string{"on": "no"}, reconciler.OperationAnnotation, "restore")
			op.awaitActive()
			op.Delete("o-owner-state", &corev1.Secret{})
			op.set("on", "yes")
			op.await("o", "the generated values are lost")
			assert.False(t, op.Exists("login", &corev1.Secret{}))
			copyState()
			op.ready("o")
			assert.Equal(t, want, op.generatedValues())
		})
	}
}

func TestAMigrationThatHasSavedNoStateSkipsNoDestroy(t *testing.T) {
	for name, end := range map[string]func(*operator){
		"deletion":   func(op *operator) { op.remove("o"); op.awaitGone("o") },
		"switch-off": func(op *operator) { op.set("on", "no"); op.ask(""); op.ready("o") },
	} {
		t.Run(name, func(t *testing.T) {
			var isDestroyed atomic.Bool
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
				g := component.NewGraph()
				g.Add("bucket", component.When(o.Spec["on"] == "yes", s.Declare(kube.Definition{
					Name: "bucket", External: true,
					Deploy:  func(context.Context, *kube.Handle) error { return nil },
					Destroy: func(context.Context, *kube.Handle) error { isDestroyed.Store(true); return nil },
				})))
				g.Add("slow", s.Declare(kube.Definition{Name: "slow", Migrated: func(context.Context, *kube.Handle) error { return component.Pending("Busy", "still busy") }}))
				return g, nil
			}})
			op.create("o", map[string]string{"on": "yes"})
			op.ready("o")
			op.ask("migrate")
			op.await("o", "still busy")
			end(op)
			assert.True(t, isDestroyed.Load())
		})
	}
}
