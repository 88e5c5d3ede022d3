package deploytest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
)

func TestStartNamesTheMissingVariable(t *testing.T) {
	t.Setenv("KUBEBUILDER_ASSETS", "")
	_, err := deploytest.Start(t.Context(), deploytest.Options{})
	require.ErrorContains(t, err, "KUBEBUILDER_ASSETS")
}

func TestNothingOutlivesTheContext(t *testing.T) {
	before := goleak.IgnoreCurrent()
	t.Setenv("USE_EXISTING_CLUSTER", "true")
	t.Setenv("KUBECONFIG", t.TempDir()+"/absent")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	own, err := deploytest.Start(ctx, deploytest.Options{})
	require.NoError(t, err)
	assert.Contains(t, own.Config().Host, "https://127.0.0.1:")

	cancel()
	require.Eventually(t, func() bool {
		return own.Client().List(t.Context(), &corev1.NamespaceList{}) != nil
	}, patience, tick)
	require.NoError(t, own.Stop())
	require.Error(t, own.RestartAPIServer(t.Context()))
	goleak.VerifyNone(t, before)
}

func TestRestartKeepsDataUsersAndScripts(t *testing.T) {
	ns := cp.Namespace(t)
	user := newClient(t, cp.User(t, ns, rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs"}, Verbs: []string{"get", "watch"}}))
	cp.Script(ns, "task", deploytest.Behavior{Running: true})
	job := create(t, newJob(ns))
	await(t, job, func() bool { return job.Status.Active == 1 })
	open, err := user.Watch(t.Context(), &batchv1.JobList{}, client.InNamespace(ns))
	require.NoError(t, err)
	defer open.Stop()

	require.NoError(t, cp.RestartAPIServer(t.Context()))

	require.NoError(t, user.Get(t.Context(), client.ObjectKeyFromObject(job), job))
	assert.EqualValues(t, 1, job.Status.Active)
	cp.Script(ns, "task", deploytest.Behavior{})
	awaitCondition(t, job, batchv1.JobComplete)
	assert.Equal(t, 1, cp.Runs(ns, "task"))
}

func TestUserHoldsOnlyItsRules(t *testing.T) {
	ns, other := cp.Namespace(t), cp.Namespace(t)
	rule := rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"create"}}

	local := newClient(t, cp.User(t, ns, rule))
	require.NoError(t, local.Create(t.Context(), configMap(ns, "a")))
	assert.True(t, apierrors.IsForbidden(local.Delete(t.Context(), configMap(ns, "a"))))
	assert.True(t, apierrors.IsForbidden(local.Create(t.Context(), configMap(other, "a"))))

	global := newClient(t, cp.User(t, "", rule))
	require.NoError(t, global.Create(t.Context(), configMap(other, "a")))
}
