package kube_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func login(value string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: fixture.Meta("", "login"), StringData: map[string]string{"key": value}}
}

func TestASecretIsHiddenBeforeItsOwnNodeHasRun(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(named(e.Scope(), "login", kube.Policy{}, login(marker)))
	e.Restart()
	err := e.Scope().Declare(kube.Definition{Name: "first", Deploy: func(context.Context, *kube.Handle) error {
		return errors.New("cannot log in with " + marker)
	}}).Deploy(t.Context())
	assert.EqualError(t, err, "first: cannot log in with (hidden)")
}

func TestAPlanHidesTheLinesOfASecretThatALaterNodeLoads(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("script", "run", "set -e\nstart\n")))
	const key = "first-line\n" + marker + "\n"
	s, g := e.Scope(), component.NewGraph()
	g.Add("set", set(s, fixture.ConfigMap("script", "run", "set -e\n"+key+"start\n")))
	g.Add("login", s.Declare(kube.Definition{Name: "login", LoadContext: func(context.Context) ([]kube.Desired, error) { return kube.Policy{}.For(login(key)), nil }}))
	plan, err := g.Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan[0].Diff, "+(hidden)")
	assertHidden(t, plan.String())
}

func TestAPodsMessageHidesTheSecretsThatItUsesButNotItsImage(t *testing.T) {
	e := fixture.New(t, cp)
	theirs := login(marker)
	theirs.StringData["type"] = "rabbitmq"
	e.Create(theirs)
	cp.Script(e.Namespace, "web", deploytest.Behavior{ExitCode: 1, Message: "rabbitmq:4.1 refuses " + marker})
	c := set(e.Scope(), web(func(_ *appsv1.Deployment, c *corev1.Container) {
		c.Image = "rabbitmq:4.1"
		c.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: "login"}}}}
	}))
	require.NoError(t, c.Deploy(t.Context()))
	assert.Contains(t, e.Until(c, component.Ready, "refuses").Message, "rabbitmq:4.1 refuses (hidden)")
}
