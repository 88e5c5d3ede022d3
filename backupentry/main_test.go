package backupentry_test

import (
	"context"
	"log"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
)

const patience = 30 * time.Second

var (
	cp     *deploytest.ControlPlane
	scheme = runtime.NewScheme()
	shoot  = &metav1.OwnerReference{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "Shoot", Name: "shop", UID: "1"}
	// standIn lives as long as the control plane.
	standIn = sync.OnceValue(func() *backupentrytest.Controller {
		controller, err := backupentrytest.Start(context.Background(), cp.Config())
		if err != nil {
			log.Panic(err)
		}
		return controller
	})
)

func TestMain(m *testing.M) {
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, backupentrytest.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDs: backupentrytest.CRDs()}))
}

type deployer interface {
	component.DeployMigrateWaiter
	component.Observer
	component.Exporter
	component.PermissionLister
}

// kind builds one of the four components, for the tests that hold for several.
type kind struct {
	name  string
	build func(s *kube.Scope, name string, o options) deployer
	blank func() client.Object
}

var (
	core = kind{"core", func(s *kube.Scope, name string, o options) deployer {
		return backupentry.NewCore(s, backupentry.CoreValues{
			Name: name, BucketName: "old", SeedName: "east", MigrateTo: "west", OwnerReference: shoot, Options: o.common(), Policy: o.Policy,
		})
	}, func() client.Object { return &v1beta1.BackupEntry{} }}
	extension = kind{"extension", func(s *kube.Scope, name string, o options) deployer {
		v := extensionValues(name)
		v.Options, v.Policy = o.common(), o.Policy
		return backupentry.NewExtension(s, v)
	}, func() client.Object { return &v1alpha1.BackupEntry{} }}
	coreBucket = kind{"core bucket", func(s *kube.Scope, name string, o options) deployer {
		return backupentry.NewCoreBucket(s, backupentry.CoreBucketValues{
			Name: name, Type: "s3", Region: "eu", SeedName: "east", CredentialsRef: corev1.ObjectReference{Name: "keys"}, Options: o.common(), Policy: o.Policy,
		})
	}, func() client.Object { return &v1beta1.BackupBucket{} }}
	extensionBucket = kind{"extension bucket", func(s *kube.Scope, name string, o options) deployer {
		return backupentry.NewExtensionBucket(s, backupentry.ExtensionBucketValues{
			Name: name, Type: "s3", Region: "eu", SecretRef: corev1.SecretReference{Name: "keys"}, Options: o.common(), Policy: o.Policy,
		})
	}, func() client.Object { return &v1alpha1.BackupBucket{} }}

	entryKinds = []kind{core, extension}
	allKinds   = []kind{core, extension, coreBucket, extensionBucket}
)

func extensionValues(name string) backupentry.ExtensionValues {
	return backupentry.ExtensionValues{Name: name, Type: "s3", Region: "eu", BucketName: "old", SecretRef: corev1.SecretReference{Name: "keys"}}
}

// lab is one test's namespace, and its one object, which has the namespace's name.
type lab struct {
	t            *testing.T
	ctx          context.Context
	kind         kind
	name         string
	owner        *corev1.ConfigMap
	scopeOptions []kube.ScopeOption
	tap          *deploytest.Tap
	cluster      *kube.Cluster
}

func newLab(t *testing.T, k kind, scopeOptions ...kube.ScopeOption) *lab {
	t.Parallel()
	standIn()
	l := &lab{t: t, ctx: t.Context(), kind: k, name: cp.Namespace(t), scopeOptions: scopeOptions}
	l.owner = &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.name, Name: "owner"}}
	require.NoError(t, cp.Client().Create(l.ctx, l.owner))
	l.restart(cp.Config())
	return l
}

// each runs test for each kind, with and without a record.
func each(t *testing.T, kinds []kind, test func(*testing.T, *lab)) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) { test(t, newLab(t, k)) })
		t.Run(k.name+" without a record", func(t *testing.T) { test(t, newLab(t, k, kube.WithoutRecord())) })
	}
}

// restart stands for a new process.
func (l *lab) restart(cfg *rest.Config) {
	var err error
	l.tap = deploytest.NewTap(cfg)
	// Under a name of its own, the operator does not list and watch the objects of all other tests.
	l.cluster, err = kube.FromConfig(l.ctx, l.tap.Config(), kube.Options{Name: l.name, Scheme: scheme, WaitTimeout: patience})
	require.NoError(l.t, err)
}

func (l *lab) scope(scopeOptions ...kube.ScopeOption) *kube.Scope {
	return l.cluster.ScopeFor(l.owner, append(scopeOptions, l.scopeOptions...)...)
}

func (l *lab) with(o options) deployer { return l.kind.build(l.scope(), l.name, o) }
func (l *lab) build() deployer         { return l.with(options{}) }

func (l *lab) deploy(c component.Deployer) {
	l.t.Helper()
	require.NoError(l.t, component.OpWait(c).Deploy(l.ctx))
}

func (l *lab) destroy(c component.Deployer) {
	l.t.Helper()
	require.NoError(l.t, component.OpWait(c).Destroy(l.ctx))
}

func (l *lab) restore(c component.Deployer, state *component.State) {
	l.t.Helper()
	require.NoError(l.t, component.OpWait(c).Restore(l.ctx, state))
}

func (l *lab) migrate(c deployer) *component.State {
	l.t.Helper()
	state := new(component.State)
	require.NoError(l.t, component.OpWait(c).Migrate(l.ctx))
	require.NoError(l.t, c.Export(l.ctx, state))
	return state
}

func (l *lab) get() (client.Object, error) {
	object := l.kind.blank()
	return object, cp.Client().Get(l.ctx, client.ObjectKey{Namespace: l.name, Name: l.name}, object)
}

func (l *lab) live() client.Object {
	l.t.Helper()
	object, err := l.get()
	require.NoError(l.t, err)
	return object
}

// patch edits the object as another program would, and starts a new process, whose cache has seen that.
func (l *lab) patch(mergePatch string) {
	l.t.Helper()
	require.NoError(l.t, cp.Client().Patch(l.ctx, l.live(), client.RawPatch(types.MergePatchType, []byte(mergePatch))))
	l.restart(cp.Config())
}

func (l *lab) script(b backupentrytest.Behavior) { standIn().Script(l.name, b) }
func (l *lab) operations() string                { return strings.Join(standIn().Operations(l.name), " ") }

func (l *lab) awaitOperations(want string) {
	l.t.Helper()
	require.EventuallyWithT(l.t, func(t *assert.CollectT) { assert.Equal(t, want, l.operations()) }, patience, 10*time.Millisecond)
}

// awaitStatus waits until c's status on the way to goal has text in it.
func (l *lab) awaitStatus(c deployer, goal component.Goal, text string) (seen component.Observation) {
	l.t.Helper()
	require.Eventually(l.t, func() bool {
		seen, _ = c.Observe(l.ctx, goal)
		return strings.Contains(seen.Message, text)
	}, patience, 10*time.Millisecond)
	return seen
}

// awaitAnswer waits until the stand-in has taken up the request of that time, and reports state for it.
func (l *lab) awaitAnswer(requested time.Time, state v1beta1.LastOperationState) {
	l.t.Helper()
	require.EventuallyWithT(l.t, func(t *assert.CollectT) {
		live, err := l.get()
		require.NoError(t, err)
		assert.Equal(t, requested.UTC().Format(time.RFC3339Nano), live.GetAnnotations()[constants.GardenerTimestamp])
		assert.NotContains(t, live.GetAnnotations(), constants.GardenerOperation)
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
		require.NoError(t, err)
		reported, _, err := unstructured.NestedString(fields, "status", "lastOperation", "state")
		require.NoError(t, err)
		assert.EqualValues(t, state, reported)
	}, patience, 10*time.Millisecond)
}

func (l *lab) requireKept() {
	l.t.Helper()
	require.Nil(l.t, l.live().GetDeletionTimestamp())
	require.Subset(l.t, []metav1.OwnerReference{*shoot}, l.live().GetOwnerReferences())
	require.NotContains(l.t, l.operations(), "Delete")
}

// options are the values that a test sets on any kind.
type options struct {
	ReconcileToken    string
	Timeout, Interval time.Duration
	Clock             clock.PassiveClock
	Policy            kube.Policy
}

func (o options) common() backupentry.Options {
	return backupentry.Options{ReconcileToken: o.ReconcileToken, Timeout: o.Timeout, Interval: o.Interval, Clock: o.Clock}
}
