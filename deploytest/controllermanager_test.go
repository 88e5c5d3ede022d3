package deploytest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest"
)

const widgetGroup = "example.com"

func TestMissingControllerManagerIsExplained(t *testing.T) {
	t.Setenv("KUBEBUILDER_ASSETS", t.TempDir())
	_, err := deploytest.Start(t.Context(), deploytest.Options{ControllerManager: true})
	require.ErrorContains(t, err, "kube-controller-manager")
	require.ErrorContains(t, err, "conda-forge's package kubernetes-server")
}

func TestControllerManagerThatExitsIsQuoted(t *testing.T) {
	broken := filepath.Join(t.TempDir(), "kube-controller-manager")
	require.NoError(t, os.WriteFile(broken, []byte("#!/bin/sh\necho unknown flag >&2\nexit 3\n"), 0o700))
	t.Setenv("TEST_ASSET_KUBE_CONTROLLER_MANAGER", broken)
	_, err := deploytest.Start(t.Context(), deploytest.Options{ControllerManager: true})
	require.ErrorContains(t, err, "exit status 3")
	require.ErrorContains(t, err, "unknown flag")
}

// TestControllerManager points cp at the real controllers for as long as it runs. It repeats the tests
// of the stand-ins that should hold on both, which shows that the stand-ins are true to the originals.
func TestControllerManager(t *testing.T) {
	own, err := deploytest.Start(t.Context(), deploytest.Options{
		ControllerManager: true, CRDs: []*apiextensionsv1.CustomResourceDefinition{widgetCRD(widgetGroup)},
	})
	require.NoError(t, err)
	shared := cp
	cp = own
	t.Cleanup(func() {
		cp = shared
		assert.NoError(t, own.Stop())
	})

	// First, so that a later round of discovery cannot help.
	t.Run("custom owner", testCustomOwnerIsKnownFromTheStart)
	t.Run("restart", TestRestartKeepsDataUsersAndScripts)
	for name, test := range map[string]func(*testing.T){
		"background deletion": TestBackgroundDeletionCascadesOnceAllOwnersAreGone,
		"foreground deletion": TestForegroundDeletionWaitsForGrandchildren,
		"orphans":             TestOrphansStay,
		"namespace deletion":  TestDeletedNamespaceIsEmptiedBeforeItGoes,
		"Job TTL":             TestJobGoesAfterItsTTLAndANamesakeIsAnotherRun,
		"Job deadline":        TestJobFailsAtItsDeadline,
		"budget":              TestBudgetCountsTheReplicasThatItSelects,
		"broken image":        TestAnImageBreaksOnlyItsOwnContainer,
		"autoscaler":          TestAutoscalerKeepsItsTargetWithinBounds,

		"Deployment rollout":  testDeploymentRollsOutThroughReplicaSets,
		"StatefulSet rollout": testStatefulSetRollsOut,
		"DaemonSet rollout":   testDaemonSetRollsOut,
		"claim retention":     testStatefulSetClaimsFollowTheirRetentionPolicy,
		"claim life":          testClaimIsProvisionedExpandedProtectedAndReclaimed,
		"failing Job":         testJobFailsAsScripted,
		"aggregation":         testClusterRolesAreAggregated,
		"service account":     testPodsWaitForTheirServiceAccount,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

const newImage = `{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"app:2"}]}}}}`

// awaitImages waits until the namespace's Pods are exactly one for each of these images.
func awaitImages(t *testing.T, namespace string, want ...string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var images []string
		for _, pod := range pods(t, namespace, appSelector()) {
			images = append(images, pod.Spec.Containers[0].Image)
		}
		assert.ElementsMatch(c, want, images)
	}, patience, tick)
}

func testCustomOwnerIsKnownFromTheStart(t *testing.T) {
	ns := cp.Namespace(t)
	owner := create(t, newWidget(widgetGroup, ns, "owner"))
	child := createOwned(t, configMap(ns, "child"), owner)
	remove(t, owner, metav1.DeletePropagationForeground)
	awaitGone(t, owner)
	awaitGone(t, child)
}

func testDeploymentRollsOutThroughReplicaSets(t *testing.T) {
	ns := cp.Namespace(t)
	d := create(t, newDeployment(ns))
	await(t, d, func() bool { return d.Status.AvailableReplicas == 1 })

	cp.Script(ns, "app", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	await(t, d, func() bool { return d.Status.AvailableReplicas == 0 })
	patch(t, d, newImage)
	awaitImages(t, ns, "app:1", "app:2")

	cp.Script(ns, "app", deploytest.Behavior{})
	awaitImages(t, ns, "app:2")
	await(t, d, func() bool { return d.Status.AvailableReplicas == 1 && d.Status.Replicas == 1 })
	assert.Equal(t, "ReplicaSet", metav1.GetControllerOf(&pods(t, ns, appSelector())[0]).Kind)
}

func newStatefulSet(namespace string) *appsv1.StatefulSet {
	claim := newClaim("", "")
	claim.Spec.StorageClassName = nil
	return &appsv1.StatefulSet{ObjectMeta: named(namespace, "app"), Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(2)), Selector: appSelector(), Template: podTemplate(), VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim},
	}}
}

func testStatefulSetRollsOut(t *testing.T) {
	set := create(t, newStatefulSet(cp.Namespace(t)))
	await(t, set, func() bool { return set.Status.ReadyReplicas == 2 })
	patch(t, set, newImage)
	awaitImages(t, set.Namespace, "app:2", "app:2")
	await(t, set, func() bool {
		return set.Status.ReadyReplicas == 2 && set.Status.CurrentRevision == set.Status.UpdateRevision
	})
}

func testDaemonSetRollsOut(t *testing.T) {
	set := create(t, &appsv1.DaemonSet{ObjectMeta: named(cp.Namespace(t), "app"), Spec: appsv1.DaemonSetSpec{Selector: appSelector(), Template: podTemplate()}})
	await(t, set, func() bool { return set.Status.NumberAvailable == 1 })
	patch(t, set, newImage)
	awaitImages(t, set.Namespace, "app:2")
	await(t, set, func() bool { return set.Status.NumberAvailable == 1 && set.Status.UpdatedNumberScheduled == 1 })
}

func testStatefulSetClaimsFollowTheirRetentionPolicy(t *testing.T) {
	ns := cp.Namespace(t)
	set := newStatefulSet(ns)
	set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
		WhenScaled: appsv1.DeletePersistentVolumeClaimRetentionPolicyType, WhenDeleted: appsv1.RetainPersistentVolumeClaimRetentionPolicyType,
	}
	await(t, create(t, set), func() bool { return set.Status.ReadyReplicas == 2 })
	first, second := &corev1.PersistentVolumeClaim{ObjectMeta: named(ns, "data-app-0")}, &corev1.PersistentVolumeClaim{ObjectMeta: named(ns, "data-app-1")}
	require.True(t, exists(t, second))

	patch(t, set, `{"spec":{"replicas":1}}`)
	awaitGone(t, second)
	remove(t, set, metav1.DeletePropagationForeground)
	awaitGone(t, set)
	require.True(t, exists(t, first))
	assert.Nil(t, first.DeletionTimestamp)

	set = newStatefulSet(ns)
	set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
		WhenDeleted: appsv1.DeletePersistentVolumeClaimRetentionPolicyType,
	}
	create(t, set)
	await(t, first, func() bool { return len(first.OwnerReferences) > 0 })
	remove(t, set, metav1.DeletePropagationBackground)
	awaitGone(t, first)
}

func testClaimIsProvisionedExpandedProtectedAndReclaimed(t *testing.T) {
	ns := cp.Namespace(t)
	create(t, &storagev1.StorageClass{
		ObjectMeta: named("", ns), Provisioner: "example.com/disk",
		VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer), AllowVolumeExpansion: new(true),
	})
	claim := create(t, newClaim(ns, ns))
	awaitEvent(t, claim, "WaitForFirstConsumer")

	pod := &corev1.Pod{ObjectMeta: named(ns, "consumer"), Spec: podTemplate().Spec}
	pod.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
	}}}
	await(t, create(t, pod), func() bool { return pod.Status.Phase == corev1.PodRunning })
	patch(t, claim, `{"spec":{"resources":{"requests":{"storage":"2Gi"}}}}`)
	await(t, claim, func() bool { return claim.Status.Capacity.Storage().String() == "2Gi" })

	volume := &corev1.PersistentVolume{ObjectMeta: named("", claim.Spec.VolumeName)}
	require.True(t, exists(t, volume))
	remove(t, claim, metav1.DeletePropagationBackground)
	// An unused claim that was deleted later has gone, so the protection has had its turn.
	unused := newClaim(ns, ns)
	unused.Name = "unused"
	remove(t, create(t, unused), metav1.DeletePropagationBackground)
	awaitGone(t, unused)
	assert.True(t, exists(t, claim))

	remove(t, pod, metav1.DeletePropagationBackground)
	awaitGone(t, claim)
	awaitGone(t, volume)
}

func testJobFailsAsScripted(t *testing.T) {
	for policy, backoffLimit := range map[corev1.RestartPolicy]int32{corev1.RestartPolicyNever: 0, corev1.RestartPolicyOnFailure: 6} {
		job := newJob(cp.Namespace(t))
		job.Spec.Template.Spec.RestartPolicy, job.Spec.BackoffLimit = policy, &backoffLimit
		cp.Script(job.Namespace, job.Name, deploytest.Behavior{ExitCode: 3})
		assert.Equal(t, batchv1.JobReasonBackoffLimitExceeded, awaitCondition(t, create(t, job), batchv1.JobFailed).Reason)
		assert.Equal(t, 1, cp.Runs(job.Namespace, job.Name))
	}
}

func testClusterRolesAreAggregated(t *testing.T) {
	name := cp.Namespace(t)
	label := map[string]string{"aggregate-to": name}
	rules := []rbacv1.PolicyRule{{APIGroups: []string{widgetGroup}, Resources: []string{"widgets"}, Verbs: []string{"get"}}}
	create(t, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: name + "-part", Labels: label}, Rules: rules})
	whole := create(t, &rbacv1.ClusterRole{
		ObjectMeta: named("", name), AggregationRule: &rbacv1.AggregationRule{ClusterRoleSelectors: []metav1.LabelSelector{{MatchLabels: label}}},
	})
	await(t, whole, func() bool { return len(whole.Rules) > 0 })
	assert.Equal(t, rules, whole.Rules)
}

func testPodsWaitForTheirServiceAccount(t *testing.T) {
	d := newDeployment(cp.Namespace(t))
	d.Spec.Template.Spec.ServiceAccountName = "app"
	await(t, create(t, d), func() bool {
		for _, c := range d.Status.Conditions {
			if c.Reason == "FailedCreate" {
				return true
			}
		}
		return false
	})
	create(t, &corev1.ServiceAccount{ObjectMeta: named(d.Namespace, "app")})
	await(t, d, func() bool { return d.Status.AvailableReplicas == 1 })
}
