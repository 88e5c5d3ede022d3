package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/fixture"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, fixture.WithOwners())) }

func TestRequestCounts(t *testing.T) {
	const scopes = 5
	runners := race(t.Context(), connect(cp.Config()), settings{rounds: 1, scopes: scopes}, contenders)
	ours, careful := runners[0].costs, runners[3].costs
	assert.Equal(t, samples{scopes * (6 + 1)}, ours[firstDeploy].requests)
	assert.Equal(t, samples{0}, ours[idle].requests)
	assert.Equal(t, samples{0}, ours[statusOnly].requests)
	assert.Equal(t, samples{0}, ours[restarted].writes)
	assert.Equal(t, samples{1}, ours[oneField].requests)
	assert.Equal(t, samples{0}, careful[restarted].writes, "the careful peer must really be careful")
}

func TestAProgramThatImportsOnlyBackupEntryLinksFewModules(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", "./backupentry")
	list.Dir = "../.."
	output, err := list.Output()
	require.NoError(t, err)
	modules := slices.Compact(slices.Sorted(strings.FieldsSeq(string(output))))
	t.Log(len(modules), "modules")
	assert.Contains(t, modules, "sigs.k8s.io/controller-runtime")
	assert.LessOrEqual(t, len(modules), 70)
}
