package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, fixture.WithOwners())) }

// terminal runs the command against one namespace.
type terminal struct {
	*fixture.Env
	t          *testing.T
	kubeconfig string
	typed      string
}

func newTerminal(t *testing.T, e *fixture.Env) *terminal {
	t.Helper()
	term := &terminal{Env: e, t: t, kubeconfig: filepath.Join(t.TempDir(), "config")}
	term.logIn(cp.Config())
	return term
}

func (term *terminal) logIn(config *rest.Config) {
	term.t.Helper()
	require.NoError(term.t, clientcmd.WriteToFile(kubeconfigOf(config, term.Namespace), term.kubeconfig))
}

func kubeconfigOf(config *rest.Config, namespace string) clientcmdapi.Config {
	return clientcmdapi.Config{
		CurrentContext: "test",
		Contexts:       map[string]*clientcmdapi.Context{"test": {Cluster: "test", AuthInfo: "test", Namespace: namespace}},
		Clusters:       map[string]*clientcmdapi.Cluster{"test": {Server: config.Host, CertificateAuthorityData: config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"test": {ClientCertificateData: config.CertData, ClientKeyData: config.KeyData}},
	}
}

func (term *terminal) try(ctx context.Context, command string) (string, int) {
	var out bytes.Buffer
	code := run(ctx, append(strings.Fields(command), "--kubeconfig", term.kubeconfig), strings.NewReader(term.typed), &out, &out)
	return out.String(), code
}

func (term *terminal) run(command string, wantCode int) string {
	term.t.Helper()
	out, code := term.try(term.t.Context(), command)
	require.Equal(term.t, wantCode, code, out)
	return out
}

func (term *terminal) awaitStatus(text string, wantCode int) (out string) {
	term.t.Helper()
	require.EventuallyWithT(term.t, func(t *assert.CollectT) {
		var code int
		out, code = term.try(term.t.Context(), "status")
		assert.Contains(t, out, text)
		assert.Equal(t, wantCode, code, out)
	}, time.Minute, 50*time.Millisecond)
	return out
}

type options = reconciler.Options[*fixture.Owner]

func startControllers(t *testing.T, e *fixture.Env, all ...options) {
	t.Helper()
	managerOptions := manager.Options{Scheme: cp.Client().Scheme(), Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{e.Namespace: {}}}}
	managerOptions.Metrics.BindAddress, managerOptions.Controller.SkipNameValidation = "0", new(true)
	mgr, err := manager.New(cp.Config(), managerOptions)
	require.NoError(t, err)
	cluster, err := kube.FromManager(mgr, kube.Options{Name: fixture.Operator, Targets: e.Options.Targets})
	require.NoError(t, err)
	for _, opts := range all {
		opts.For, opts.Conditions = &fixture.Owner{}, func(o *fixture.Owner) *[]metav1.Condition { return &o.Status.Conditions }
		require.NoError(t, reconciler.Setup(mgr, cluster, opts))
	}
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
}

// startOperator serves owners that have a password, a Job and a Deployment, whose restarts need approval.
func startOperator(t *testing.T, e *fixture.Env) {
	t.Helper()
	startControllers(t, e, options{
		PausedAnnotation: "example.com/hold",
		Restarts:         reconciler.Restarts[*fixture.Owner]{NeedsApproval: func(*fixture.Owner) bool { return true }},
		Build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
			web, g := fixture.Deployment("", "web"), component.NewGraph()
			web.Spec.Template.Spec.Containers[0].Image = o.Spec["image"]
			g.Add("password", secret.New(s, secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}}))
			g.Add("setup", job.New(s, job.Values{Name: "setup", Pod: fixture.Pod("setup:1")}))
			g.Add("web", resources.New(s, resources.Values{Name: "web", Objects: []client.Object{web}}))
			return g, nil
		},
	})
}

func newShop(e *fixture.Env) {
	e.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "shop"), Spec: map[string]string{"image": "web:1"}})
}

func password(e *fixture.Env) string {
	return string(fixture.Get(e, "login", &corev1.Secret{}).Data["password"])
}

func TestFromAFailureToReadyAndThroughAHeldRestart(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	assert.Contains(t, term.run("status", 0), "No records found")
	startOperator(t, term.Env)
	cp.Script(term.Namespace, "setup", deploytest.Behavior{ExitCode: 3, Message: "no bucket"})
	newShop(term.Env)
	term.awaitStatus("kubectl deploykit retry owner.", exitNotReady)

	cp.Script(term.Namespace, "web", deploytest.Behavior{ExitCode: 1, Message: "\x1b[2J\u009b\u202e\nlogin with " + password(term.Env)})
	for _, out := range []string{term.awaitStatus("kubectl logs deployment.apps/web", exitNotReady), term.run("status owner/shop -o json", exitNotReady)} {
		assert.Contains(t, out, "login with")
		assert.NotContains(t, out, password(term.Env))
		assert.NotRegexp(t, "[\x1b\u009b\u202e]", out)
	}
	cp.Script(term.Namespace, "web", deploytest.Behavior{})
	cp.Script(term.Namespace, "setup", deploytest.Behavior{})
	term.run("retry owner/shop", 0)
	term.awaitStatus("Secret login  Healthy  (kept)", 0)
	assert.Equal(t, 2, cp.Runs(term.Namespace, "setup"))

	assert.Contains(t, term.run("approve owner/shop", exitFailed), "no such restart is held")
	fixture.Edit(term.Env, "shop", &fixture.Owner{}, func(o *fixture.Owner) { o.Spec["image"] = "web:2" })
	term.awaitStatus("kubectl deploykit approve", exitNotReady)
	assert.Contains(t, term.run("approve owner/shop", 0), "approved the restart of Deployment")
	term.awaitStatus("Healthy", 0)
	assert.Equal(t, "web:2", fixture.Get(term.Env, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers[0].Image)

	term.run("pause owner/shop", 0)
	term.awaitStatus("is stale", exitNotReady)
	term.run("resume owner/shop", 0)
	term.awaitStatus("Healthy", 0)
	assert.Contains(t, term.run("pause deploy/web", exitFailed), "is no owner")
}

func TestWrongUsage(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	for _, command := range []string{"nonsense", "owner", "owner web", "status -o yaml", "status a/b -A", "migrate a/b", "leftovers -A --destroy"} {
		term.run(command, exitUsage)
	}
	assert.Contains(t, term.run("owner nonsense/a", exitFailed), `no kind "nonsense"`)
	assert.Contains(t, term.run("status --help", 0), "kubectl deploykit status -A -o json")
}

func TestOwnerNamesAllWhoHoldAnObject(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	term.Deploy(resources.New(term.Scope(), resources.Values{Name: "web", Objects: []client.Object{fixture.Deployment("", "web")}}))
	other := term.Cluster.Scope(term.Namespace, "other")
	term.Deploy(resources.New(other, resources.Values{Name: "common", Objects: []client.Object{fixture.ConfigMap("common")}, Policy: kube.Policy{Shared: true}}))
	term.Deploy(sidecar.New(other, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: sidecar.Additions{ShareProcessNamespace: true}}))

	assert.Regexp(t, `(?s)owned by scope \S+/owner  \(component resources/web.*injected into by scope \S+/other`, term.run("owner deploy/web", 0))
	var shown struct{ Holders []relation }
	require.NoError(t, json.Unmarshal([]byte(term.run("owner ConfigMap/common -o json", 0)), &shown))
	require.Len(t, shown.Holders, 1)
	assert.Equal(t, "resources/common", shown.Holders[0].Component)
	assert.NotContains(t, term.run("status scope/other", 0), "resources/web")

	out, code := term.try(term.Soon(), "status --watch")
	assert.Equal(t, 0, code, out)
}

func TestLeftoversAreDeletedOnlyAfterAYes(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	term.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "alive")})
	term.deployFor("alive", fixture.Claim("used"), fixture.Claim("dropped"))
	term.deployFor("alive", fixture.Claim("used"))
	term.deployFor("gone", fixture.ConfigMap("settings"), fixture.Claim("data"))
	term.Deploy(resources.New(term.Scope(kube.WithoutRecord()), resources.Values{Name: "all", Objects: []client.Object{fixture.Claim("unrecorded")}}))

	assert.Regexp(t, `(?s)a record whose owner is gone.*/dropped  kept, and no longer used`, term.run("leftovers", 0))
	assert.Regexp(t, `(?s)would be deleted: ConfigMap \S+/settings.*nothing was deleted`, term.run("leftovers --destroy", exitFailed))
	assert.True(t, term.hasClaim("dropped"))

	term.typed = "yes\r\n"
	term.run("leftovers --destroy", 0)
	assert.False(t, term.Exists("settings", &corev1.ConfigMap{}))
	assert.Equal(t, []bool{true, false, true, true}, []bool{term.hasClaim("used"), term.hasClaim("dropped"), term.hasClaim("data"), term.hasClaim("unrecorded")})
	assert.Contains(t, term.run("leftovers --destroy", 0), "kept, and its owner is gone")
	assert.Equal(t, []bool{true, false, true}, []bool{term.hasClaim("used"), term.hasClaim("data"), term.hasClaim("unrecorded")})
}

func TestAnInterruptedMigrationGoesOn(t *testing.T) {
	source, destination := newTerminal(t, fixture.New(t, cp)), fixture.NewSerial(t, cp)
	startOperator(t, source.Env)
	newShop(source.Env)
	source.awaitStatus("Deployment web  Healthy", 0)
	migrate := "migrate owner/shop --to test --to-namespace "
	assert.Contains(t, source.run(migrate+"absent", exitFailed), "the source is untouched")
	assert.Contains(t, source.run(migrate+source.Namespace, exitFailed), "did not come from this source")

	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan int)
	go func() { _, code := source.try(ctx, migrate+destination.Namespace); ended <- code }()
	source.Eventually("the owner has arrived", func() bool { return destination.Exists("shop", &fixture.Owner{}) })
	interrupt()
	require.Equal(t, exitFailed, <-ended)
	origin := fixture.Get(destination, "shop", &fixture.Owner{}).Annotations["deploykit.io/migrated-from"]
	require.EqualValues(t, fixture.Get(source.Env, "shop", &fixture.Owner{}).UID, origin, "format version 1, so that a later plugin can go on")

	startOperator(t, destination)
	// A source that has saved anew differs from the copy.
	respell := func(old, next string) {
		fixture.Edit(destination, "shop-owner-state", &corev1.Secret{}, func(s *corev1.Secret) {
			s.Data[stateKey] = bytes.Replace(s.Data[stateKey], []byte(old), []byte(next), 1)
		})
	}
	respell(`"id":"`, `"id":"older`)
	assert.Contains(t, source.run(migrate+destination.Namespace, exitFailed), "the source has a newer state")
	respell(`"id":"older`, `"id":"`)
	assert.Contains(t, source.run(migrate+destination.Namespace, 0), "2/4 copying the state: done before")
	assert.False(t, source.Exists("shop", &fixture.Owner{}))
	assert.Equal(t, password(source.Env), password(destination))
	assert.Zero(t, cp.Runs(destination.Namespace, "setup"))
	assert.Contains(t, source.run(migrate+destination.Namespace, 0), "migrated already")
}

// part is one of several controllers of an owner. It generates a password, unless the spec says that it is refused.
func part(name string) options {
	return options{
		Name: name, ConditionType: name, Scope: []kube.ScopeOption{kube.WithName(name)}, Finalizer: "example.com/" + name, PausedAnnotation: "example.com/pause-" + name,
		Build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
			if o.Spec["refused"] == name {
				return nil, component.Invalid("spec.refused", "is set")
			}
			g := component.NewGraph()
			g.Add("password", secret.New(s, secret.Values{Name: name, Generate: []secret.Generator{secret.Password{}}}))
			return g, nil
		},
	}
}

func TestStatusShowsAControllerWhoseBuildHasNeverSucceeded(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	startControllers(t, term.Env, part("db"), part("backup"))
	term.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "shop"), Spec: map[string]string{"refused": "backup"}})
	term.awaitStatus("Healthy  (operator test-operator, scope db)", exitNotReady)
	assert.Contains(t, term.awaitStatus("spec.refused: is set", exitNotReady), "Failed  (operator test-operator, scope backup)")

	term.run("pause owner/shop", 0)
	assert.Equal(t, map[string]string{"example.com/pause-db": "true", "example.com/pause-backup": "true"}, fixture.Get(term.Env, "shop", &fixture.Owner{}).Annotations)
}

func TestAMigrationCarriesTheStateOfEveryController(t *testing.T) {
	source, destination := newTerminal(t, fixture.New(t, cp)), fixture.NewSerial(t, cp)
	startControllers(t, source.Env, part("db"), part("backup"))
	startControllers(t, destination, part("db"), part("backup"))
	newShop(source.Env)
	source.awaitStatus("Secret db  Healthy", 0)
	source.awaitStatus("Secret backup  Healthy", 0)
	source.run("migrate owner/shop --to test --to-namespace "+destination.Namespace, 0)
	for _, name := range []string{"db", "backup"} {
		assert.Equal(t, fixture.Get(source.Env, name, &corev1.Secret{}).Data, fixture.Get(destination, name, &corev1.Secret{}).Data)
	}
}

func TestTheFlagsOfKubectlApply(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	assert.Contains(t, term.run("status -n other --context test --request-timeout 30s", 0), "No records found in other")
	assert.Contains(t, term.run("status --context absent", exitFailed), "absent")
	assert.Contains(t, term.run("status --as nobody", exitFailed), `User "nobody" cannot list`)
}

func TestTheManualHasEveryReasonWithAWayOut(t *testing.T) {
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	require.NoError(t, err)
	for reason := range waysOut {
		assert.Contains(t, string(page), "`"+reason+"`")
	}
}
