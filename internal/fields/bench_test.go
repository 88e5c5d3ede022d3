package fields_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/deploykit/deploykit/internal/fields"
)

// deployment returns a Deployment whose one container has that many variables.
func deployment(t testing.TB, variables int) fields.Map {
	t.Helper()
	labels := map[string]string{"app": "web", "tier": "front"}
	app := corev1.Container{
		Name: "app", Image: "app:1", Args: []string{"serve"}, Ports: []corev1.ContainerPort{{ContainerPort: 80}},
		VolumeMounts: []corev1.VolumeMount{{Name: "scratch", MountPath: "/tmp"}},
	}
	for i := range variables {
		app.Env = append(app.Env, corev1.EnvVar{Name: fmt.Sprint("VARIABLE_", i), Value: "value"})
	}
	content, err := fields.Encode(&appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}, ObjectMeta: metav1.ObjectMeta{Name: "web", Labels: labels},
		Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec: corev1.PodSpec{
				Containers: []corev1.Container{app}, ImagePullSecrets: []corev1.LocalObjectReference{{Name: "pull"}},
				Volumes: []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}},
			},
		}},
	})
	require.NoError(t, err)
	return content
}

func BenchmarkCover(b *testing.B) {
	for name, content := range map[string]fields.Map{
		"ConfigMap":    {"apiVersion": "v1", "kind": "ConfigMap", "metadata": fields.Map{"labels": fields.Map{"a": "b", "c": "d"}}, "data": fields.Map{"a": "b"}},
		"3 variables":  deployment(b, 3),
		"30 variables": deployment(b, 30),
	} {
		typed, err := applyconfigurations.NewTypeConverter(scheme.Scheme).ObjectToTyped(&unstructured.Unstructured{Object: content})
		require.NoError(b, err)
		owned, err := typed.ToFieldSet()
		require.NoError(b, err)
		data, err := owned.ToJSON()
		require.NoError(b, err)
		managers := fields.Managers{{Manager: "m", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: metav1.NewFieldsV1(string(data))}}
		b.Run(name, func(b *testing.B) {
			require.True(b, managers.Cover("m", content))
			for b.Loop() {
				managers.Cover("m", content)
			}
		})
	}
}

// BenchmarkCheckDuplicates compares the table of list keys with client-go's schema.
func BenchmarkCheckDuplicates(b *testing.B) {
	content := deployment(b, 3)
	b.Run("table", func(b *testing.B) {
		for b.Loop() {
			require.NoError(b, fields.CheckDuplicates(content))
		}
	})
	b.Run("type converter", func(b *testing.B) {
		converter := applyconfigurations.NewTypeConverter(scheme.Scheme)
		for b.Loop() {
			_, err := converter.ObjectToTyped(&unstructured.Unstructured{Object: content})
			require.NoError(b, err)
		}
	})
}
