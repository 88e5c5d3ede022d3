package targets_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

type (
	owner   = fixture.Owner
	options = reconciler.Options[*owner]
	spec    = map[string]string
)

// operator is a manager with one controller and one worker, in a namespace of its own. There is a namespace on the shoot
// for it, and a Secret "kubeconfig" for the shoot's administrator.
type operator struct {
	*fixture.Env
	t      *testing.T
	cp     *deploytest.ControlPlane
	opts   options
	config *rest.Config
	there  *fixture.Env
	// sent has the requests to other clusters.
	sent requests
	stop func()
}

func newOperator(t *testing.T, opts options) *operator {
	t.Helper()
	t.Parallel()
	return newOperatorOn(t, hub, fixture.NewSerial(t, shoot), opts)
}

func newOperatorOn(t *testing.T, cp *deploytest.ControlPlane, there *fixture.Env, opts options) *operator {
	t.Helper()
	op := &operator{Env: fixture.NewSerial(t, cp), t: t, cp: cp, opts: opts, config: cp.Config(), there: there, stop: func() {}}
	op.opts.For, op.opts.Name = &owner{}, strings.ReplaceAll(op.Namespace, "-", "_")
	op.opts.Conditions = func(o *owner) *[]metav1.Condition { return &o.Status.Conditions }
	op.Options.Targets.WrapTransport = op.sent.wrap
	if op.opts.Build == nil {
		op.opts.Build = op.build
	}
	op.setKubeconfig("kubeconfig", shoot.Config())
	return op
}

// target is the one that the spec describes.
func (op *operator) target(s *kube.Scope, o *owner) *kube.Scope {
	t := kube.Target{KubeconfigSecret: cmp.Or(o.Spec["secret"], "kubeconfig"), Namespace: cmp.Or(o.Spec["namespace"], op.there.Namespace), ServiceAccount: o.Spec["account"], Gone: o.Spec["gone"] != ""}
	switch o.Spec["where"] {
	case "hub":
		t.KubeconfigSecret, t.Namespace = "", o.Spec["namespace"]
	case "own":
		return s
	}
	return s.In(cmp.Or(o.Spec["name"], "shoot"), t)
}

// build has a ConfigMap on the target for each word of the spec's "objects".
func (op *operator) build(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	if o.Spec["build"] == "fails" {
		return nil, component.Terminal(errors.New("the build fails"))
	}
	g := component.NewGraph()
	for name := range strings.FieldsSeq(o.Spec["objects"]) {
		g.Add(name, component.When(o.Spec["off"] == "", configMap(op.target(s, o), name, o.Spec["value"])))
	}
	return g, nil
}

func configMap(s *kube.Scope, name, value string) *resources.Resources {
	return resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.ConfigMap(name, "value", value)}})
}

// start replaces the process, if there is one.
func (op *operator) start() *operator {
	op.t.Helper()
	op.stop()
	op.Tap = deploytest.NewTap(op.config)
	mgrOptions, err := reconciler.Sharded(manager.Options{
		Scheme: hub.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, LeaderElectionReleaseOnCancel: true,
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{op.Namespace: {}}},
		Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	}, op.Options, &owner{})
	require.NoError(op.t, err)
	mgr, err := manager.New(op.Tap.Config(), mgrOptions)
	require.NoError(op.t, err)
	op.Cluster, err = kube.FromManager(mgr, op.Options)
	require.NoError(op.t, err)
	require.NoError(op.t, reconciler.Setup(mgr, op.Cluster, op.opts))
	ctx, cancel := context.WithCancel(op.t.Context())
	done := make(chan error)
	go func() { done <- mgr.Start(ctx) }()
	op.stop = sync.OnceFunc(func() {
		cancel()
		assert.NoError(op.t, <-done)
	})
	op.t.Cleanup(op.stop)
	return op
}

func (op *operator) create(name string, s spec, annotations ...string) {
	op.Create(&owner{Spec: s, ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: fixture.ConfigMap("", annotations...).Data}})
}

// set changes the spec of the owner "o" by pairs of key and value.
func (op *operator) set(pairs ...string) {
	fixture.Edit(op.Env, "o", &owner{}, func(o *owner) { maps.Copy(o.Spec, fixture.ConfigMap("", pairs...).Data) })
}

func (op *operator) annotate(key, value string) {
	fixture.Edit(op.Env, "o", &owner{}, func(o *owner) { metav1.SetMetaDataAnnotation(&o.ObjectMeta, key, value) })
}

// await returns "<reason>: <message>" of an owner's current condition, once that has all the texts.
func (op *operator) await(name string, texts ...string) (status string) {
	op.t.Helper()
	op.EventuallyWithT(func(t *assert.CollectT) {
		o := &owner{}
		require.NoError(t, op.cp.Client().Get(op.t.Context(), client.ObjectKey{Namespace: op.Namespace, Name: name}, o))
		ready := meta.FindStatusCondition(o.Status.Conditions, reconciler.ConditionReady)
		require.NotNil(t, ready)
		require.Equal(t, o.Generation, ready.ObservedGeneration)
		status = ready.Reason + ": " + ready.Message
		for _, text := range texts {
			require.Contains(t, status, text)
		}
	})
	return status
}

func (op *operator) ready(name string) {
	op.t.Helper()
	op.await(name, "Ready: all nodes")
}

// deploy creates the owner "o", and waits until it is ready.
func (op *operator) deploy(s spec) {
	op.t.Helper()
	op.create("o", s)
	op.ready("o")
}

func (op *operator) remove(name string) {
	op.t.Helper()
	op.Delete(name, &owner{})
	op.awaitGone(name)
}

func (op *operator) awaitGone(name string) {
	op.t.Helper()
	op.Eventually("the owner is released", func() bool { return !op.Exists(name, &owner{}) })
}

// step makes the owner "o" get a reconcile, and waits for its end.
func (op *operator) step() {
	op.t.Helper()
	op.set("step", rand.Text())
	op.ready("o")
}

func (op *operator) setKubeconfig(name string, cfg *rest.Config) {
	op.t.Helper()
	secret := &corev1.Secret{ObjectMeta: fixture.Meta("", name), Data: map[string][]byte{"value": kubeconfigOf(op.t, cfg)}}
	if data := secret.Data; op.Exists(name, &corev1.Secret{}) {
		fixture.Edit(op.Env, name, secret, func(s *corev1.Secret) { s.Data = data })
	} else {
		op.Create(secret)
	}
}

func kubeconfigOf(t *testing.T, cfg *rest.Config) []byte {
	t.Helper()
	text, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:  map[string]*clientcmdapi.Cluster{"c": {Server: cfg.Host, CertificateAuthorityData: cfg.CAData}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{"u": {Token: cfg.BearerToken, ClientCertificateData: cfg.CertData, ClientKeyData: cfg.KeyData}},
		Contexts:  map[string]*clientcmdapi.Context{"c": {Cluster: "c", AuthInfo: "u"}}, CurrentContext: "c",
	})
	require.NoError(t, err)
	return text
}

var onConfigMaps = fixture.Rule("", "configmaps", "get", "list", "watch", "create", "patch", "delete")

func accountObjects(namespace, name string, rules ...rbacv1.PolicyRule) []client.Object {
	named := fixture.Meta(namespace, name)
	return []client.Object{&corev1.ServiceAccount{ObjectMeta: named}, &rbacv1.Role{ObjectMeta: named, Rules: rules}, &rbacv1.RoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name}, Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Name: name, Namespace: namespace}},
	}}
}

// addAccount makes an account that has only a Role.
func addAccount(e *fixture.Env, name string, rules ...rbacv1.PolicyRule) {
	for _, obj := range accountObjects(e.Namespace, name, rules...) {
		e.Create(obj)
	}
}

// tokenOf returns a configuration with a new token of an account.
func tokenOf(t *testing.T, cp *deploytest.ControlPlane, namespace, account string) *rest.Config {
	t.Helper()
	request := &authenticationv1.TokenRequest{}
	require.NoError(t, cp.Client().SubResource("token").Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: fixture.Meta(namespace, account)}, request))
	cfg := rest.AnonymousClientConfig(cp.Config())
	cfg.BearerToken = request.Status.Token
	return cfg
}

// configMaps returns the names in a namespace, with "record" for each record.
func configMaps(t *testing.T, cp *deploytest.ControlPlane, namespace string) (names []string) {
	t.Helper()
	var list corev1.ConfigMapList
	require.NoError(t, cp.Client().List(t.Context(), &list, client.InNamespace(namespace), client.HasLabels{kube.OperatorLabel}))
	for _, c := range list.Items {
		if c.Data["record.json"] != "" {
			c.Name = "record"
		}
		names = append(names, c.Name)
	}
	return slices.Sorted(slices.Values(names))
}

func (op *operator) onShoot() []string { return configMaps(op.t, shoot, op.there.Namespace) }

// requests has the method and the URL of each.
type requests struct {
	mu  sync.Mutex
	all []string
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (r *requests) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		r.mu.Lock()
		r.all = append(r.all, request.Method+" "+request.URL.RequestURI())
		r.mu.Unlock()
		return next.RoundTrip(request)
	})
}

// take returns the requests since the last call.
func (r *requests) take() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := r.all
	r.all = nil
	return all
}
