package app_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const serving = `"HealthChecks": [{"Type": "state", "State": "serving"}]`

func (s *site) health(name string) map[string]string {
	return fixture.Get(s.Env, name+"-dogu-health", &corev1.ConfigMap{}).Data
}

func TestHealthHasTheStateOfEachStartedApplication(t *testing.T) {
	s := newSite(t, descriptor("db", "1", serving), descriptor("mail", "1"),
		descriptor("wiki", "1", `"HealthChecks": [{"Type": "state"}], "Dependencies": ["db", "mail"], "OptionalDependencies": ["absent"]`))
	for _, name := range []string{"db", "mail", "wiki"} {
		s.Deploy(s.app(name))
	}
	assert.Equal(t, map[string]string{"db": "serving", "mail": "", "wiki": "ready"}, s.health("wiki"))
	s.Tap.Reset()
	s.Deploy(s.app("wiki"))
	assert.Empty(t, s.Tap.Writes())
}

func TestHealthNeedsAStartedContainerButNoReadyOne(t *testing.T) {
	s := newSite(t, descriptor("db", "1", serving), descriptor("wiki", "1", `"OptionalDependencies": ["db"]`))
	cp.Script(s.Namespace, "db", deploytest.Behavior{Running: true})
	s.Eventually("db has a replica", func() bool {
		live := &appsv1.Deployment{}
		return s.step(s.app("db")) != nil && s.Exists("db", live) && live.Status.Replicas > 0
	})
	pod := &corev1.Pod{ObjectMeta: fixture.Meta("", "db"), Spec: fixture.Pod("db:1").Spec}
	pod.Labels = s.template("db").Labels
	s.Create(pod)

	for _, want := range []string{"", "serving", ""} {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "db", Started: new(want != "")}}
		require.NoError(t, cp.Client().Status().Update(t.Context(), pod))
		s.Restart()
		require.Error(t, s.step(s.app("db")))
		s.Deploy(s.app("wiki"))
		assert.Equal(t, want, s.health("db")["db"])
		assert.Equal(t, map[string]string{"db": want, "wiki": ""}, s.health("wiki"))
	}
}

func TestHealthRestartsNoPod(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", serving))
	sensitive := func(v *app.Values) { v.Policy.RestartOnConfigChange = true }
	s.Deploy(s.app("wiki", sensitive))
	require.Equal(t, "serving", s.health("wiki")["wiki"])
	assert.False(t, s.restarts(sensitive))
}

func TestExposedPortIsAwaitedOnlyWithARuleForIt(t *testing.T) {
	s := newSite(t, descriptor("ci", "1", `"ExposedPorts": [{"Container": 50000, "Host": 50000}]`))
	s.Deploy(s.app("ci"))
	assert.ErrorContains(t, s.step(s.app("ci", func(v *app.Values) {
		v.Policy.Health = health.Checks{{Kind: "Service"}: func(*unstructured.Unstructured) health.Status {
			return health.Status{State: health.Progressing, Message: "no address"}
		}}
	})), "no address")
}
