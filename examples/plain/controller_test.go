package plain_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/plain"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, deploytest.Options{})) }

func TestTheSidecarComesReturnsAndGoes(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	mgr, err := manager.New(cp.Config(), manager.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	require.NoError(t, err)
	require.NoError(t, plain.Setup(mgr))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(ctx) }()
	defer func() {
		stop()
		assert.NoError(t, <-stopped)
	}()

	c, metadata := cp.Client(), metav1.ObjectMeta{Namespace: cp.Namespace(t), Name: "shop", Labels: map[string]string{"example.com/backup": "yes"}}
	app := &appsv1.Deployment{ObjectMeta: metadata, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: metadata.Labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: metadata.Labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "shop", Image: "shop:1"}}},
		},
	}}
	owner := &corev1.ConfigMap{ObjectMeta: metadata, Data: map[string]string{"image": "backup:1"}}
	await := func(containers int) {
		t.Helper()
		require.Eventually(t, func() bool {
			return c.Get(ctx, client.ObjectKeyFromObject(app), app) == nil && len(app.Spec.Template.Spec.Containers) == containers
		}, time.Minute, 10*time.Millisecond)
	}

	require.NoError(t, errors.Join(c.Create(ctx, owner), c.Create(ctx, app)))
	await(2)
	require.NoError(t, c.Patch(ctx, app, client.RawPatch(types.JSONPatchType, []byte(`[{"op":"remove","path":"/spec/template/spec/containers/1"}]`))))
	await(2)
	require.NoError(t, c.Delete(ctx, owner))
	await(1)
}
