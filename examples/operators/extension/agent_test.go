package main

import (
	"fmt"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// The shoot has an API server of its own. Two namespaces stand for its control plane before and after a migration.
func TestAgentInShoot(t *testing.T) {
	ctx := t.Context()
	shoot, err := deploytest.Start(ctx, deploytest.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, shoot.Stop()) })
	source, destination := newExtension(t, shoot), newExtension(t, shoot)
	agent := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: agentName}}
	account, cluster := &corev1.ServiceAccount{ObjectMeta: agent.ObjectMeta}, metav1.ObjectMeta{Name: agentName}
	binding := &rbacv1.ClusterRoleBinding{ObjectMeta: cluster}
	objects := []client.Object{agent, account, binding, &rbacv1.ClusterRole{ObjectMeta: cluster}}
	read := func(object client.Object) error {
		return shoot.Client().Get(ctx, client.ObjectKeyFromObject(object), object)
	}
	assertRepair := func() {
		require.NoError(t, shoot.Client().Delete(ctx, binding))
		eventually(t, func(c *assert.CollectT) { assert.NoError(c, read(binding)) })
	}

	t.Log("The agent is deployed, and what an earlier release has deployed is pruned")
	source.create(constants.GardenerOperationWaitForState)
	retired := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "retired"}}
	source.deployAsEarlierRelease(retired)
	require.NoError(t, read(retired))
	source.ask(constants.GardenerOperationReconcile)
	source.awaitSuccess()
	assert.True(t, apierrors.IsNotFound(read(retired)))
	for _, object := range objects {
		require.NoError(t, read(object))
	}
	deployed := agent.DeepCopy()

	t.Log("Drift in the shoot is repaired, with no request from the gardenlet")
	assertRepair()

	t.Log("The agent runs on through a migration")
	source.ask(constants.GardenerOperationMigrate)
	source.awaitSuccess()
	state := source.Status.State
	source.delete()
	destination.create(constants.GardenerOperationWaitForState)
	destination.setState(state)
	destination.ask(constants.GardenerOperationRestore)
	destination.awaitSuccess()
	require.NoError(t, read(agent))
	assert.Equal(t, deployed.UID, agent.UID)
	assert.Equal(t, deployed.Spec, agent.Spec)
	assertRepair()

	t.Log("The agent goes with its Extension")
	destination.delete()
	for _, object := range objects {
		assert.True(t, apierrors.IsNotFound(read(object)), "%T", object)
	}

	t.Log("Without the kubeconfig, a deletion waits until the agent is abandoned")
	last := newExtension(t, shoot)
	last.create(constants.GardenerOperationReconcile)
	last.awaitSuccess()
	require.NoError(t, cp.Client().Delete(ctx, last.kubeconfig))
	last.awaitDescription("kubeconfig")
	require.NoError(t, cp.Client().Delete(ctx, last.Extension))
	last.awaitDescription(reconciler.AbandonAnnotation)
	last.annotate(reconciler.AbandonAnnotation, "true")
	last.awaitGone()
	assert.NoError(t, read(agent))
}

func eventually(t *testing.T, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, patience/1000)
}

// extension is an Extension, with the gardenlet's side of the protocol.
type extension struct {
	*v1alpha1.Extension
	t          *testing.T
	kubeconfig *corev1.Secret
}

// newExtension prepares a control plane's namespace for the shoot.
func newExtension(t *testing.T, shoot *deploytest.ControlPlane) *extension {
	admin, namespace := shoot.Config(), cp.Namespace(t)
	kubeconfig, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"shoot": {Server: admin.Host, CertificateAuthorityData: admin.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"shoot": {ClientCertificateData: admin.CertData, ClientKeyData: admin.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{"shoot": {Cluster: "shoot", AuthInfo: "shoot"}},
		CurrentContext: "shoot",
	})
	require.NoError(t, err)
	e := &extension{
		t:          t,
		Extension:  &v1alpha1.Extension{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: agentName}},
		kubeconfig: &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "gardener"}, Data: map[string][]byte{"kubeconfig": kubeconfig}},
	}
	require.NoError(t, cp.Client().Create(t.Context(), e.kubeconfig))
	return e
}

func (e *extension) create(operation string) {
	e.Annotations, e.Spec.Type = map[string]string{constants.GardenerOperation: operation}, agentName
	require.NoError(e.t, cp.Client().Create(e.t.Context(), e.Extension))
}

func (e *extension) deployAsEarlierRelease(objects ...client.Object) {
	seed, err := kube.FromConfig(e.t.Context(), cp.Config(), kube.Options{Name: name, Scheme: cp.Client().Scheme()})
	require.NoError(e.t, err)
	shoot := seed.ScopeFor(e.Extension).In("shoot", kube.Target{KubeconfigSecret: "gardener", Namespace: "kube-system"})
	require.NoError(e.t, resources.New(shoot, resources.Values{Name: "earlier", Objects: objects}).Deploy(e.t.Context()))
}

func (e *extension) ask(operation string) { e.annotate(constants.GardenerOperation, operation) }

func (e *extension) annotate(key, value string) {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)
	require.NoError(e.t, cp.Client().Patch(e.t.Context(), e.Extension, client.RawPatch(types.MergePatchType, patch)))
}

func (e *extension) setState(state *runtime.RawExtension) {
	patch := client.MergeFrom(e.DeepCopy())
	e.Status.State = state
	require.NoError(e.t, cp.Client().Status().Patch(e.t.Context(), e.Extension, patch))
}

func (e *extension) delete() {
	require.NoError(e.t, cp.Client().Delete(e.t.Context(), e.Extension))
	e.awaitGone()
}

func (e *extension) read() error {
	return cp.Client().Get(e.t.Context(), client.ObjectKeyFromObject(e), e.Extension)
}

func (e *extension) lastOperation(c *assert.CollectT) v1beta1.LastOperation {
	require.NoError(c, e.read())
	require.NotNil(c, e.Status.LastOperation)
	return *e.Status.LastOperation
}

func (e *extension) awaitSuccess() {
	e.t.Helper()
	eventually(e.t, func(c *assert.CollectT) {
		last := e.lastOperation(c)
		assert.Equal(c, v1beta1.LastOperationStateSucceeded, last.State, last.Description)
		assert.NotContains(c, e.Annotations, constants.GardenerOperation)
	})
}

func (e *extension) awaitDescription(part string) {
	e.t.Helper()
	eventually(e.t, func(c *assert.CollectT) { assert.Contains(c, e.lastOperation(c).Description, part) })
}

func (e *extension) awaitGone() {
	e.t.Helper()
	eventually(e.t, func(c *assert.CollectT) {
		assert.True(c, apierrors.IsNotFound(e.read()), "%+v", e.Status.LastOperation)
	})
}
