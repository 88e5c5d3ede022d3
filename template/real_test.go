//go:build realdata

package template_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/template"
)

func sharedFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("../../shared/data", name))
	require.NoError(t, err)
	return data
}

func TestRealManifestWithAndWithoutQuotes(t *testing.T) {
	quoted := string(sharedFile(t, "dogu/k8s/nginx-ingress--nginx-ingress.yaml"))
	for _, source := range []string{quoted, strings.ReplaceAll(quoted, "'{{ .Namespace }}'", "{{ .Namespace }}")} {
		objects, err := template.Manifests("nginx.yaml", []byte(source), values{"Namespace": "007"})
		require.NoError(t, err)
		require.Len(t, objects, 7)
		assert.Equal(t, []any{values{"kind": "ServiceAccount", "name": "nginx-ingress", "namespace": "007"}}, objects[1].Object["subjects"])
	}
}

func TestCozystackStrategyInBothModes(t *testing.T) {
	var strategy struct {
		Spec struct{ Template corev1.PodTemplateSpec }
	}
	require.NoError(t, yaml.Unmarshal(sharedFile(t, "cozystack/nats-job-strategy.derived.yaml"), &strategy))
	for mode, source := range map[string]string{"backup": "", "restore": "origin"} {
		data := values{"Mode": mode, "Release": values{"Name": "bus", "Namespace": "t"}, "Parameters": map[string]string{"natsUser": "u"}}
		if source != "" {
			data["Backup"] = values{"ApplicationRef": values{"Name": source}}
		}
		got, err := template.Render(&strategy.Spec.Template, data)
		require.NoError(t, err)
		env := got.Spec.Containers[0].Env
		var texts []string
		for _, variable := range env[:7] {
			texts = append(texts, variable.Value)
		}
		assert.Equal(t, []string{"ORDERS", "u", "bus.t.svc", "", "bus", source, mode}, texts)
		assert.Equal(t, "bus-credentials", env[3].ValueFrom.SecretKeyRef.Name)
	}
}
