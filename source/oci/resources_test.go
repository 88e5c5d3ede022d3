package oci_test

import (
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/source/oci"
)

func addon(s *kube.Scope, from oci.Values, changes ...func(*resources.Values)) *resources.Resources {
	v := resources.Values{Name: "addon", Source: oci.New(s, from)}
	for _, change := range changes {
		change(&v)
	}
	return resources.New(s, v)
}

func valueOf(e *fixture.Env, name string) string {
	return fixture.Get(e, name, &corev1.ConfigMap{}).Data["key"]
}

func withClaim() []entry {
	claim, web := fixture.Claim("data"), fixture.DeploymentOn("data", "web")
	claim.APIVersion, claim.Kind, web.APIVersion, web.Kind = "v1", "PersistentVolumeClaim", "apps/v1", "Deployment"
	return []entry{file("claim.yaml", string(must(yaml.Marshal(claim)))), file("web.yaml", string(must(yaml.Marshal(web))))}
}

func TestAMovedTagChangesNothingUntilTheValuesChange(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"), configMap("b", "1"))
	e.Deploy(addon(e.Scope(), s.values("main")))

	s.pushFolder("main", configMap("a", "2"))
	e.Restart()
	s.emptyCache()
	e.Deploy(addon(e.Scope(), s.values("main")))
	assert.Empty(t, e.Tap.Writes())

	patched := func(v *resources.Values) { v.Patches = []patch.Patch{{Patch: "metadata: {labels: {patched: 'yes'}}"}} }
	e.Deploy(addon(e.Scope(), s.values("main"), patched))
	assert.Equal(t, "2", valueOf(e, "a"))
	assert.False(t, e.Exists("b", &corev1.ConfigMap{}))

	s.pushFolder("next", configMap("a", "3"))
	e.Deploy(addon(e.Scope(), s.values("next"), patched))
	assert.Equal(t, "3", valueOf(e, "a"))

	e.Deploy(resources.New(e.Scope(), resources.Values{Name: "addon", YAML: []byte(configMap("a", "4").content)}))
	assert.NotContains(t, e.Records()[0].Data["record.json"], stored.PinNote)
}

func TestAnIdleReconcileSendsNoRequestWithOnlyTheListedRights(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"))
	s.requirePassword()
	e.Create(s.pullSecret("pull", password))
	build := func() *resources.Resources { return addon(e.Scope(), withPullSecrets(s.values("main"), "pull")) }
	e.RestartAs(cp.User(t, e.Namespace, must(build().Permissions(t.Context())).Rules()...))
	e.Deploy(build())
	e.Eventually("a reconcile is idle", func() bool {
		e.Tap.Reset()
		s.requests.Store(0)
		e.Deploy(build())
		return len(e.Tap.Requests()) == 0
	})
	assert.Zero(t, s.requests.Load())
}

func TestTheStatusOfARefusalNamesTheRegistryButNoPassword(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.requirePassword()
	e.Create(s.pullSecret("pull", "guessed-password"))
	assert.EqualError(t, addon(e.Scope(), withPullSecrets(s.values("main"), "pull")).Deploy(t.Context()),
		"resources/addon: "+s.values("main").Reference+": "+s.host+" has answered 401 Unauthorized to the credentials in PullSecrets")
}

func TestAnEmptyFolderRemovesObjectsOnlyIfAllowed(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"))
	s.pushFolder("empty")
	e.Deploy(addon(e.Scope(), s.values("main")))
	assertTerminal(t, addon(e.Scope(), s.values("empty")).Deploy(t.Context()), "holds no object")
	require.True(t, e.Exists("a", &corev1.ConfigMap{}))
	e.Deploy(addon(e.Scope(), s.values("empty"), func(v *resources.Values) { v.AllowEmpty = true }))
	assert.False(t, e.Exists("a", &corev1.ConfigMap{}))
}

func TestThePinIsWrittenBeforeAnyObjectAndNotByAPlan(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "planned"))
	assert.Len(t, must(addon(e.Scope(), s.values("main")).Plan(t.Context())), 1)
	assert.Empty(t, e.Tap.Writes())

	s.pushFolder("main", configMap("a", "1"))
	e.Tap.CrashAfter(1)
	require.Error(t, addon(e.Scope(), s.values("main")).Deploy(t.Context()))
	require.False(t, e.Exists("a", &corev1.ConfigMap{}))
	s.pushFolder("main", configMap("a", "2"))
	e.Restart()
	e.Deploy(addon(e.Scope(), s.values("main")))
	assert.Equal(t, "1", valueOf(e, "a"))
}

func TestFilesThatWereFetchedBeforeAnotherPinAreNotApplied(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"))
	late := addon(e.Scope(), s.values("main"))
	must(late.Observe(t.Context(), component.Ready))
	s.pushFolder("main", configMap("a", "2"))
	e.Deploy(addon(e.Scope(), s.values("main")))
	assert.Error(t, late.Deploy(t.Context()))
	assert.Equal(t, "2", valueOf(e, "a"))
}

func TestWhileTheRegistryIsDown(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"), configMap("b", "1"))
	graph := func(scope *kube.Scope, tag string) *component.Graph {
		g := component.NewGraph()
		first := g.Add("addon", addon(scope, s.values(tag), func(v *resources.Values) { v.AllowEmpty = true }))
		g.Add("other", resources.New(scope, resources.Values{Name: "other", YAML: []byte(configMap("c", "1").content)}), first)
		return g
	}
	e.Deploy(graph(e.Scope(), "main"))
	assertRetryable(t, graph(e.Scope(), "absent").Deploy(t.Context()), "absent: the registry does not have it")
	s.goDown()

	e.Delete("a", &corev1.ConfigMap{})
	e.Eventually("a running process repairs", func() bool {
		require.NoError(t, graph(e.Scope(), "main").Deploy(t.Context()))
		return e.Exists("a", &corev1.ConfigMap{})
	})

	e.Restart()
	s.emptyCache()
	scope := e.Scope()
	assertRetryable(t, graph(scope, "main").Deploy(t.Context()), "503 Service Unavailable")
	_, _ = scope.Prune(t.Context())
	assert.Empty(t, e.Tap.Writes(), "a new process prunes nothing")

	s.requests.Store(0)
	e.Destroy(graph(e.Scope(kube.ForTeardown()), "main"))
	assert.False(t, e.Exists("a", &corev1.ConfigMap{}) || e.Exists("b", &corev1.ConfigMap{}) || e.Exists("c", &corev1.ConfigMap{}))
	assert.Zero(t, s.requests.Load())
}

func TestDestroyFollowsTheKeepPolicyWithoutTheRegistry(t *testing.T) {
	t.Parallel()
	for keep, wantKept := range map[kube.Keep]bool{kube.KeepData: true, kube.KeepNever: false} {
		e, s := fixture.NewSerial(t, cp), newServer(t)
		s.pushFolder("main", withClaim()[0])
		policy := func(v *resources.Values) { v.Policy.Keep = keep }
		require.NoError(t, addon(e.Scope(), s.values("main"), policy).Deploy(t.Context()))
		s.goDown()
		s.emptyCache()
		e.Restart()
		require.NoError(t, addon(e.Scope(), s.values("main"), policy).Destroy(t.Context()))
		var claim corev1.PersistentVolumeClaim
		assert.Equal(t, wantKept, e.Exists("data", &claim) && claim.DeletionTimestamp == nil)
	}
}

func TestAMigrationNeedsNoRegistryAtTheSourceAndCarriesThePin(t *testing.T) {
	source, destination, s := fixture.New(t, cp), fixture.NewSerial(t, cp), newServer(t)
	s.pushFolder("main", configMap("a", "1"))
	source.Deploy(addon(source.Scope(), s.values("main")))
	s.goDown()
	s.emptyCache()
	source.Restart()
	state := source.Move(addon(source.Scope(), s.values("main")))

	s.front.Store(nil)
	s.pushFolder("main", configMap("a", "2"))
	arriving := addon(destination.Scope(), s.values("main"))
	must(arriving.Observe(t.Context(), component.Ready)) // This loads what the tag names now.
	s.send(http.MethodDelete, "/manifests/main", nil)
	require.NoError(t, arriving.Restore(t.Context(), state))
	assert.Equal(t, "1", valueOf(destination, "a"))

	other := fixture.NewSerial(t, cp)
	require.NoError(t, addon(other.Scope(), s.values("main")).Restore(t.Context(), state), "the tag is gone")
}

func TestAMigrationThatCarriesClaimsStopsNothingWithoutTheManifests(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.pushFolder("main", withClaim()...)
	carried := func(v *resources.Values) { v.MigrateVia = fixture.Restic() }
	replicas := func() int32 { return *fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Replicas }
	require.NoError(t, addon(e.Scope(), s.values("main"), carried).Deploy(t.Context()))
	s.goDown()
	s.emptyCache()
	assertRetryable(t, addon(e.Scope(), s.values("main"), carried).Migrate(t.Context()), "503")
	assert.EqualValues(t, 1, replicas())

	require.NoError(t, addon(e.Scope(), s.values("main")).Migrate(t.Context()))
	assert.Zero(t, replicas())
}

func TestARetryGivesUpOnlyADigestThatTheRegistryHasDeleted(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	deploy := func() error {
		s.emptyCache()
		return addon(e.Scope(), s.values("main")).Deploy(t.Context())
	}
	first := s.pushFolder("main", configMap("a", "1"))
	require.NoError(t, deploy())
	s.pushFolder("main", configMap("a", "2"))
	require.NoError(t, e.Scope().Retry(t.Context()))
	require.NoError(t, deploy())

	s.send(http.MethodDelete, "/manifests/"+first, nil)
	assertRetryable(t, deploy(), "kubectl deploykit retry")
	assert.Equal(t, "1", valueOf(e, "a"))
	require.NoError(t, e.Scope().Retry(t.Context()))
	require.NoError(t, deploy())
	assert.Equal(t, "2", valueOf(e, "a"))
}

func TestAnEditedPinIsOnlyADigest(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	digest, other := s.pushFolder("main", configMap("a", "1")), s.pushFolder("other", configMap("a", "2"))
	e.Deploy(addon(e.Scope(), s.values("main")))
	pin := func(reference, digest string) {
		e.EditEntry(func(entry map[string]any) {
			entry["notes"] = map[string]string{string(stored.PinNote): must(stored.PinNote.Text(&stored.Pin{Reference: reference, Digest: digest}))}
		})
	}
	for _, edited := range []string{"", "other", "../../private/manifests/main", other + "?x", strings.ToUpper(other)} {
		pin(s.values("main").Reference, edited)
		s.requests.Store(0)
		assertTerminal(t, addon(e.Scope(), s.values("main")).Deploy(t.Context()), "has no valid digest")
		assert.Zero(t, s.requests.Load())
	}
	exact := s.values("main@" + digest)
	pin(exact.Reference, other)
	e.Deploy(addon(e.Scope(), exact))
	assert.Equal(t, "1", valueOf(e, "a"))
}

func TestWithoutARecordOnlyADigestIsAccepted(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	digest := s.pushFolder("main", configMap("a", "1"))
	assertTerminal(t, addon(e.Scope(kube.WithoutRecord()), s.values("main")).Deploy(t.Context()), "name a digest")
	e.Deploy(addon(e.Scope(kube.WithoutRecord()), s.values("main@"+digest)))
}

func TestManifestsFromARegistryAreNotTrusted(t *testing.T) {
	e, s, elsewhere := fixture.New(t, cp), newServer(t), cp.Namespace(t)
	object := func(kind, metadata string) entry {
		return file("a.yaml", "{apiVersion: v1, kind: "+kind+", metadata: {name: "+e.Namespace+"-x, "+metadata+"}}")
	}
	for tag, c := range map[string]struct {
		file entry
		says string
	}{
		"elsewhere":    {object("ConfigMap", "namespace: "+elsewhere), "resources.Values.ClusterWide"},
		"cluster-wide": {object("Namespace", ""), "resources.Values.ClusterWide"},
		"adopting":     {object("ConfigMap", "annotations: {policy.deploykit.io/adopt: Unowned}"), "TrustAnnotations"},
		"empty":        {file("a.yaml", ""), "AllowEmpty"},
		"chart":        {file("Chart.yaml", "version: 1.0.0"), "package helm"},
		"kustomize":    {file("base/kustomization.yaml", "resources: []"), "kustomize build"},
	} {
		s.pushFolder(tag, configMap("harmless", "1"), c.file)
		assertTerminal(t, addon(e.Scope(), s.values(tag)).Deploy(t.Context()), c.says)
		assert.False(t, e.Exists("harmless", &corev1.ConfigMap{}), tag)
	}
	e.Deploy(addon(e.Scope(), s.values("elsewhere"), func(v *resources.Values) {
		v.ClusterWide, v.FS = true, fstest.MapFS{"own.yaml": {Data: []byte(configMap("own", "1").content)}}
	}))
	assert.True(t, e.Exists("harmless", &corev1.ConfigMap{}) && e.Exists("own", &corev1.ConfigMap{}))
}
