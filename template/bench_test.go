package template_test

import (
	"encoding/json"
	"strings"
	"testing"
	texttemplate "text/template"

	sprig "github.com/go-task/slim-sprig/v3"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/template"
)

var podData = values{"App": values{"Name": "shop", "Namespace": "tenant"}, "Mode": "backup", "Options": values{}}

func podTemplate() *corev1.PodTemplateSpec {
	env := []corev1.EnvVar{
		{Name: "HOST", Value: "{{ .App.Name }}.{{ .App.Namespace }}.svc"},
		{Name: "MODE", Value: "{{ .Mode }}"},
		{Name: "USER", Value: `{{ default "admin" (index .Options "user") }}`},
		{Name: "SOURCE", Value: "{{ if .Source }}{{ .Source.Name }}{{ end }}"},
	}
	for _, key := range []string{"id", "secret", "endpoint", "bucket"} {
		env = append(env, corev1.EnvVar{Name: strings.ToUpper(key), ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: "{{ .App.Name }}-store"}, Key: key,
		}}})
	}
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "{{ .App.Name }}", "role": "backup"}},
		Spec: corev1.PodSpec{
			RestartPolicy:   corev1.RestartPolicyNever,
			SecurityContext: &corev1.PodSecurityContext{RunAsNonRoot: new(true)},
			Containers: []corev1.Container{{
				Name: "backup", Image: "example.com/backup:1.2.3", Command: []string{"/bin/sh", "-c", "exec backup"}, Env: env,
				Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{"cpu": resource.MustParse("10m"), "memory": resource.MustParse("32Mi")}},
			}},
		},
	}
}

// roundTrip is the usual way to render an object, at its best: it registers only the one function that the pod
// uses, and parses only the strings that the filter picks.
func roundTrip(b *testing.B, in *corev1.PodTemplateSpec, funcs texttemplate.FuncMap, filter string) *corev1.PodTemplateSpec {
	b.Helper()
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	var walk func(any) any
	walk = func(v any) any {
		switch v := v.(type) {
		case values:
			for key, item := range v {
				v[key] = walk(item)
			}
		case []any:
			for i, item := range v {
				v[i] = walk(item)
			}
		case string:
			if strings.Contains(v, filter) {
				t, err := texttemplate.New("").Funcs(funcs).Parse(v)
				check(err)
				var out strings.Builder
				check(t.Execute(&out, podData))
				return out.String()
			}
		}
		return v
	}
	var content any
	encoded, err := json.Marshal(in)
	check(err)
	check(json.Unmarshal(encoded, &content))
	encoded, err = json.Marshal(walk(content))
	check(err)
	out := &corev1.PodTemplateSpec{}
	check(json.Unmarshal(encoded, out))
	return out
}

func BenchmarkPodTemplate(b *testing.B) {
	in := podTemplate()
	want, err := template.Render(in, podData)
	require.NoError(b, err)
	b.Run("Render", func(b *testing.B) {
		for b.Loop() {
			if _, err := template.Render(in, podData); err != nil {
				b.Fatal(err)
			}
		}
	})
	funcs := texttemplate.FuncMap{"default": sprig.TxtFuncMap()["default"]}
	for _, c := range []struct{ name, filter string }{{"JSONParsingEachString", ""}, {"JSONParsingOnlyTemplates", "{{"}} {
		b.Run(c.name, func(b *testing.B) {
			require.Equal(b, want, roundTrip(b, in, funcs, c.filter))
			for b.Loop() {
				roundTrip(b, in, funcs, c.filter)
			}
		})
	}
}
