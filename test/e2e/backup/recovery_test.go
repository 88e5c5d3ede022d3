package backup_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// killPrune kills a slowed prune once it has its lock, and prints the exit code of the next restic.
const killPrune = `
locked() { for lock in "$RESTIC_REPOSITORY"/locks/*; do case ${lock##*/} in *[!0-9a-f]*) ;; *) return 0 ;; esac; done; return 1; }
restic prune >&2 &
until locked; do kill -0 $! || exit; done
kill -KILL $!; wait
restic snapshots >/dev/null 2>&1; echo $?`

func killedPruneStopsNothing(t *testing.T, l *lab) {
	const pod, lockedExitCode = "store-0", "11"
	s := l.site(t)
	s.rootClaims("data", "uploads", "repository")
	s.apply(group + "kind: Repo\nmetadata: {name: offsite}\nspec: {secretName: offsite, claimName: repository}")
	s.apply(s.render("store.yaml"))
	s.configure(never+", keep: {last: 1}", "{kind: StatefulSet, name: store, paths: [/data]}", uploadsTarget)
	s.fill(pod, "/data")
	s.backUp("first", "Succeeded")

	require.Equal(t, lockedExitCode, strings.TrimSpace(s.kubectl("exec", pod, "--container=backup", "--", "sh", "-c", killPrune)))
	data, uploads := s.fill(pod, "/data"), s.fill(pod, "/uploads")
	s.backUp("second", "Succeeded")

	// Both disks are lost.
	s.kubectl("scale", "statefulset/store", "--replicas=0")
	s.kubectl("delete", "backupsessions", "--all")
	s.kubectl("delete", "pvc/data", "pvc/uploads")
	s.rootClaims("data", "uploads")
	s.restore("claim", "PersistentVolumeClaim", "uploads", "latest", "Succeeded")
	s.kubectl("scale", "statefulset/store", "--replicas=1")
	s.kubectl("rollout", "status", "statefulset/store")
	require.Empty(t, s.checksums(pod, "/data"))
	s.restore("workload", "StatefulSet", "store", "latest", "Succeeded")
	assert.ElementsMatch(t, data, s.checksums(pod, "/data"))
	assert.ElementsMatch(t, uploads, s.checksums(pod, "/uploads"))
}

func dumpIsRestoredAndQueried(t *testing.T, l *lab) {
	target := func(dump string) string {
		return `{kind: StatefulSet, name: valkey, paths: [/data], dump: {command: [` + dump + `], file: /data/dump.rdb},
  before: [{command: [valkey-cli, incr, before]}], after: [{command: [valkey-cli, incr, after]}]}`
	}
	s := l.site(t)
	query := func(args ...string) string {
		return strings.TrimSpace(s.kubectl(append([]string{"exec", "valkey-0", "--container=app", "--", "valkey-cli"}, args...)...))
	}
	s.rootClaims("data")
	s.apply(strings.Replace(s.render("valkey.yaml"), "VALKEY_IMAGE", l.Image(t, "valkey-server", "valkey-cli"), 1))

	s.configure(never, target("valkey-cli, -p, '1', --rdb, '-'"))
	s.backUp("refused", "Failed")
	assert.Equal(t, "1", query("get", "after"), "the second hook runs after a failure")
	assert.Empty(t, s.storedSnapshots())

	s.configure(never, target("valkey-cli, --rdb, '-'"))
	query("rpush", "orders", "tea", "crème $HOME")
	s.backUp("now", "Succeeded")
	query("flushall")
	s.restore("undo", "StatefulSet", "valkey", "latest", "Succeeded")
	assert.Equal(t, "tea\ncrème $HOME", query("lrange", "orders", "0", "-1"))
	assert.Equal(t, "1", query("get", "before"))
	assert.Equal(t, "0", query("exists", "after"))
}

func restartKeepsLaterWrites(t *testing.T, l *lab) {
	const restoreExitCode = `{.items[?(@.metadata.labels.app=="web")].status.initContainerStatuses[0].state.terminated.exitCode}`
	s := l.site(t, "data", "uploads")
	l.startOperator(t, []*site{s})
	// A pod that is not ready keeps the session from taking its init containers out.
	s.apply(strings.Replace(s.render("web.yaml"), "  command:", `  readinessProbe: {exec: {command: [sh, -c, "[ ! -e /uploads/hold ]"]}, periodSeconds: 1}
          command:`, 1))
	s.configure(never, webTarget)
	restored := s.fill(web, webData)
	s.backUp("now", "Succeeded")
	s.wipe(web, webData)
	s.inDirectory(web, "/uploads", ": >hold")
	awaitRestoredPod := func() {
		s.await("pods", restoreExitCode+` {.items[?(@.metadata.labels.app=="web")].status.phase}`, "0 Running")
	}

	s.startRestore("undo", "Deployment", "web", "latest")
	awaitRestoredPod()
	require.ElementsMatch(t, restored, s.checksums(web, webData))
	later := s.fill(web, webData)
	s.kubectl("delete", "pods", "--selector=app=web")
	awaitRestoredPod()
	assert.ElementsMatch(t, later, s.checksums(web, webData))

	s.inDirectory(web, "/uploads", "rm hold")
	s.finish("restoresession/undo", "Succeeded")
	assert.ElementsMatch(t, later, s.checksums(web, webData))
}
