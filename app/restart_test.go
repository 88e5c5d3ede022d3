package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func (s *site) template(name string) corev1.PodTemplateSpec {
	return fixture.Get(s.Env, name, &appsv1.Deployment{}).Spec.Template
}

// restarts reports whether a new process changes the pod template of wiki.
func (s *site) restarts(options ...option) bool {
	s.t.Helper()
	before := s.template("wiki")
	s.Restart()
	s.Deploy(s.app("wiki", options...))
	return !assert.ObjectsAreEqual(before, s.template("wiki"))
}

func TestAHeldUpgradeIsRegisteredOnlyAfterItsHooks(t *testing.T) {
	s := upgradable(t)
	held := s.held("wiki", at("2"))
	pending, isPending := component.AsPending(s.step(held))
	require.True(t, isPending)
	assert.True(t, pending.Held, "what depends on the application is still repaired")
	installed, _, err := held.Versions(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "1", installed.String())

	s.Deploy(s.app("wiki", at("2")))
	assert.Equal(t, []string{"wiki2: /post|1|2"}, s.scripts()[1:])
}

func TestAChangedSettingRestartsThePod(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Create(fixture.ConfigMap("global-config", "config.yaml", "fqdn: old.test"))
	s.Deploy(s.app("wiki", configured(map[string]string{"title": "old"})))
	titled := configured(map[string]string{"title": "new"})
	assert.True(t, s.restarts(titled), "Values.Config")

	s.editDocument("wiki", s.file("wiki", normal)+"added: by hand\n")
	assert.True(t, s.restarts(titled), "the normal document")
	fixture.Edit(s.Env, "wiki-config", &corev1.Secret{}, func(c *corev1.Secret) { c.Data["config.yaml"] = []byte("token: new") })
	assert.True(t, s.restarts(titled), "the sensitive document")
	editGlobal := func(text string) {
		fixture.Edit(s.Env, "global-config", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["config.yaml"] = text })
	}
	editGlobal("fqdn: new.test")
	assert.True(t, s.restarts(titled), "the global document")

	editGlobal("# A comment.\nfqdn: 'new.test'")
	assert.False(t, s.restarts(titled))
	assert.Empty(t, s.Tap.Writes())
}

func TestAPodWithoutADigestRestartsOnlyForTheNextChange(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	old, changed := configured(map[string]string{"title": "old"}), configured(map[string]string{"title": "new"})
	s.Deploy(s.app("wiki", old))
	fixture.Edit(s.Env, "wiki", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Template.Annotations = nil })
	require.False(t, s.restarts(old))

	for range 2 {
		require.ErrorContains(t, s.step(s.held("wiki", changed)), "not now")
	}
	assert.True(t, s.restarts(changed), "the held restart is not forgotten")
	s.Deploy(s.app("wiki", changed))
	assert.False(t, s.restarts(changed))
	assert.Empty(t, s.Tap.Writes())
}

func TestAPlanShowsTheRestartForASetting(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Deploy(s.app("wiki", configured(map[string]string{"title": "old"})))
	plan, err := s.app("wiki", configured(map[string]string{"title": "new"})).Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "Deployment")
}
