package fake_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/volume"
)

const namespace = "test"

func newClient(t *testing.T, objects ...client.Object) (c client.Client, writes *atomic.Int32) {
	t.Helper()
	scheme, writes := runtime.NewScheme(), &atomic.Int32{}
	require.NoError(t, errors.Join(clientscheme.AddToScheme(scheme), backupentrytest.AddToScheme(scheme)))
	return clientfake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).WithInterceptorFuncs(interceptor.Funcs{
		Apply: func(ctx context.Context, c client.WithWatch, obj runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
			writes.Add(1)
			return c.Apply(ctx, obj, opts...)
		},
		Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			writes.Add(1)
			return c.Patch(ctx, obj, patch, opts...)
		},
	}).Build(), writes
}

func TestEveryComponentLivesItsLifeOnTheFakeClient(t *testing.T) {
	type built interface {
		fixture.Movable
		component.Planner
	}
	pod := fixture.Pod("x:1")
	for name, c := range map[string]struct {
		build func(*kube.Scope) built
		// made is one of its objects, or nil if that is kept.
		made client.Object
	}{
		"resources": {func(s *kube.Scope) built {
			return resources.New(s, resources.Values{Name: "x", Objects: []client.Object{fixture.Deployment("", "x"), fixture.ConfigMap("x", "a", "b")}})
		}, &appsv1.Deployment{}},
		"rbac": {func(s *kube.Scope) built {
			return rbac.New(s, rbac.Values{Name: "x", Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}, ClusterWide: true, Policy: kube.Policy{Shared: true}})
		}, &corev1.ServiceAccount{}},
		"cronjob": {func(s *kube.Scope) built {
			return cronjob.New(s, cronjob.Values{Name: "x", Schedule: "@daily", Pod: pod})
		}, &batchv1.CronJob{}},
		"job": {func(s *kube.Scope) built { return job.New(s, job.Values{Name: "x", Pod: pod}) }, &batchv1.Job{}},
		"secret": {func(s *kube.Scope) built {
			return secret.New(s, secret.Values{Name: "x", Generate: []secret.Generator{fake.Generator{"a": "b"}}, Policy: kube.Policy{Keep: kube.KeepNever}})
		}, &corev1.Secret{}},
		"volume": {func(s *kube.Scope) built {
			return volume.New(s, volume.Values{Name: "x", Size: resource.MustParse("1Gi"), Policy: kube.Policy{Keep: kube.KeepNever}})
		}, &corev1.PersistentVolumeClaim{}},
		"core entry": {func(s *kube.Scope) built {
			return backupentry.NewCore(s, backupentry.CoreValues{
				Name: "x", BucketName: "b", SeedName: "one", MigrateTo: "two",
				OwnerReference: &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: "shop", UID: "1"},
			})
		}, &backupentry.CoreEntry{}},
		"extension entry": {func(s *kube.Scope) built {
			return backupentry.NewExtension(s, backupentry.ExtensionValues{Name: "x", Type: "t", BucketName: "b", SecretRef: corev1.SecretReference{Name: "s"}})
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			cl, writes := newClient(t, &unstructured.Unstructured{Object: map[string]any{
				"apiVersion": "core.gardener.cloud/v1beta1", "kind": "ShootState", "metadata": map[string]any{"namespace": namespace, "name": "shop"},
			}})
			cluster := fake.NewCluster(t, cl)
			pass := func() built { return c.build(cluster.Scope(namespace, "owner")) }
			exists := func() bool { return cl.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "x"}, c.made) == nil }

			plan, err := pass().Plan(ctx)
			require.NoError(t, err)
			assert.Equal(t, component.Created, plan[0].Action)
			assert.Zero(t, writes.Load(), "the fake client would carry out a dry run")

			require.NoError(t, pass().Deploy(ctx))
			fake.MarkReady(t, cl)
			require.NoError(t, pass().Wait(ctx))
			assert.True(t, c.made == nil || exists())
			writes.Store(0)
			require.NoError(t, pass().Deploy(ctx))
			assert.Zero(t, writes.Load())

			var state component.State
			require.NoError(t, pass().Migrate(ctx))
			fake.MarkReady(t, cl)
			require.NoError(t, errors.Join(pass().WaitMigrate(ctx), pass().Export(ctx, &state), pass().Restore(ctx, &state)))
			fake.MarkReady(t, cl)
			require.NoError(t, errors.Join(pass().Wait(ctx), pass().Destroy(ctx), pass().WaitCleanup(ctx)))
			assert.True(t, c.made == nil || !exists())
		})
	}
}

func TestASidecarLeavesTheAppIntactOnTheFakeClient(t *testing.T) {
	ctx, original := t.Context(), fixture.Deployment(namespace, "app")
	cl, writes := newClient(t, original.DeepCopy())
	cluster, target := fake.NewCluster(t, cl), sidecar.Workload{Kind: "Deployment", Namespace: namespace, Name: "app"}
	live := func() appsv1.DeploymentSpec {
		d := &appsv1.Deployment{}
		require.NoError(t, cl.Get(ctx, client.ObjectKeyFromObject(original), d))
		return d.Spec
	}

	var c *sidecar.Sidecar
	for _, image := range []string{"backup:1", "backup:2"} {
		ensurer := &fake.Ensurer{Adds: sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: image}}, ShareProcessNamespace: true}}
		c = sidecar.New(cluster.Scope(namespace, "owner"), sidecar.Values{Target: target, Ensurer: ensurer})
		require.NoError(t, c.Deploy(ctx))
		fake.MarkReady(t, cl)
		require.NoError(t, c.Wait(ctx))
		assert.Equal(t, append(original.Spec.Template.Spec.Containers, ensurer.Adds.Containers...), live().Template.Spec.Containers)
		assert.Equal(t, target, ensurer.Workloads()[0])
	}
	writes.Store(0)
	require.NoError(t, c.Deploy(ctx))
	assert.Zero(t, writes.Load())
	require.NoError(t, c.Destroy(ctx))
	assert.Equal(t, original.Spec, live())
}
