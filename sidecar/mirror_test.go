package sidecar_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/sidecar"
)

func TestMirrorGivesASubPathTheSameMeaning(t *testing.T) {
	const (
		podName    = "valueFrom: {fieldRef: {fieldPath: metadata.name}}"
		siteDir    = "valueFrom: {configMapKeyRef: {name: site, key: DIR, optional: true}}"
		twoSources = "envFrom: [{configMapRef: {name: site}}, {secretRef: {name: keys}}]"
	)
	// The application mounts $(DIR). Added is what the sidecar's env gains, and variable the one that it mounts.
	for reason, c := range map[string]struct{ app, sidecar, added, variable, refusal string }{
		"a plain value is copied as it is": {app: "env: [{name: DIR, value: a$b}, {name: KEY, value: x}]", added: "{name: DIR, value: a$b}"},
		"a nested variable": {
			app:   "env: [{name: SITE, value: blue}, {name: POD, " + podName + "}, {name: DIR, value: $(SITE)/$(POD)}]",
			added: "{name: POD, " + podName + "}, {name: DIR, value: blue/$(POD)}",
		},
		"a variable that extends itself": {
			app:   "env: [{name: DIR, " + podName + "}, {name: DIR, value: $(DIR)/a}]",
			added: "{name: MIRRORED_DIR, " + podName + "}, {name: DIR, value: $(MIRRORED_DIR)/a}",
		},
		"an escaped or unknown reference stays text": {
			app: "env: [{name: DIR, value: $$(A)/$(B)}, {name: B, value: late}]", sidecar: "env: [{name: A, value: a}, {name: B, value: b}]",
			added: "{name: DIR, value: $$(A)/$$(B)}",
		},
		"the sidecar's own variable stays": {
			app: "env: [{name: DIR, value: a}]", sidecar: "env: [{name: DIR, value: b}]", added: "{name: MIRRORED_DIR, value: a}", variable: "MIRRORED_DIR",
		},
		"so does one that its envFrom may have": {
			app: "env: [{name: DIR, value: a}]", sidecar: twoSources, added: "{name: MIRRORED_DIR, value: a}", variable: "MIRRORED_DIR",
		},
		"a resource is the application's": {
			app:   "env: [{name: DIR, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]",
			added: "{name: DIR, valueFrom: {resourceFieldRef: {resource: limits.cpu, containerName: app}}}",
		},
		"one key of envFrom": {app: "envFrom: [{configMapRef: {name: site}}, {prefix: DB_, secretRef: {name: keys}}]", added: "{name: DIR, " + siteDir + "}"},
		"envFrom with a prefix": {
			app: "envFrom: [{prefix: D, secretRef: {name: keys}}]", added: "{name: DIR, valueFrom: {secretKeyRef: {name: keys, key: IR, optional: true}}}",
		},
		"several sources":                {app: twoSources, sidecar: "env: [{name: DIR, value: b}]", refusal: "several envFrom sources"},
		"of which the sidecar names one": {app: twoSources, sidecar: "env: [{name: DIR, " + siteDir + "}]"},
		"or has the same":                {app: twoSources, sidecar: twoSources},
	} {
		t.Run(reason, func(t *testing.T) {
			var pod corev1.PodTemplateSpec
			var added []corev1.EnvVar
			require.NoError(t, yaml.UnmarshalStrict([]byte("["+c.added+"]"), &added))
			require.NoError(t, yaml.UnmarshalStrict([]byte("spec: {containers: [{name: app, volumeMounts: [{name: v, mountPath: /data, subPathExpr: $(DIR)}], "+
				c.app+"}, {name: backup, "+c.sidecar+"}]}"), &pod))
			backup := &pod.Spec.Containers[1]
			want := backup.DeepCopy().Env
			want = append(want, added...)
			for range 2 {
				err := sidecar.Mirror{Into: "backup"}.Ensure(t.Context(), target, &pod)
				if c.refusal != "" {
					require.ErrorContains(t, err, c.refusal)
					return
				}
				require.NoError(t, err)
				assert.Equal(t, want, backup.Env)
				assert.Equal(t, "$("+cmp.Or(c.variable, "DIR")+")", backup.VolumeMounts[0].SubPathExpr)
			}
		})
	}
}

func TestMirrorSeesWhatIsMountedLater(t *testing.T) {
	pod := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{
		{Name: "app", VolumeMounts: []corev1.VolumeMount{{Name: "v", MountPath: "/data", MountPropagation: new(corev1.MountPropagationBidirectional)}}},
		{Name: "backup"},
	}}}
	require.NoError(t, sidecar.Mirror{Into: "backup"}.Ensure(t.Context(), target, &pod))
	assert.Equal(t, new(corev1.MountPropagationHostToContainer), pod.Spec.Containers[1].VolumeMounts[0].MountPropagation)
}
