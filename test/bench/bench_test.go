package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, fixture.WithOwners())) }

func shared() *server {
	srv := connect(cp.Config())
	srv.script = cp.Script
	return srv
}

func TestOwnersCostNoWatchNoGoroutineAndNoDial(t *testing.T) {
	const owners = 100
	for _, tc := range []struct {
		shape
		foreignKinds int
	}{{sixObjects, 0}, {secretAndSidecar, 2}} {
		r := measureOwners(t.Context(), shared(), tc.shape, owners, owners, 1, 2*time.Second)
		assert.Equal(t, samples{0}, r.idle.requests)
		assert.Equal(t, samples{0}, r.restart.writes)
		assert.LessOrEqual(t, r.watches, 20)
		few := measureOwners(t.Context(), shared(), tc.shape, owners/5, owners, 1, 0)
		assert.Less(t, r.goroutines-few.goroutines, owners/2)
		assert.LessOrEqual(t, int(r.restart.requests.median()), 30+40*tc.foreignKinds, "eight watches by name, 15 gets and a list for each kind")
		assert.Less(t, r.dials, owners/2)
	}
}

func TestARolloutListsOnlyForTheWorkloadThatHasChanged(t *testing.T) {
	const deployments = 20
	assert.Less(t, measureRollouts(t.Context(), shared(), deployments), 6*deployments)
}

func TestAGraphWritesItsRecordOnce(t *testing.T) {
	const nodes = 100
	f := measureNodes(t.Context(), shared(), nodes, 1)
	assert.Equal(t, samples{nodes + 1}, f.first.writes)
	assert.Equal(t, samples{nodes + 1}, f.destroy.writes)
	assert.Less(t, f.recordKB.median(), 1.0)
}

func TestAnInsertionLeavesThePassIdle(t *testing.T) {
	before, after := measureInsertion(t.Context(), shared(), 200, 1)
	assert.Equal(t, samples{0}, after.requests)
	assert.Less(t, after.allocations.median(), 1.2*before.allocations.median())
}

func TestANewHolderWakesNoOther(t *testing.T) {
	const holders = 50
	grow, woken := measureHolders(t.Context(), shared(), holders)
	assert.Zero(t, woken)
	assert.Less(t, int(grow.writes.median()), 6*holders, "the finalizer, the record, the object, the status and an event")
}

func TestTargetsAreFreeWhenIdleAndKeepTheirWatchesForANewToken(t *testing.T) {
	const targets = 3
	srv := shared()
	address, stopProxies := serveProxies(srv.config)
	defer stopProxies()
	srv.proxies = dialProxies(address)
	f := startTargetFleet(t.Context(), srv, []*server{srv}, targets)
	defer f.stop()

	r := measureTargets(t.Context(), f)
	require.Positive(t, f.traffic().Lists, "the proxies must recognise a list")
	assert.Zero(t, r.hubRequestsWhenIdle)
	open := Traffic{OpenConnections: targets, OpenWatches: 6 * targets}
	assert.Equal(t, open, r.idle)
	assert.Equal(t, open.plus(Traffic{Tokens: targets, Requests: 2 * targets}), r.rotation, "a review of the token, and the write")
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
