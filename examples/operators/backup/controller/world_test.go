package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/reconciler"
)

var (
	web     = v1alpha1.Target{TargetRef: v1alpha1.TargetRef{Kind: deployment, Name: "web"}, Paths: []string{"/data"}}
	db      = v1alpha1.Target{TargetRef: v1alpha1.TargetRef{Kind: statefulSet, Name: "db"}, Paths: []string{"/data"}}
	uploads = v1alpha1.Target{TargetRef: v1alpha1.TargetRef{Kind: claim, Name: "uploads"}}
)

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

// given returns a Repo, its Secret, and the three targets.
func given(namespace string) []client.Object {
	pod := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "shop"}}, Spec: corev1.PodSpec{
		ServiceAccountName: "shop",
		Containers: []corev1.Container{{Name: "app", Image: "app:1", VolumeMounts: []corev1.VolumeMount{
			{Name: "data", MountPath: "/data"}, {Name: "cache", MountPath: "/cache"},
		}}},
		Volumes: []corev1.Volume{
			{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}},
			{Name: "cache"},
		},
	}}
	selector := metav1.SetAsLabelSelector(pod.Labels)
	return []client.Object{
		&v1alpha1.Repo{ObjectMeta: named(namespace, "offsite"), Spec: v1alpha1.RepoSpec{SecretName: "offsite", S3: &v1alpha1.S3{Endpoint: "s3.example.com", Bucket: "backups"}}},
		&corev1.Secret{ObjectMeta: named(namespace, "offsite"), Data: map[string][]byte{
			"RESTIC_PASSWORD": []byte("the-password"), "AWS_ACCESS_KEY_ID": []byte("the-key-id"), "AWS_SECRET_ACCESS_KEY": []byte("the-secret-key"),
		}},
		&appsv1.Deployment{ObjectMeta: named(namespace, "web"), Spec: appsv1.DeploymentSpec{Selector: selector, Template: *pod.DeepCopy()}},
		&appsv1.StatefulSet{ObjectMeta: named(namespace, "db"), Spec: appsv1.StatefulSetSpec{Selector: selector, Template: pod, Replicas: new(int32(2))}},
		&corev1.PersistentVolumeClaim{ObjectMeta: named(namespace, "uploads"), Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{"storage": resource.MustParse("1Gi")}},
		}},
	}
}

func configuration(namespace string, targets ...v1alpha1.Target) *v1alpha1.BackupConfiguration {
	return &v1alpha1.BackupConfiguration{
		ObjectMeta: named(namespace, "shop"), Spec: v1alpha1.BackupConfigurationSpec{Repository: "offsite", Schedule: "@daily", Targets: targets},
	}
}

func backupSession(namespace string) *v1alpha1.BackupSession {
	return &v1alpha1.BackupSession{ObjectMeta: named(namespace, "now"), Spec: v1alpha1.BackupSessionSpec{Configuration: "shop"}}
}

func restoreSession(namespace string, target v1alpha1.Target, snapshot string) *v1alpha1.RestoreSession {
	return &v1alpha1.RestoreSession{
		ObjectMeta: named(namespace, "undo"), Spec: v1alpha1.RestoreSessionSpec{Configuration: "shop", Target: target.TargetRef, Snapshot: snapshot},
	}
}

type testCase struct {
	name string
	run  func(*world)
}

// world is one test's namespace.
type world struct {
	*testing.T
	namespace string
}

func (w *world) create(objects ...client.Object) {
	w.Helper()
	for _, obj := range objects {
		require.NoError(w, cp.Client().Create(w.Context(), obj))
	}
}

// configure returns a configuration that is ready.
func (w *world) configure(targets ...v1alpha1.Target) *v1alpha1.BackupConfiguration {
	w.Helper()
	cfg := configuration(w.namespace, targets...)
	w.create(append(given(w.namespace), cfg)...)
	w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
	return cfg
}

func (w *world) edit(obj client.Object, change func()) {
	w.Helper()
	require.NoError(w, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		require.NoError(w, cp.Client().Get(w.Context(), client.ObjectKeyFromObject(obj), obj))
		change()
		return cp.Client().Update(w.Context(), obj)
	}))
}

// await reads obj until the assertions hold.
func (w *world) await(obj client.Object, check func(*assert.CollectT)) {
	w.Helper()
	require.EventuallyWithT(w, func(c *assert.CollectT) {
		require.NoError(c, cp.Client().Get(w.Context(), client.ObjectKeyFromObject(obj), obj))
		check(c)
	}, 2*time.Minute, 150*time.Millisecond)
}

// awaitCondition waits for text in "<reason>: <message>" of the current generation's Ready condition.
func (w *world) awaitCondition(obj client.Object, progress *v1alpha1.Progress, text string) {
	w.Helper()
	w.await(obj, func(c *assert.CollectT) {
		ready := meta.FindStatusCondition(progress.Conditions, reconciler.ConditionReady)
		require.NotNil(c, ready)
		assert.Equal(c, obj.GetGeneration(), ready.ObservedGeneration)
		assert.Contains(c, ready.Reason+": "+ready.Message, text)
	})
}

// migrate makes the owner passive, and returns another namespace that has a copy of its state.
func (w *world) migrate(owner client.Object, progress *v1alpha1.Progress, stateSecret string) *world {
	w.Helper()
	w.edit(owner, func() { owner.SetAnnotations(map[string]string{reconciler.OperationAnnotation: "migrate"}) })
	w.awaitCondition(owner, progress, reconciler.ReasonMigrated)
	state, there := &corev1.Secret{}, &world{T: w.T, namespace: cp.Namespace(w)}
	require.True(w, w.has(stateSecret, state))
	there.create(&corev1.Secret{ObjectMeta: named(there.namespace, stateSecret), Data: state.Data})
	return there
}

// restore creates the owner at the destination of a migration.
func (w *world) restore(owner client.Object) {
	w.Helper()
	owner.SetAnnotations(map[string]string{reconciler.OperationAnnotation: "restore"})
	w.create(append(given(w.namespace), owner)...)
}

func (w *world) remove(obj client.Object) {
	w.Helper()
	require.NoError(w, cp.Client().Delete(w.Context(), obj))
	require.Eventually(w, func() bool { return !w.has(obj.GetName(), obj) }, 2*time.Minute, 150*time.Millisecond)
}

// has reads the named object into obj.
func (w *world) has(name string, obj client.Object) bool {
	return !apierrors.IsNotFound(cp.Client().Get(w.Context(), client.ObjectKey{Namespace: w.namespace, Name: name}, obj))
}

func (w *world) webPod() corev1.PodSpec {
	w.Helper()
	workload := &appsv1.Deployment{}
	require.True(w, w.has("web", workload))
	return workload.Spec.Template.Spec
}
