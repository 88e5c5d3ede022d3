// Package backup_test runs the backup operator with real pods, restic and an S3 server.
package backup_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

const (
	web        = "deployment/web"
	containers = "{.spec.template.spec.containers[*].name}"
)

func TestBackupOperator(t *testing.T) {
	l := newLab(t)
	t.Run("from its manifests", func(t *testing.T) {
		l.Install(t, "backup-operator:dev", l.image, source+"/config/operator.yaml", source+"/config/role.yaml")
		l.inParallel(t, map[string]func(*testing.T, *lab){
			"a scheduled backup brings back a workload and a claim":   scheduledBackupIsRestored,
			"each pod of a StatefulSet gets its own files back":       statefulSetIsRestored,
			"a migrated configuration restores its source's snapshot": migrationKeepsSnapshots,
			"a killed prune stops neither backup nor restore":         killedPruneStopsNothing,
			"a database's dump is restored and queried":               dumpIsRestoredAndQueried,
			"a drill passes, and fails on a damaged repository":       drillFindsDamage,
			"a database is cloned, or says why it cannot be":          databaseIsCloned,
		})
	})
	// The installed operator serves every namespace, so these wait until it is gone.
	t.Run("as a process", func(t *testing.T) {
		l.inParallel(t, map[string]func(*testing.T, *lab){
			"it finishes after being killed":                  killedOperatorFinishes,
			"it adopts without restarting pods":               adoptionKeepsPods,
			"a database migrates with every acknowledged row": databaseMigratesWithEveryRow,
			"a volume starts from a backup, and migrates":     volumeIsFilledAndMigrates,
			"a restart after a restore keeps later writes":    restartKeepsLaterWrites,
		})
	})
}

func (l *lab) inParallel(t *testing.T, tests map[string]func(*testing.T, *lab)) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, l)
		})
	}
}

// startOperator starts an operator that serves only the sites.
func (l *lab) startOperator(t *testing.T, sites []*site, flags ...string) *harness.Operator {
	t.Helper()
	var namespaces []string
	for _, s := range sites {
		namespaces = append(namespaces, s.namespace)
	}
	command := []string{l.binary, "operator", "--leader-elect=false", "--image=" + l.image, "--namespaces=" + strings.Join(namespaces, ",")}
	operator := l.StartOperator(t, harness.Rules(t, source+"/config/role.yaml"), append(command, flags...)...)
	for _, s := range sites {
		t.Cleanup(s.deleteOwners) // The site's own cleanup comes after the operator's end.
	}
	return operator
}

func scheduledBackupIsRestored(t *testing.T, l *lab) {
	s := l.webSite(t)
	before := s.field(web, "{.spec.template}")
	data, uploads := s.fill(web, webData), s.fill(web, "/uploads")
	s.configure(`schedule: "* * * * *"`, webTarget, uploadsTarget)

	var session string
	harness.Eventually(t, func(c *assert.CollectT) {
		name, err := l.Try(t.Context(), "", "--namespace", s.namespace, "get", "backupsessions", "--output=jsonpath={.items[0].metadata.name}")
		assert.NoError(c, err)
		session = "backupsession/" + name
	})
	s.finish(session, "Succeeded")
	s.configure(`schedule: "* * * * *", suspend: true`, webTarget, uploadsTarget)
	s.await("cronjob/shop-backup", "{.spec.suspend}{.status.active}", "true")
	assert.Len(t, strings.Fields(s.field(session, "{.status.snapshots[*].duration}")), 2)

	s.wipe(web, webData)
	s.wipe(web, "/uploads")
	s.restore("unknown", "Deployment", "web", "0123456789abcdef", "Failed")
	s.restore("claim", "PersistentVolumeClaim", "uploads", s.snapshotOf(session, "persistentvolumeclaim-uploads"), "Succeeded")
	s.restore("workload", "Deployment", "web", s.snapshotOf(session, "deployment-web"), "Succeeded")
	assert.ElementsMatch(t, data, s.checksums(web, webData))
	assert.ElementsMatch(t, uploads, s.checksums(web, "/uploads"))

	stored := s.storedSnapshots()
	assert.Contains(t, stored, s.snapshotOf(session, "deployment-web"))
	s.kubectl("delete", config)
	assert.JSONEq(t, before, s.field(web, "{.spec.template}"))
	assert.ElementsMatch(t, stored, s.storedSnapshots())
}

// statefulSetIsRestored also has its repository on a claim, and a keep policy.
func statefulSetIsRestored(t *testing.T, l *lab) {
	s := l.site(t, "data-db-0", "data-db-1", "repository")
	s.apply(group + "kind: Repo\nmetadata: {name: offsite}\nspec: {secretName: offsite, claimName: repository}")
	s.apply(s.render("db.yaml"))
	s.configure(never+", keep: {last: 1}", "{kind: StatefulSet, name: db, paths: [/data]}")
	s.fill("db-0", "/data")
	s.fill("db-1", "/data")
	s.backUp("older", "Succeeded")
	first, second := s.fill("db-0", "/data"), s.fill("db-1", "/data")
	session := s.backUp("newer", "Succeeded")

	var kept []struct{ ID string }
	require.NoError(t, json.Unmarshal([]byte(s.kubectl("exec", "db-0", "--container=backup", "--", "restic", "snapshots", "--json")), &kept))
	assert.ElementsMatch(t, []struct{ ID string }{{s.snapshotOf(session, "statefulset-db-0")}, {s.snapshotOf(session, "statefulset-db-1")}}, kept)

	s.wipe("db-0", "/data")
	s.wipe("db-1", "/data")
	s.restore("all", "StatefulSet", "db", "latest", "Succeeded")
	assert.ElementsMatch(t, first, s.checksums("db-0", "/data"))
	assert.ElementsMatch(t, second, s.checksums("db-1", "/data"))
}

func migrationKeepsSnapshots(t *testing.T, l *lab) {
	old := l.webSite(t)
	data := old.fill(web, webData)
	old.configure(never, webTarget)
	snapshot := old.snapshotOf(old.backUp("last", "Succeeded"), "deployment-web")

	old.apply(configuration("migrate", never, webTarget))
	old.await(config, reason, "Migrated")
	assert.Equal(t, "true", old.field("cronjob/shop-backup", "{.spec.suspend}"))
	running := old.kubectl("get", "pods", "--selector=app=web", "--field-selector=status.phase!=Succeeded,status.phase!=Failed",
		"--output=jsonpath={.items[*].spec.containers[*].name}")
	assert.NotContains(t, running, "backup")
	old.await("pods", `{.items[?(@.metadata.labels.app=="web")].spec.containers[*].name}`, "app")
	old.backUp("late", "Failed")

	there := l.webSite(t)
	there.apply(configuration("restore", never, webTarget))
	there.await(config, reason, "AwaitingState")
	there.copyState(old, "shop-backupconfiguration-state")
	there.await(config, reason, "Ready")
	old.kubectl("delete", config)
	assert.Equal(t, []string{snapshot}, old.storedSnapshots())

	there.restore("moved", "Deployment", "web", snapshot, "Succeeded")
	assert.ElementsMatch(t, data, there.checksums(web, webData))
	next := there.snapshotOf(there.backUp("first", "Succeeded"), "deployment-web")
	assert.ElementsMatch(t, []string{snapshot, next}, old.storedSnapshots(), "backups go on in the old path")
}

func killedOperatorFinishes(t *testing.T, l *lab) {
	const ours = "cronjobs,jobs,roles,rolebindings,serviceaccounts,configmaps"
	s := l.webSite(t)
	operator := l.startOperator(t, []*site{s})
	template, objects := s.field(web, "{.spec.template}"), s.kubectl("get", ours, "--output=name")

	// Without its Secret the deployment stops half-way: the CronJob is there, and the sidecar is not.
	s.kubectl("delete", "secret/offsite")
	s.apply(configuration("", never, webTarget))
	s.await("cronjob/shop-backup", "{.spec.schedule}", "@yearly")
	operator.Kill()
	require.Equal(t, "app", s.field(web, containers))
	s.apply(s.render("repo.yaml"))
	operator.Start()
	// And once more while the workload rolls out and the repository is being created.
	s.await(web, containers, "app backup")
	operator.Kill()
	operator.Start()
	s.await(config, reason, "Ready")
	s.fill(web, webData)
	s.backUp("now", "Succeeded")
	s.kubectl("delete", "backupsession/now")

	// A finalizer on the CronJob stops the teardown half-way: the sidecar is gone, and the CronJob's rights are not.
	s.kubectl("patch", "cronjob/shop-backup", `--patch={"metadata": {"finalizers": ["example.com/hold"]}}`)
	s.kubectl("delete", config, "--wait=false")
	s.await(web, containers, "app")
	operator.Kill()
	s.kubectl("get", config, "rolebinding/shop-backup")
	s.kubectl("patch", "cronjob/shop-backup", "--type=merge", `--patch={"metadata": {"finalizers": null}}`)
	operator.Start()
	s.kubectl("delete", config, "--ignore-not-found")
	assert.JSONEq(t, template, s.field(web, "{.spec.template}"))
	assert.Equal(t, objects, s.kubectl("get", ours, "--output=name"))
}

func adoptionKeepsPods(t *testing.T, l *lab) {
	const (
		earlier = "--field-manager=earlier-operator"
		pods    = `{.items[?(@.metadata.labels.app=="web")].metadata.uid}`
	)
	s := l.site(t)
	l.startOperator(t, []*site{s}, "--adopt-from=earlier-operator")
	for manifest, manager := range map[string]string{"earlier-app.yaml": "--field-manager=owner", "earlier-schedule.yaml": earlier} {
		_, err := l.Try(t.Context(), s.render(manifest), "--namespace", s.namespace, "create", manager, "--filename", "-")
		require.NoError(t, err)
	}
	plain := s.field(web, "{.spec.template}")
	s.kubectl("patch", web, earlier, "--patch="+s.render("earlier-sidecar.yaml"))
	s.kubectl("rollout", "status", web)
	s.await("pods", "{.items[*].status.containerStatuses[*].ready}", "true true")
	pod, template, schedule := s.field("pods", pods), s.field(web, "{.spec.template}"), s.field("cronjobs", "{.items[*].metadata.uid}")

	s.configure(never, "{kind: Deployment, name: web, paths: [/data]}")
	s.fill(web, "/data")
	s.backUp("now", "Succeeded")
	assert.JSONEq(t, template, s.field(web, "{.spec.template}"))
	assert.Equal(t, pod, s.field("pods", pods))
	assert.Equal(t, schedule, s.field("cronjobs", "{.items[*].metadata.uid}"))
	assert.Equal(t, "trigger", s.field("cronjob/backup-shop", "{.spec.jobTemplate.spec.template.spec.containers[*].name}"))

	s.kubectl("delete", config)
	assert.JSONEq(t, plain, s.field(web, "{.spec.template}"))
	assert.Empty(t, s.field("cronjobs", "{.items[*].metadata.uid}"))
}
