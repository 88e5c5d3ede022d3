package pod_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
)

func values(t *testing.T, version, field string) pod.Values {
	t.Helper()
	d, err := descriptor.Parse(descriptor.File, []byte(`{"Name": "test/wiki", "Image": "wiki", "Version": "`+version+`", `+field+`}`))
	require.NoError(t, err)
	details, err := d.Details()
	require.NoError(t, err)
	return pod.Values{Name: "wiki", Descriptor: d, Details: details, Image: "wiki:" + version, Overlay: &appsv1.Deployment{}}
}

func TestThePodMountsTheClaimExactlyIfItNeedsOne(t *testing.T) {
	const configMap = `, "Clients": [{"Name": "k8s-dogu-operator", "Params": {"Type": "configmap", "Content": {"Name": "menu"}}}]`
	for name, test := range map[string]struct {
		volume              string
		claimHoldsAll, want bool
	}{
		"a volume that does not say":      {want: true},
		"no backup":                       {volume: `, "NeedsBackup": false`},
		"no backup, claim of all":         {volume: `, "NeedsBackup": false`, claimHoldsAll: true, want: true},
		"a ConfigMap, whatever the claim": {volume: configMap, claimHoldsAll: true},
	} {
		v := values(t, "1", `"Volumes": [{"Name": "data", "Path": "/data"`+test.volume+`}]`)
		v.ClaimHoldsAll = test.claimHoldsAll
		deployment, err := pod.Deployment(v)
		require.NoError(t, err, name)
		mounted := false
		for _, volume := range deployment.Spec.Template.Spec.Volumes {
			mounted = mounted || volume.PersistentVolumeClaim != nil
		}
		assert.Equal(t, test.want, mounted, name)
		assert.Equal(t, test.want, pod.NeedsClaim(v.Descriptor, v.Details, test.claimHoldsAll), name)
	}
}

func TestAVersionKeepsTheStartupTimeOfItsUpgrade(t *testing.T) {
	const state = `"HealthChecks": [{"Type": "state"}]`
	old, next, none := values(t, "1", state), values(t, "2", state), &appsv1.Deployment{}
	first := pod.StartupFailures(next.Descriptor, next.Details, nil, none)
	next.StartupFailures = pod.StartupFailures(next.Descriptor, next.Details, old.Descriptor, none)
	assert.Greater(t, next.StartupFailures, first)

	live, err := pod.Deployment(next)
	require.NoError(t, err)
	assert.Equal(t, next.StartupFailures, pod.StartupFailures(next.Descriptor, next.Details, next.Descriptor, live))
}

func TestTheImagesDeploymentIsMergedAndNotModified(t *testing.T) {
	v := values(t, "1", `"HealthChecks": [{"Type": "tcp", "Port": 80}]`)
	probe := &corev1.Probe{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}}
	v.Overlay.Spec.Template.Spec.Containers = []corev1.Container{{Name: "wiki", Image: "theirs", LivenessProbe: probe}}
	before := v.Overlay.DeepCopy()

	deployment, err := pod.Deployment(v)
	require.NoError(t, err)
	container := deployment.Spec.Template.Spec.Containers[0]
	assert.Equal(t, "wiki:1", container.Image)
	assert.Equal(t, probe, container.LivenessProbe)
	assert.NotNil(t, container.ReadinessProbe.TCPSocket)
	assert.Equal(t, before, v.Overlay)
}
