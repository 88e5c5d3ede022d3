package app_test

import (
	"fmt"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const volumes = `"Volumes": [
	{"Name": "data", "Path": "/data", "Owner": "100", "Group": "101", "NeedsBackup": true},
	{"Name": "logs", "Path": "/logs/$(POD_NAME)", "Owner": "100", "Group": "101", "NeedsBackup": false},
	{"Name": "unsaid", "Path": "/unsaid"},
	{"Name": "state", "Path": "/var/ces/state", "Owner": "7", "NeedsBackup": false},
	{"Name": "menu", "Path": "/menu", "Owner": "9", "Clients": [{"Name": "other", "Params": [1]},
		{"Name": "k8s-dogu-operator", "Params": {"Type": "configmap", "Content": {"Name": "menu-json"}}}]}]`

func TestWhatNeedsNoBackupIsNotOnTheClaim(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", volumes), descriptor("cache", "1", `"Volumes": [{"Name": "a", "Path": "/a", "needsbackup": false}]`))
	s.Deploy(s.app("wiki"))
	pod := s.pod("wiki")
	data, _ := volumeAt(pod, "/data")
	assert.Equal(t, "wiki", data.PersistentVolumeClaim.ClaimName)
	unsaid, _ := volumeAt(pod, "/unsaid")
	assert.Equal(t, data, unsaid)
	logs, mount := volumeAt(pod, "/logs/$(POD_NAME)")
	assert.True(t, logs.EmptyDir != nil && mount.SubPath == "logs")
	menu, mount := volumeAt(pod, "/menu")
	assert.True(t, menu.ConfigMap.Name == "menu-json" && mount.SubPath == "")

	require.Len(t, pod.InitContainers, 2)
	assert.Equal(t, []string{"chown", "-R", "100:101", "/data", "/logs/$$(POD_NAME)"}, pod.InitContainers[0].Command)
	assert.Equal(t, []string{"chown", "-R", "7", "/var/ces/state"}, pod.InitContainers[1].Command)
	assert.Subset(t, pod.Containers[0].VolumeMounts, pod.InitContainers[0].VolumeMounts)
	assert.Equal(t, wikiImage, pod.InitContainers[0].Image)
	s.Deploy(s.app("wiki", func(v *app.Values) { v.ChownImage = "tools:1" }))
	assert.Equal(t, "tools:1", s.pod("wiki").InitContainers[0].Image)

	s.Deploy(s.app("cache"))
	assert.False(t, s.Exists("cache", &corev1.PersistentVolumeClaim{}))
}

func TestClaimOfFormatVersionOneKeepsEveryVolume(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", volumes), descriptor("wiki", "2", `"Volumes": [{"Name": "logs", "Path": "/logs/$(POD_NAME)", "NeedsBackup": false}]`))
	s.Deploy(s.app("wiki", at("1")))
	fixture.Edit(s.Env, "wiki", &corev1.PersistentVolumeClaim{}, func(c *corev1.PersistentVolumeClaim) { delete(c.Labels, "deploykit.io/app-volumes") })
	s.Restart()
	for _, version := range []string{"1", "2", "2"} {
		s.Deploy(s.app("wiki", at(version)))
		logs, mount := volumeAt(s.pod("wiki"), "/logs/$(POD_NAME)")
		require.NotNil(t, logs.PersistentVolumeClaim, version)
		assert.Equal(t, "logs", mount.SubPath)
		assert.Empty(t, s.pod("wiki").InitContainers)
		s.Destroy(s.app("wiki"))
	}
}

func TestSecurityFollowsTheDescriptor(t *testing.T) {
	const standard = "CHOWN DAC_OVERRIDE FOWNER FSETID KILL NET_BIND_SERVICE SETGID SETPCAP SETUID"
	s := newSite(t)
	for i, c := range []struct{ capabilities, want string }{
		{`{}`, "[" + standard + "]"},
		{`{"Drop": ["ALL"], "Add": ["cap_net_raw"]}`, "[NET_RAW]"},
		{`{"Drop": ["CHOWN", "FOWNER", "FSETID", "KILL", "SETGID", "SETPCAP"], "Add": ["KILL"]}`, "[DAC_OVERRIDE KILL NET_BIND_SERVICE SETUID]"},
		{`{"Add": ["ALL"]}`, "[" + standard + " AUDIT_CONTROL"},
	} {
		name := fmt.Sprint("app", i)
		s.source = append(s.source, descriptor(name, "1", `"Security": {"RunAsNonRoot": true, "ReadOnlyRootFileSystem": true, "Capabilities": `+c.capabilities+`}`))
		s.Deploy(s.app(name))
		pod := s.pod(name)
		security := pod.Containers[0].SecurityContext
		assert.Equal(t, "[ALL]", fmt.Sprint(security.Capabilities.Drop))
		assert.Contains(t, fmt.Sprint(security.Capabilities.Add), c.want)
		assert.True(t, *security.RunAsNonRoot && *security.ReadOnlyRootFilesystem)
		assert.False(t, *pod.EnableServiceLinks || *pod.AutomountServiceAccountToken)
	}
}

func TestImagesOwnSecurityContextWins(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", stores))
	s.images[wikiImage] = files("/k8s/pod.yaml", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: wiki}, spec: {template: {spec: {
		securityContext: {runAsNonRoot: true}, containers: [{name: wiki, securityContext: {capabilities: {drop: [ALL]}}}]}}}}`)
	s.Deploy(s.app("wiki"))
	assert.Empty(t, s.pod("wiki").Containers[0].SecurityContext.Capabilities.Add)
	assert.Empty(t, s.pod("wiki").InitContainers, "chown needs root")
}

func TestTokenIsOnlyForTheOperatorsAccountAndOtherKindsAreSkipped(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", `"ServiceAccounts": [{"Kind": "component", "Type": "x"}, {"Kind": "k8s", "Type": "k8s-dogu-operator"}]`))
	s.Deploy(s.app("wiki"))
	assert.True(t, *s.pod("wiki").AutomountServiceAccountToken)
	assert.Empty(t, s.commands())
}

func TestBadDetailsAreRefusedBeforeAnyWrite(t *testing.T) {
	s := newSite(t)
	client := func(params string) string {
		return `"Volumes": [{"Name": "a", "Path": "/a", "Clients": [{"Name": "k8s-dogu-operator"` + params + `}]}]`
	}
	for field, want := range map[string]string{
		`"Security": {"Capabilities": {"Add": ["FLY"]}}`: `Security.Capabilities.Add: "FLY" is not a Linux capability`,
		`"Security": {"RunAsNonRoot": "yes"}`:            "Security.RunAsNonRoot: expected true or false",
		client(``):                                       `Volumes[0].Clients[0].Params: Type: "" is not configmap`,
		client(`, "Params": {"Type": "configmap"}`):      "Content.Name: must not be empty",
		`"Configuration": [{"Name": "a", "Default": "1"}, {"Name": "a/b", "Default": "1"}]`: `Configuration: "a" cannot have a value`,
		`"Configuration": [{"Name": "container_config/memory_limit", "Default": "much"}]`:   `memory_limit: "much"`,
	} {
		s.source = []string{descriptor("wiki", "1", field)}
		s.refuses(s.app("wiki"), "dogu.json: ", want)
	}
}

func TestStartupProbeComparesTheStateAsText(t *testing.T) {
	const state = `it's "up"; *`
	s := newSite(t, descriptor("wiki", "1", fmt.Sprintf(`"HealthChecks": [{"Type": "State", "State": %q}]`, state)))
	s.Deploy(s.app("wiki"))
	command := s.pod("wiki").Containers[0].StartupProbe.Exec.Command
	for reported, passes := range map[string]bool{state: true, "ready": false} {
		probe := exec.CommandContext(t.Context(), command[0], command[1], `doguctl() { echo "$REPORTED"; }; `+command[2], command[3], command[4])
		probe.Env = []string{"REPORTED=" + reported}
		assert.Equal(t, passes, probe.Run() == nil, reported)
	}
}

func TestUpgradeGetsMoreTimeAndNoSecondRestart(t *testing.T) {
	const checks = `"HealthChecks": [{"Type": "state"}, {"Type": "tcp", "Port": 80}]`
	s := newSite(t, descriptor("wiki", "1", checks), descriptor("wiki", "2", checks))
	seconds := func(p *corev1.Probe) int32 { return p.PeriodSeconds * p.FailureThreshold }
	s.Deploy(s.app("wiki", at("1")))
	c := s.pod("wiki").Containers[0]
	assert.Equal(t, []int32{1800, 1800}, []int32{seconds(c.StartupProbe), seconds(c.LivenessProbe)})

	s.Deploy(s.app("wiki", at("2")))
	assert.Equal(t, int32(10800), seconds(s.pod("wiki").Containers[0].StartupProbe))
	assert.Equal(t, int32(10800), *fixture.Get(s.Env, "wiki", &appsv1.Deployment{}).Spec.ProgressDeadlineSeconds)
	s.Restart()
	s.Deploy(s.app("wiki", at("2")))
	assert.Empty(t, s.Tap.Writes())
}
