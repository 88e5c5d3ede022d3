package helm_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// realHelm returns a function that runs the real helm against the control plane.
func realHelm(t testing.TB) func(args ...string) (string, error) {
	t.Helper()
	program := fixture.Program(t, "../hack/helm.sh")
	config, home := cp.Config(), t.TempDir()
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: "test", Contexts: map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test"}},
		Clusters:  map[string]*clientcmdapi.Cluster{"test": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"test": {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
	}, filepath.Join(home, "config")))
	return func(args ...string) (string, error) {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Env, cmd.Stderr = []string{"HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "config")}, &stderr
		out, err := cmd.Output()
		if err != nil {
			return stderr.String(), err
		}
		return string(out), nil
	}
}

func TestAReleaseOfTheRealHelmIsAdopted(t *testing.T) {
	for name, c := range map[string]struct {
		values   values
		wantRuns []int
	}{
		"as it is":        {values{"cache": values{"enabled": true}}, []int{1, 1, 0, 0, 0}},
		"with an upgrade": {values{"limit": 20}, []int{2, 1, 0, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			e, run := fixture.New(t, cp), realHelm(t)
			out, err := run("install", "shop", shopDir, "--namespace", e.Namespace, "--set", "cache.enabled=true")
			require.NoError(t, err, out)
			secret, pod := secretOf(e, "shop"), podOf(e)
			require.ErrorIs(t, shop(e.Scope(), c.values).Deploy(t.Context()), component.ErrNotOurs)
			require.Empty(t, e.Tap.Writes())

			adopted := func(v values) *helm.Chart {
				return helm.New(e.Scope(), helm.Values{Name: "shop", Chart: os.DirFS(shopDir), Values: v, Policy: kube.Policy{Adopt: kube.AdoptUnowned}})
			}
			e.Deploy(adopted(c.values))
			assert.Equal(t, c.wantRuns, runs(e))
			assert.Equal(t, secret, secretOf(e, "shop"))
			if c.values["cache"] != nil { // In an upgrade, the checksum of another random render changes under Helm too.
				assert.Equal(t, pod, podOf(e))
			}
			assert.Equal(t, c.values["cache"] != nil, e.Exists("shop-cache", &corev1.ConfigMap{}))
			requireIdle(t, e, func() *helm.Chart { return adopted(c.values) })

			out, _ = run("uninstall", "shop", "--namespace", e.Namespace)
			assert.Contains(t, out, "not found")
			assert.True(t, e.Exists("shop", &appsv1.Deployment{}))
			e.Deploy(adopted(values{"admin": true}))
			assert.Subset(t, secretOf(e, "shop"), secret, "Helm's passwords stay in later upgrades")
		})
	}
}

// moduleCharts returns the top-level charts in a folder of a module, from the module cache.
func moduleCharts(t *testing.T, module, folder string) (charts []string) {
	t.Helper()
	dir, err := fixture.ModuleDir(t.Context(), module)
	require.NoError(t, err)
	require.NoError(t, filepath.WalkDir(filepath.Join(dir, folder), func(path string, _ fs.DirEntry, err error) error {
		if _, missing := os.Stat(filepath.Join(path, "Chart.yaml")); err == nil && missing == nil {
			charts = append(charts, path)
			return fs.SkipDir
		}
		return err
	}))
	return charts
}

func TestObjectsAreThoseOfHelmTemplate(t *testing.T) {
	t.Parallel()
	run, compared := realHelm(t), 0
	charts := moduleCharts(t, "helm.sh/helm/v4@v4.3.2", "pkg/cmd/testdata/testcharts")
	charts = append(charts, "testdata/edges")
	if !testing.Short() { // The module is large.
		charts = append(charts, moduleCharts(t, "github.com/gardener/gardener@v1.155.2", "charts")...)
	}
	for _, dir := range charts {
		if schema, _ := os.ReadFile(filepath.Join(dir, "values.schema.json")); bytes.Contains(schema, []byte(`"$ref": "http`)) {
			continue // The real helm would fetch it.
		}
		want, helmErr := run("template", "trial", dir, "--namespace", "ns", "--kube-version", "v1.34.3", "--no-hooks")
		source, err := render.FromFS(os.DirFS(dir))
		require.NoError(t, err)
		ours, err := render.Render(t.Context(), render.Input{
			Source: source, Name: "trial", Revision: 1, KubeVersion: "v1.34.3", ChecksKubeVersion: true,
			Input: generated.Input{
				Namespace: "ns", Now: time.Now(), Given: func() []string { return nil }, IsLookedUp: func(*unstructured.Unstructured) bool { return false },
				Live: func(*unstructured.Unstructured) (*unstructured.Unstructured, bool, error) { return nil, false, nil },
			},
			Lookup: func(_, _, _, _ string) (map[string]any, error) { return map[string]any{}, nil },
		})
		if helmErr != nil {
			assert.Error(t, err, "%s: %s", dir, want)
			continue
		}
		var theirs []string
		for documents := utilyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(want))); ; {
			document, err := documents.Read()
			if err != nil {
				require.ErrorIs(t, err, io.EOF)
				break
			}
			if data, _ := yaml.YAMLToJSON(document); string(data) != "null" {
				theirs = append(theirs, string(data))
			}
		}
		if err != nil {
			assert.Regexp(t, "(apiVersion|kind|metadata.name) is missing|is not a string", err.Error(), "only what the server would refuse: %s", dir)
			continue
		}
		var got []string
		for _, obj := range ours.Objects {
			data, err := json.Marshal(obj.Object)
			require.NoError(t, err)
			got = append(got, string(data))
		}
		assert.Equal(t, theirs, got, dir)
		compared += min(len(got), 1)
		t.Logf("%s: %d objects", filepath.Base(dir), len(got))
	}
	t.Logf("%d charts have the same objects", compared)
	assert.Positive(t, compared)
}
