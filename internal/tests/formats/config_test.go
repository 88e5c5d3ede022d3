package formats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

func agent(s *kube.Scope, target, image string, policy kube.Policy, sources ...corev1.EnvFromSource) *sidecar.Sidecar {
	return sidecar.New(s, sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: target},
		Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "agent", Image: image, EnvFrom: sources}}},
		Policy:  policy,
	})
}

func configured(policy kube.Policy) builder {
	return func(s *kube.Scope) *component.Graph {
		g, sources := component.NewGraph(), append(envFromConfigMap("settings"), envFromSecret("token")...)
		g.Add("workload", resources.New(s, resources.Values{Name: "own", Objects: []client.Object{deployment("own", "app:1", sources...)}, Policy: policy}))
		g.Add("sidecar", agent(s, "theirs", "agent:1", policy, sources...))
		return g
	}
}

func (e *env) configure(level string) {
	e.t.Helper()
	fixture.Edit(e.Env, "settings", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["level"] = level })
}

func TestConfigDigestsRestartPodsOnlyForAChange(t *testing.T) {
	t.Parallel()
	build := configured(kube.Policy{RestartOnConfigChange: true})
	for name, produce := range map[string]func(*env){
		"config-as-created": func(e *env) { e.settle(build, ready) },
		"config-policy-turned-on": func(e *env) {
			e.settle(configured(kube.Policy{}), ready)
			e.settle(build, ready)
		},
		"config-changed": func(e *env) {
			e.settle(build, ready)
			e.configure("warning")
			e.Restart()
			e.settle(build, ready)
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, name, func(e *env) {
				e.Create(fixture.ConfigMap("settings", "level", "info"))
				e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "token"), StringData: map[string]string{"token": "not-a-real-token"}})
				e.Create(fixture.Deployment("", "theirs"))
				produce(e)
			})
			e.requireIdle(build, ready)

			own, theirs := e.template("own"), e.template("theirs")
			e.configure("debug")
			e.Restart()
			e.settle(build, ready)
			assert.NotEqual(t, own, e.template("own"))
			assert.NotEqual(t, theirs, e.template("theirs"))
		})
	}
}
