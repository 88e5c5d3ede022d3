package app_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestConsumerWaitsForItsProviderAndGetsCredentials(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes))
	s.exec.Run = func(app.Command) ([]byte, error) {
		return []byte("creating the user\r\npassword: a:b: c\r\ndb.name:wiki"), nil
	}
	done := make(chan error)
	go func() { done <- s.app("wiki").Deploy(t.Context()) }()
	s.Eventually("the request is stored", func() bool { return s.Exists("wiki-request", &corev1.ConfigMap{}) })
	assert.False(t, s.Exists("wiki", &appsv1.Deployment{}))

	s.Deploy(s.app("db"))
	require.NoError(t, <-done)
	s.Deploy(s.app("wiki"))
	assert.Equal(t, []string{"db: /create|rw|a b; c|wiki"}, s.commands())
	assert.Equal(t, map[string][]byte{"sa-db.password": []byte("a:b: c"), "sa-db.db.name": []byte("wiki")}, s.secret("wiki-accounts"))
	assert.ElementsMatch(t, []string{"sa-db/password", "sa-db/db.name", "public.pem"}, s.mounted("wiki"))
}

func TestOptionalProviderGivesItsAccountOnceInstalled(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes, `"OptionalDependencies": ["db"]`))
	s.Deploy(s.app("wiki"))
	assert.Empty(t, s.commands())
	s.Deploy(s.app("db"))
	s.Deploy(s.app("wiki"))
	assert.Contains(t, s.mounted("wiki"), "sa-db/password")
}

func TestWaitIgnoresAnOptionalProviderThatCameAfterDeploy(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes, `"OptionalDependencies": ["db"]`))
	wiki := s.app("wiki")
	require.NoError(t, wiki.Deploy(t.Context()))
	s.Deploy(s.app("db"))

	seen, err := wiki.Observe(t.Context(), component.Ready)
	require.NoError(t, err)
	require.True(t, seen.Done, "waits for: %s", seen)
	require.NoError(t, wiki.Wait(t.Context()))
	assert.Empty(t, s.commands())
}

func TestAllUnmetDependenciesAreInOneError(t *testing.T) {
	s := newSite(t, descriptor("db", "1.9"), descriptor("ldap", "3"), descriptor("wiki", "1",
		`"Dependencies": [{"name": "db", "version": ">=1.10"}, "mail", "nginx", {"type": "client", "name": "us", "version": "<0.0.0"},
			{"type": "client", "name": "them", "version": "<0.0.0"}, {"type": "package", "name": "libc", "version": "2:1~rc"}]`,
		`"OptionalDependencies": [{"name": "ldap", "version": "<3"}, "absent"]`))
	s.Deploy(s.app("db"))
	s.Deploy(s.app("ldap"))
	s.refuses(s.app("wiki", func(v *app.Values) { v.Client.Name = "us" }),
		"unmet dependencies: the client us is forbidden; db is at 1.9, but must be >=1.10; ldap is at 3, but must be <3; mail is not installed")
}

func TestCycleIsNamed(t *testing.T) {
	s := newSite(t, descriptor("a", "1", `"Dependencies": ["b"]`), descriptor("b", "1", `"Dependencies": ["c"]`), descriptor("c", "1", `"Dependencies": ["a"]`))
	require.ErrorContains(t, s.step(s.app("a")), "b is not installed")
	require.ErrorContains(t, s.step(s.app("b")), "c is not installed")
	s.refuses(s.app("c"), "cycle: c -> a -> b -> c")
}

func TestRegisteredCopyServesOnceTheOverrideIsGone(t *testing.T) {
	s := newSite(t, descriptor("wiki", "2"))
	s.Create(fixture.ConfigMap("wiki-descriptor", "dogu.json", descriptor("wiki", "1")))
	s.refuses(s.app("wiki", at("2"), overridable), "ConfigMap wiki-descriptor", "test/wiki 2 is asked for")
	s.Deploy(s.app("wiki", overridable))
	s.Delete("wiki-descriptor", &corev1.ConfigMap{})
	s.Restart()
	s.Deploy(s.app("wiki", overridable))
	assert.Empty(t, s.Tap.Writes())
	assert.Equal(t, "images.test/wiki:1", s.pod("wiki").Containers[0].Image)
}

func TestNotRegisteredUntilReady(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	cp.Script(s.Namespace, "wiki", deploytest.Behavior{Running: true})
	var pending *component.PendingError
	require.ErrorAs(t, s.step(s.app("wiki")), &pending)
	installed, requested, err := s.app("wiki").Versions(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"", "1"}, []string{installed.String(), requested.String()})
}

func TestSetupSecretsSurviveACrashAtAnyWrite(t *testing.T) {
	fixture.SkipIfShort(t)
	t.Parallel()
	for n, crashed := 1, true; crashed; n++ {
		s := &site{Env: fixture.NewSerial(t, cp), t: t, source: apptest.Source{descriptor("wiki", "1")}, exec: &apptest.Executor{}}
		s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "wiki-secrets"), StringData: map[string]string{"admin.password": "from-setup"}})
		s.Tap.CrashAfter(n)
		_ = s.step(s.app("wiki"))
		crashed = s.Tap.Crashed()
		s.Restart()
		s.Deploy(s.app("wiki"))
		assert.Equal(t, "from-setup", string(s.secret("wiki-setup")["admin.password"]))
		assert.Contains(t, s.mounted("wiki"), "admin/password")
		assert.False(t, s.Exists("wiki-secrets", &corev1.Secret{}))
	}
}

func upgradable(t *testing.T) *site {
	t.Helper()
	s := newSite(t, descriptor("wiki", "1"), descriptor("wiki", "2", hooks), descriptor("wiki", "3", hooks))
	s.images["images.test/wiki:2"] = files("/pre", "new script")
	s.Deploy(s.app("wiki", at("1")))
	return s
}

func TestUpgradeRunsEachHookOnceInItsPod(t *testing.T) {
	s := upgradable(t)
	_, err := s.app("wiki", at("2")).Plan(t.Context())
	require.NoError(t, err)
	require.Empty(t, s.commands(), "a plan runs nothing")

	cp.Script(s.Namespace, "wiki", deploytest.Behavior{Running: true})
	s.Eventually("the hooks have run", func() bool { return s.step(s.app("wiki", at("2"))) != nil && len(s.scripts()) >= 2 })
	require.ErrorContains(t, s.app("wiki", at("2")).Migrate(t.Context()), "being upgraded from 1 to 2")
	s.Restart()
	cp.Script(s.Namespace, "wiki", deploytest.Behavior{})
	s.Deploy(s.app("wiki", at("2")))
	const script = "/tmp/deploykit-pre-upgrade"
	assert.Equal(t, []string{"wiki1: dd|of=" + script, "wiki1: chmod|700|" + script}, s.commands()[:2])
	assert.Equal(t, []string{"wiki1: " + script + "|1|2", "wiki2: /post|1|2"}, s.scripts())
	assert.Equal(t, "new script", string(s.exec.Commands()[0].Stdin))
}

func TestNoConflictRepeatsAnUpgradeScript(t *testing.T) {
	fixture.SkipIfShort(t)
	t.Parallel()
	for n, struck := 1, true; struck; n++ {
		s := &site{Env: fixture.NewSerial(t, cp), t: t, images: apptest.Images{"images.test/wiki:2": files("/pre", "script")}, exec: &apptest.Executor{}}
		s.source = apptest.Source{descriptor("wiki", "1", stores), descriptor("wiki", "2", hooks, stores)}
		s.Deploy(s.app("wiki", at("1")))
		s.Tap.Reset()
		s.Tap.Fail(n, http.StatusConflict)
		s.Deploy(s.app("wiki", at("2")))
		struck = len(s.Tap.Writes()) >= n
		assert.Equal(t, []string{"wiki1: /tmp/deploykit-pre-upgrade|1|2", "wiki2: /post|1|2"}, s.scripts(), "a conflict at write %d", n)
		s.Stop()
	}
}

func TestFailedPreUpgradeLeavesTheOldVersionRunning(t *testing.T) {
	s := upgradable(t)
	s.exec.Run = func(app.Command) ([]byte, error) { return nil, errors.New("exit code 1") }
	require.ErrorContains(t, s.app("wiki", at("2")).Deploy(t.Context()), "pre-upgrade from 1 to 2: exit code 1")
	assert.Equal(t, "images.test/wiki:1", s.pod("wiki").Containers[0].Image)
}

func TestUnsoundUpgradesAreRefused(t *testing.T) {
	s := upgradable(t)
	s.refuses(s.app("wiki", at("3")), "lacks the pre-upgrade script /pre")
	s.source = append(s.source, `{"Name": "other/wiki", "Version": "4", "Image": "wiki"}`)
	s.refuses(s.app("wiki", func(v *app.Values) { v.Name = "other/wiki" }), "another application")
	s.Deploy(s.app("wiki", at("2")))
	s.refuses(s.app("wiki", at("1")), "downgrade from 2")
	s.Deploy(s.app("wiki", at("1"), func(v *app.Values) { v.ForceUpgrade = true }))
	assert.Equal(t, "images.test/wiki:1", s.pod("wiki").Containers[0].Image)
	s.Deploy(s.app("wiki", func(v *app.Values) { v.Name, v.AllowNamespaceChange = "other/wiki", true }))
	assert.Equal(t, "wiki:4", s.pod("wiki").Containers[0].Image)
}

func withConsumer(t *testing.T) *site {
	t.Helper()
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes, stores))
	s.Deploy(s.app("db"))
	s.Deploy(s.app("wiki"))
	return s
}

func TestUninstallNeedsNoRegistry(t *testing.T) {
	s := withConsumer(t)
	s.source = nil
	require.ErrorIs(t, s.app("db").Destroy(t.Context()), app.ErrRequired)
	s.Destroy(s.app("wiki", withData))
	s.Destroy(s.app("db"))
	assert.Equal(t, []string{"db: /create|rw|a b; c|wiki", "db: /remove|rw|a b; c|wiki"}, s.commands())
	assert.False(t, s.Exists("wiki", &corev1.PersistentVolumeClaim{}))
	assert.False(t, s.Exists("wiki-accounts", &corev1.Secret{}))
}

func TestDataStaysForAReinstallUntilItIsAskedToGo(t *testing.T) {
	s := withConsumer(t)
	key, credentials, claim := s.secret("wiki-private"), s.secret("wiki-accounts"), fixture.Get(s.Env, "wiki", &corev1.PersistentVolumeClaim{})
	g := component.NewGraph()
	g.Add("wiki", component.When(false, s.app("wiki")))
	s.Deploy(g)
	require.False(t, s.Exists("wiki", &appsv1.Deployment{}))

	s.Deploy(s.app("wiki"))
	assert.Equal(t, key, s.secret("wiki-private"))
	assert.Equal(t, credentials, s.secret("wiki-accounts"))
	assert.Equal(t, claim.UID, fixture.Get(s.Env, "wiki", &corev1.PersistentVolumeClaim{}).UID)
	s.Destroy(s.app("wiki"))
	require.Len(t, s.commands(), 1)

	s.Destroy(s.app("wiki", withData))
	assert.Equal(t, []string{"db: /remove|rw|a b; c|wiki"}, s.commands()[1:])
	assert.False(t, s.Exists("wiki", &corev1.PersistentVolumeClaim{}))
	assert.False(t, s.Exists("wiki-private", &corev1.Secret{}))
	assert.False(t, s.Exists("wiki-accounts", &corev1.Secret{}))
}

func TestAnAccountThatALaterVersionDropsIsStillRemoved(t *testing.T) {
	s := withConsumer(t)
	s.source = append(s.source, descriptor("wiki", "2"))
	s.Deploy(s.app("wiki", at("2")))
	s.Destroy(s.app("wiki", withData))
	assert.Equal(t, []string{"db: /remove|rw|a b; c|wiki"}, s.commands()[1:])
}

func TestForcePassesOverDependantsAndFailedRemovals(t *testing.T) {
	force := func(v *app.Values) { v.ForceUninstall = true }
	s := withConsumer(t)
	s.exec.Run = func(app.Command) ([]byte, error) { return nil, errors.New("exit code 1") }
	require.ErrorContains(t, s.app("wiki", withData).Destroy(t.Context()), "removing the account at db")
	s.Destroy(s.app("wiki", withData, force))
	s.exec.Run = nil
	s.Deploy(s.app("wiki"))
	s.Destroy(s.app("db", force))
	assert.False(t, s.Exists("db", &appsv1.Deployment{}))
}

func TestMigrationCarriesKeysCredentialsAndConfiguration(t *testing.T) {
	from := withConsumer(t)
	fixture.Edit(from.Env, "wiki-config", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["mail.host"] = "by-hand" })
	var state component.State
	source := from.app("wiki")
	require.NoError(t, source.Migrate(t.Context()))
	require.NoError(t, source.WaitMigrate(t.Context()))
	require.NoError(t, source.Export(t.Context(), &state))
	assert.Zero(t, *fixture.Get(from.Env, "wiki", &appsv1.Deployment{}).Spec.Replicas)

	to := &site{Env: fixture.NewSerial(t, cp), t: t, source: from.source, exec: from.exec}
	to.Deploy(to.app("db"))
	require.ErrorContains(t, to.app("wiki", at("2")).Restore(t.Context(), &state), "test/wiki 2 is asked for")
	require.NoError(t, to.app("wiki").Restore(t.Context(), &state))
	to.Deploy(to.app("wiki"))
	assert.Equal(t, from.secret("wiki-private"), to.secret("wiki-private"))
	assert.Equal(t, from.secret("wiki-accounts"), to.secret("wiki-accounts"))
	assert.Contains(t, to.mounted("wiki"), "mail/host")

	require.NoError(t, from.app("wiki").Restore(t.Context(), &state), "the way back")
	assert.Equal(t, int32(1), *fixture.Get(from.Env, "wiki", &appsv1.Deployment{}).Spec.Replicas)
	require.NoError(t, from.app("wiki").Migrate(t.Context()))
	from.Destroy(from.app("wiki", withData))
	assert.Len(t, from.commands(), 1, "the account is neither made again nor removed")
}

func TestMigrationCarriesTheClaim(t *testing.T) {
	carried := func(v *app.Values) { v.Claim.MigrateVia = fixture.Restic() }
	source := newSite(t, descriptor("wiki", "1", stores))
	source.Deploy(source.app("wiki", carried))
	state := source.Move(source.app("wiki", carried))

	destination := *source
	destination.Env = fixture.NewSerial(t, cp)
	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{ExitCode: 1})
	require.ErrorContains(t, destination.app("wiki", carried).Restore(t.Context(), state), "claim wiki: Job wiki-fill")
	assert.False(t, destination.Exists("wiki", &appsv1.Deployment{}))

	require.NoError(t, source.app("wiki", carried).Restore(t.Context(), state))
	source.Deploy(component.When(false, source.app("wiki", carried)))
	g := component.NewGraph()
	g.Add("wiki", component.When(false, source.app("wiki", carried)))
	assert.ErrorContains(t, g.Migrate(t.Context()), "cannot carry claim wiki")
}

func TestTheWayBackRestoresReplicasThatAreLeftToOthers(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	scaled := func(v *app.Values) { v.Policy.CreateOnlyFields = []string{"spec.replicas"} }
	s.Deploy(s.app("wiki", scaled))
	fixture.Edit(s.Env, "wiki", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(2)) })
	s.Restart()
	state := s.Move(s.app("wiki", scaled))
	require.NoError(t, s.app("wiki", scaled).Restore(t.Context(), state))
	assert.Equal(t, int32(2), *fixture.Get(s.Env, "wiki", &appsv1.Deployment{}).Spec.Replicas)
}

func TestExistingClaimIsAdoptedOnlyIfValid(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", stores))
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: fixture.Meta("", "wiki"), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("9Gi")}},
	}}
	s.Create(claim)
	err := s.app("wiki", func(v *app.Values) { v.Claim.Validate = app.ValidateLonghorn }).Deploy(t.Context())
	require.ErrorIs(t, err, component.ErrNotOurs)
	require.ErrorContains(t, err, "no storage class")

	s.Deploy(s.app("wiki", func(v *app.Values) { v.Claim.Validate = func(*corev1.PersistentVolumeClaim) error { return nil } }))
	s.Destroy(s.app("wiki"))
	assert.Equal(t, claim.UID, fixture.Get(s.Env, "wiki", &corev1.PersistentVolumeClaim{}).UID)

	claim.Spec.StorageClassName, claim.Labels = new("longhorn"), map[string]string{"dogu": "wiki"}
	claim.Annotations = map[string]string{
		"volume.kubernetes.io/storage-provisioner": "driver.longhorn.io", "volume.beta.kubernetes.io/storage-provisioner": "driver.longhorn.io",
	}
	assert.NoError(t, app.ValidateLonghorn(claim))
}

func TestDeploysIdlesAndIsDestroyedOnTheFakeClient(t *testing.T) {
	c := fake.NewClientBuilder().Build()
	cluster, err := kube.FromClient(c, kube.Options{Name: "test", Health: alwaysHealthy("Deployment.apps", "PersistentVolumeClaim")})
	require.NoError(t, err)
	s := &site{
		Env: &fixture.Env{Cluster: cluster, Namespace: "apps"}, t: t, exec: &apptest.Executor{},
		source: apptest.Source{descriptor("db", "1", provides), descriptor("wiki", "1", consumes, stores)},
	}
	objects := func() (versions []string) {
		for _, list := range []client.ObjectList{&corev1.ConfigMapList{}, &appsv1.DeploymentList{}, &corev1.SecretList{}} {
			require.NoError(t, c.List(t.Context(), list))
			require.NoError(t, meta.EachListItem(list, func(item runtime.Object) error {
				versions = append(versions, item.(client.Object).GetName()+"@"+item.(client.Object).GetResourceVersion())
				return nil
			}))
		}
		return versions
	}
	require.NoError(t, s.step(s.app("db")))
	require.NoError(t, s.step(s.app("wiki")))
	before := objects()
	require.NoError(t, s.step(s.app("wiki")))
	assert.Equal(t, before, objects())

	require.ErrorIs(t, s.app("db").Destroy(t.Context()), app.ErrRequired)
	require.NoError(t, s.app("wiki").Destroy(t.Context()))
	require.NoError(t, s.app("db").Destroy(t.Context()))
	assert.Len(t, objects(), 3, "only the two private keys and the credentials stay")
}

func alwaysHealthy(kinds ...string) health.Checks {
	checks := health.Checks{}
	for _, kind := range kinds {
		checks[schema.ParseGroupKind(kind)] = func(*unstructured.Unstructured) health.Status { return health.Status{State: health.Healthy} }
	}
	return checks
}

func TestBadNameIsRefusedAndCanBeDestroyed(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"", "wiki", "test/..", "test/a%b", "a/b/c"} {
		named := func(v *app.Values) { v.Name = name }
		s.refuses(s.app("wiki", named), "Name: ")
		s.Destroy(s.app("wiki", named))
	}
}

func TestUpgradeThatIsStuckCanBeCalledOffOrForcedOn(t *testing.T) {
	s := upgradable(t)
	s.images["images.test/wiki:3"] = files("/pre", "newer script")
	s.exec.Run = func(c app.Command) ([]byte, error) {
		if c.Labels["app.kubernetes.io/version"] == "2" {
			return nil, errors.New("exit code 1")
		}
		return nil, nil
	}
	require.ErrorContains(t, s.app("wiki", at("2")).Deploy(t.Context()), "post-upgrade from 1 to 2")
	s.Deploy(s.app("wiki", at("1")))
	require.Error(t, s.app("wiki", at("2")).Deploy(t.Context()))
	assert.Len(t, s.scripts(), 4, "both hooks run anew")

	require.ErrorContains(t, s.app("wiki", at("3")).Deploy(t.Context()), "no longer runs the old version")
	s.Deploy(s.app("wiki", at("3"), func(v *app.Values) { v.ForceUpgrade = true }))
	assert.Equal(t, []string{"wiki3: /post|1|3"}, s.scripts()[4:])
}

func TestAccountIsMadeAgainOnlyIfItsCredentialsWereNotStored(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes))
	s.Deploy(s.app("db"))
	for _, crash := range []func(*deploytest.Tap, int){(*deploytest.Tap).CrashBefore, (*deploytest.Tap).CrashAfter} {
		s.exec.Run = func(app.Command) ([]byte, error) {
			crash(s.Tap, 1)
			return fmt.Appendf(nil, "password: attempt-%d", len(s.commands())), nil
		}
		s.Eventually("it has crashed", func() bool { return s.step(s.app("wiki")) != nil && s.Tap.Crashed() })
		s.Restart()
	}
	s.Deploy(s.app("wiki"))
	assert.Len(t, s.commands(), 2)
	assert.Equal(t, "attempt-2", string(s.secret("wiki-accounts")["sa-db.password"]))
}

func TestCredentialsOutlastAnEditOfTheirSecretDuringTheCommand(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes))
	s.Deploy(s.app("db"))
	s.exec.Run = func(app.Command) ([]byte, error) {
		accounts := &corev1.Secret{ObjectMeta: fixture.Meta(s.Namespace, "wiki-accounts")}
		label := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"backup": "daily"}}}`))
		return fmt.Appendf(nil, "password: attempt-%d", len(s.commands())), cp.Client().Patch(t.Context(), accounts, label)
	}
	s.Deploy(s.app("wiki"))
	assert.Len(t, s.commands(), 1)
	assert.Equal(t, "attempt-1", string(s.secret("wiki-accounts")["sa-db.password"]))
}

func TestPlanIsEmptyOnceInstalledAndRunsNoCommand(t *testing.T) {
	s := withConsumer(t)
	plan, err := s.app("wiki").Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, plan)
	plan, err = s.app("wiki", withData).PlanDestroy(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "the account at db would be removed")
	assert.Len(t, s.commands(), 1)
}
