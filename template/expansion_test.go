package template_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/template"
)

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// asTheKubelet expands text in a container whose only variable is KEY.
func asTheKubelet(text string) string {
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		if replacement, known := map[string]string{"$$": "$", "$(KEY)": "secret"}[found]; known {
			return replacement
		}
		return found
	})
}

// argumentOf returns a container's argument as Render writes it, and requires that Manifests writes the same.
func argumentOf(t *testing.T, source string, data map[string]any) string {
	t.Helper()
	container, err := template.Render(&corev1.Container{Args: []string{source}}, data)
	require.NoError(t, err)
	objects, err := template.Manifests("pod", []byte("apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n  - args:\n    - |-\n      "+source+"\n"), data)
	require.NoError(t, err)
	var pod corev1.Pod
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects[0].Object, &pod))
	require.Equal(t, container.Args, pod.Spec.Containers[0].Args, source)
	return container.Args[0]
}

func TestTheContainerGetsValuesAsTextAndTheTemplatesVariables(t *testing.T) {
	for _, c := range []struct{ source, value, want string }{
		{`{{ .v }}`, `$(KEY)`, `$(KEY)`},
		{`{{ .v }}`, `$$(KEY) $$$`, `$$(KEY) $$$`},
		{`$(KEY) {{ shellQuote .v }} $$`, `$(KEY)`, `secret '$(KEY)' $`},
		{`${{ .v }}`, `(KEY)`, `$(KEY)`},
		{`{{ .v }}(KEY)`, `$`, `$(KEY)`},
		{`{{ .v }}$(KEY)`, `$`, `$secret`},
		{`{{ .v }}{{ .v }}`, `(KEY)$`, `(KEY)$(KEY)$`},
		{`$(cat {{ shellQuote .v }})`, `$$ $(KEY) $(KEY)`, `$(cat '$$ $(KEY) $(KEY)')`},
		{`$( {{ .v }}`, `$$`, `$( $$`},
		{`$({{ .v }})`, `KEY`, `secret`},
		{`{{ b64dec .v }}`, `JChLRVkp`, `$(KEY)`},
		{`{{ range list .v .v }}{{ . }}{{ end }}`, `$(KEY)`, `$(KEY)$(KEY)`},
		{`{{ default "$(KEY)" .v }}`, ``, `secret`},
		{`{{ .v | default "$(KEY)" | shellQuote }}`, `$(KEY)`, `'$(KEY)'`},
		{`{{ printf "$(KEY)$$@%s" .v }}`, `$(KEY)`, `secret$@$(KEY)`},
		{`{{ printf "$%s" .v }}`, `(KEY)`, `$(KEY)`},
		{`{{ b64enc "$(KEY)" }} {{ eq .v "$(KEY)" }}`, `$(KEY)`, `JChLRVkp true`},
		{`{{ shellQuote .v | replace "$" "$$" }}`, `$(KEY) $a`, `'$(KEY) $a'`},
		{`{{ .v | replace "$" "$$" | shellQuote }}`, `$(KEY) $a`, `'$(KEY) $a'`},
	} {
		assert.Equal(t, c.want, asTheKubelet(argumentOf(t, c.source, map[string]any{"v": c.value})), c)
	}
}

func TestTextThatTheKubeletLeavesAloneIsNotEscaped(t *testing.T) {
	assert.Equal(t, "$HOME $a ${b} 5$", argumentOf(t, "$HOME {{ .v }}", map[string]any{"v": "$a ${b} 5$"}))
}

func FuzzValueInAContainer(f *testing.F) {
	f.Add("$(KEY", ")$")
	f.Add("$", "$(KEY)")
	f.Fuzz(func(t *testing.T, a, b string) {
		got := argumentOf(t, "${{ .a }}{{ .b }}$(KEY)", map[string]any{"a": a + "-", "b": b})
		assert.Equal(t, "$"+a+"-"+b+"secret", asTheKubelet(got))
	})
}

func TestOnlyTheFieldsThatTheKubeletExpandsAreEscaped(t *testing.T) {
	const source = `
apiVersion: example.com/v1
kind: Task
metadata: {name: a, annotations: {"{{ .v }}": "{{ .v }}"}}
spec:
  args: ["{{ .v }}"]
  step:
    image: a
    command: [{{ .v }}]
    workingDir: {{ .v }}
    env: [{name: A, value: {{ quote .v }}}]
    volumeMounts: [{subPathExpr: {{ .v }}}]
    startupProbe: {exec: {command: [{{ .v }}]}}
    lifecycle: {preStop: {exec: {command: [{{ .v }}]}}}
`
	build := func(plain, escaped string) corev1.Container {
		return corev1.Container{
			Image: "a", Command: []string{escaped}, WorkingDir: plain, Env: []corev1.EnvVar{{Name: "A", Value: escaped}},
			VolumeMounts: []corev1.VolumeMount{{SubPathExpr: escaped}},
			StartupProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{escaped}}}},
			Lifecycle:    &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Exec: &corev1.ExecAction{Command: []string{plain}}}},
		}
	}
	data, given, want := map[string]any{"v": "$(KEY)"}, build("{{ .v }}", "{{ .v }}"), build("$(KEY)", "$$(KEY)")
	decode := func(content any) (c corev1.Container) {
		fields, _ := content.(map[string]any)
		require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(fields, &c))
		return c
	}

	typed, err := template.Render(&corev1.PodSpec{
		InitContainers: []corev1.Container{given}, EphemeralContainers: []corev1.EphemeralContainer{{EphemeralContainerCommon: corev1.EphemeralContainerCommon(given)}},
	}, data)
	require.NoError(t, err)
	assert.Equal(t, want, typed.InitContainers[0])
	assert.Equal(t, want, corev1.Container(typed.EphemeralContainers[0].EphemeralContainerCommon))

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&given)
	require.NoError(t, err)
	untyped, err := template.Render(&content, data)
	require.NoError(t, err)
	assert.Equal(t, want, decode(*untyped))

	objects, err := template.Manifests("task", []byte(source), data)
	require.NoError(t, err)
	spec, _ := objects[0].Object["spec"].(map[string]any)
	assert.Equal(t, want, decode(spec["step"]))
	assert.Equal(t, []any{"$(KEY)"}, spec["args"])
	assert.Equal(t, map[string]string{"$(KEY)": "$(KEY)"}, objects[0].GetAnnotations())
}

func TestAnEmptyFileNeedsAllowEmpty(t *testing.T) {
	_, err := template.Manifests("cut", []byte("\n"), nil)
	require.ErrorContains(t, err, "template.AllowEmpty()")
	objects, err := template.Manifests("cut", nil, nil, template.AllowEmpty())
	require.NoError(t, err)
	assert.Empty(t, objects)
}
