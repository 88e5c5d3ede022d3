package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/jobstrategy/api/v1alpha1"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	echo = `{"spec": {"containers": [{"name": "backup", "image": "echo:1", "args": [
		"{{ .Values.replicas }}", "{{ .Release.Name }}", "{{ .Storage.APIGroup }}/{{ .Storage.Kind }}/{{ .Storage.Name }}"]}]}}`
	jobName = "nightly-backup"
)

func strategy(name, template string) *v1alpha1.Strategy {
	return &v1alpha1.Strategy{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.StrategySpec{Template: runtime.RawExtension{Raw: []byte(template)}}}
}

func backupJob(namespace, strategy string) *v1alpha1.BackupJob {
	return &v1alpha1.BackupJob{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "nightly"}, Spec: v1alpha1.BackupJobSpec{
		ApplicationRef: corev1.TypedLocalObjectReference{APIGroup: new("apps"), Kind: "Deployment", Name: "web"},
		StorageRef:     corev1.TypedLocalObjectReference{Kind: "ConfigMap", Name: "bucket"},
		StrategyRef:    corev1.TypedLocalObjectReference{APIGroup: new(v1alpha1.GroupVersion.Group), Kind: "Strategy", Name: strategy},
	}}
}

func application(namespace string) *appsv1.Deployment {
	web := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}}
	web.Spec.Replicas, web.Spec.Template.Labels = new(int32(3)), map[string]string{"app": "web"}
	web.Spec.Selector = metav1.SetAsLabelSelector(web.Spec.Template.Labels)
	web.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "web:1"}}
	return web
}

func bucket(namespace string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "bucket"}}
}

func references(namespace string) []client.Object {
	return []client.Object{application(namespace), bucket(namespace)}
}

func create(t *testing.T, objects ...client.Object) {
	t.Helper()
	for _, obj := range objects {
		require.NoError(t, cp.Client().Create(t.Context(), obj))
	}
}

// await reads backup until it has the phase, and a Ready condition whose reason or message has the text.
func await(t *testing.T, backup *v1alpha1.BackupJob, phase v1alpha1.Phase, text string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, cp.Client().Get(t.Context(), client.ObjectKeyFromObject(backup), backup))
		ready := meta.FindStatusCondition(backup.Status.Conditions, reconciler.ConditionReady)
		require.NotNil(c, ready)
		assert.Equal(c, phase, backup.Status.Phase)
		assert.Contains(c, ready.Reason+": "+ready.Message, text)
	}, 2*time.Minute, 20*time.Millisecond)
}

func TestOperator(t *testing.T) {
	startOperator(t)
	for name, test := range map[string]func(t *testing.T, namespace string){
		"the template sees the application and the storage":   templateSeesReferences,
		"missing references resolve themselves":               missingReferencesResolveThemselves,
		"a failure shows its exit code and stays final":       failureStaysFinal,
		"a run is followed after its references are gone":     runOutlivesReferences,
		"a bad template is named, and can be fixed":           badTemplateCanBeMended,
		"a string that fails to render can be kept":           failingStringCanBeKept,
		"an application that may not be read names the right": unreadableApplicationNamesTheRight,
		"another controller's strategy is ignored":            otherStrategyIsIgnored,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, cp.Namespace(t))
		})
	}
}

func templateSeesReferences(t *testing.T, namespace string) {
	backup := backupJob(namespace, namespace)
	create(t, append(references(namespace), strategy(namespace, echo), backup)...)
	await(t, backup, v1alpha1.Succeeded, reconciler.ReasonReady)

	run, key := &batchv1.Job{}, client.ObjectKey{Namespace: namespace, Name: jobName}
	require.NoError(t, cp.Client().Get(t.Context(), key, run))
	assert.Equal(t, []string{"3", "deployment-web", "/ConfigMap/configmap-bucket"}, run.Spec.Template.Spec.Containers[0].Args)

	require.NoError(t, cp.Client().Delete(t.Context(), backup))
	require.Eventually(t, func() bool {
		return apierrors.IsNotFound(cp.Client().Get(t.Context(), key, run)) &&
			apierrors.IsNotFound(cp.Client().Get(t.Context(), client.ObjectKeyFromObject(backup), backup))
	}, 2*time.Minute, 20*time.Millisecond, "the BackupJob goes, and its Job too")
}

func missingReferencesResolveThemselves(t *testing.T, namespace string) {
	backup := backupJob(namespace, namespace)
	create(t, backup)
	await(t, backup, v1alpha1.Pending, "StrategyMissing")
	create(t, strategy(namespace, echo))
	await(t, backup, v1alpha1.Pending, "ApplicationMissing: Deployment web does not exist")
	create(t, application(namespace))
	await(t, backup, v1alpha1.Pending, "StorageMissing: ConfigMap bucket does not exist")
	create(t, bucket(namespace))
	await(t, backup, v1alpha1.Succeeded, reconciler.ReasonReady)
}

func failureStaysFinal(t *testing.T, namespace string) {
	cp.Script(namespace, jobName, deploytest.Behavior{ExitCode: 7, Message: "the disk is full"})
	backup := backupJob(namespace, namespace)
	create(t, append(references(namespace), strategy(namespace, echo), backup)...)
	await(t, backup, v1alpha1.Failed, "exit code 7")
	assert.Equal(t, new(int32(7)), backup.Status.ExitCode)
	assert.Equal(t, "the disk is full", backup.Status.Message)

	cp.Script(namespace, jobName, deploytest.Behavior{})
	run := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: jobName}}
	require.NoError(t, cp.Client().Delete(t.Context(), run, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	require.NoError(t, cp.Client().Patch(t.Context(), backup, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"wake": "up"}}}`))))
	drain(t, namespace)
	await(t, backup, v1alpha1.Failed, "exit code 7")
	assert.Equal(t, 1, cp.Runs(namespace, jobName))
}

// drain returns once the operator's one worker has served the BackupJobs that changed before.
func drain(t *testing.T, namespace string) {
	later := backupJob(namespace, "absent")
	later.Name = "later"
	create(t, later)
	await(t, later, v1alpha1.Pending, "StrategyMissing")
}

func runOutlivesReferences(t *testing.T, namespace string) {
	cp.Script(namespace, jobName, deploytest.Behavior{Running: true})
	backup := backupJob(namespace, namespace)
	create(t, append(references(namespace), strategy(namespace, echo), backup)...)
	await(t, backup, v1alpha1.Running, "")
	require.NoError(t, cp.Client().Delete(t.Context(), strategy(namespace, echo)))
	require.NoError(t, cp.Client().Delete(t.Context(), application(namespace)))
	drain(t, namespace)
	cp.Script(namespace, jobName, deploytest.Behavior{})
	await(t, backup, v1alpha1.Succeeded, reconciler.ReasonReady)
}

func badTemplateCanBeMended(t *testing.T, namespace string) {
	backup, bad := backupJob(namespace, namespace), strategy(namespace, `{"spec": {"containerz": []}}`)
	create(t, append(references(namespace), bad, backup)...)
	await(t, backup, v1alpha1.Pending, `unknown field "containerz"`)

	bad.Spec.Template.Raw = []byte(`{"spec": {"containers": [{"name": "backup", "image": "echo:{{ .Values.edition }}"}]}}`)
	require.NoError(t, cp.Client().Update(t.Context(), bad))
	await(t, backup, v1alpha1.Pending, "edition")

	bad.Spec.Template.Raw = []byte(echo)
	require.NoError(t, cp.Client().Update(t.Context(), bad))
	await(t, backup, v1alpha1.Succeeded, reconciler.ReasonReady)
}

func failingStringCanBeKept(t *testing.T, namespace string) {
	backup := backupJob(namespace, namespace)
	lax := strategy(namespace, `{"spec": {"containers": [{"name": "backup", "image": "echo:1", "args": ["{{ .Values.replicas }}", "{{ .ID }}"]}]}}`)
	lax.Spec.KeepUnrendered = true
	create(t, append(references(namespace), lax, backup)...)
	await(t, backup, v1alpha1.Succeeded, reconciler.ReasonReady)

	run := &batchv1.Job{}
	require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: jobName}, run))
	assert.Equal(t, []string{"3", "{{ .ID }}"}, run.Spec.Template.Spec.Containers[0].Args)
}

func unreadableApplicationNamesTheRight(t *testing.T, namespace string) {
	backup := backupJob(namespace, namespace)
	backup.Spec.ApplicationRef.Kind = "StatefulSet"
	create(t, strategy(namespace, echo), backup)
	await(t, backup, v1alpha1.Pending, "statefulsets")
}

func otherStrategyIsIgnored(t *testing.T, namespace string) {
	backup := backupJob(namespace, namespace)
	backup.Spec.StrategyRef.APIGroup = new("velero.example.com")
	create(t, append(references(namespace), strategy(namespace, echo), backup)...)
	drain(t, namespace)
	require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKeyFromObject(backup), backup))
	assert.Empty(t, backup.Finalizers)
	assert.Zero(t, backup.Status)
}
