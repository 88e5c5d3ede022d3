package oci_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/source/oci"
)

// realHelm returns a function that runs the real helm in a folder.
func realHelm(t *testing.T, dir string) func(args ...string) string {
	program := fixture.Program(t, "../../hack/helm.sh")
	return func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
}

func TestAChartThatTheRealHelmHasPushedIsFetched(t *testing.T) {
	e, s, dir := fixture.New(t, cp), newServer(t), t.TempDir()
	helm := realHelm(t, dir)
	s.requirePassword()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "ca.crt"), s.ca, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "shop-1.2.3+build.4.tgz.prov"), []byte("a further layer"), 0o600))
	helm("create", "shop")
	helm("package", "shop", "--version", "1.2.3+build.4")
	out := helm("push", "shop-1.2.3+build.4.tgz", "oci://"+s.host+"/"+path.Dir(s.repository), "--ca-file", "ca.crt", "--username", "robot", "--password", password)

	e.Create(s.pullSecret("pull", password))
	source := oci.New(e.Scope(), withPullSecrets(s.values("1.2.3+build.4"), "pull"))
	files, digest, err := source.Fetch(t.Context(), "")
	require.NoError(t, err)
	assert.Contains(t, out, "Digest: "+digest)
	assert.Contains(t, string(must(fs.ReadFile(files, "Chart.yaml"))), "version: 1.2.3+build.4")
	assert.Equal(t, must(os.ReadFile(filepath.Join(dir, "shop/templates/deployment.yaml"))), must(fs.ReadFile(files, "templates/deployment.yaml")))

	s.requests.Store(0)
	_, _, err = source.Fetch(t.Context(), digest)
	assert.NoError(t, err)
	assert.Zero(t, s.requests.Load())
}
