package job_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
)

// These tests use the fake client, where no scheduler or kubelet changes the pods.

var data = corev1.Volume{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data"}}}

func podOn(node string, phase corev1.PodPhase) *corev1.Pod {
	pod := userOf(data, "db-"+node+"-0", node)
	pod.Namespace, pod.Status.Phase = "shop", phase
	return pod
}

func terminating(pod *corev1.Pod) *corev1.Pod {
	pod.DeletionTimestamp, pod.Finalizers = new(metav1.Now()), []string{"example.com/hold"}
	return pod
}

func ofTheJob(pod *corev1.Pod) *corev1.Pod {
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: "once", Controller: new(true)}}
	return pod
}

// withPods returns a client with the claim and the pods, and a function that deploys the Job and returns it.
func withPods(t *testing.T, pods ...client.Object) (client.Client, func(context.Context) (*batchv1.Job, error)) {
	claim := fixture.Claim("data")
	claim.Namespace, claim.Spec.AccessModes = "shop", []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	c := clientfake.NewClientBuilder().WithObjects(append(pods, claim)...).Build()
	cluster := fake.NewCluster(t, c)
	return c, func(ctx context.Context) (*batchv1.Job, error) {
		run := &batchv1.Job{}
		if err := job.New(cluster.Scope("shop", "owner"), following(data)).Deploy(component.NonBlocking(ctx)); err != nil {
			return nil, err
		}
		return run, c.Get(ctx, client.ObjectKey{Namespace: "shop", Name: "once"}, run)
	}
}

func TestJobFollowsOnlyAPodThatHasSettled(t *testing.T) {
	const running, pending = corev1.PodRunning, corev1.PodPending
	for reason, c := range map[string]struct {
		pods           []client.Object
		node, waitsFor string
	}{
		"a pod that moves":                  {pods: []client.Object{terminating(podOn("a", running)), podOn("b", pending)}, node: "b"},
		"the running pod has the volume":    {pods: []client.Object{podOn("", pending), podOn("a", pending), podOn("b", running)}, node: "b"},
		"a pod that has ended":              {pods: []client.Object{podOn("a", corev1.PodFailed)}},
		"a pod of an earlier run":           {pods: []client.Object{ofTheJob(podOn("a", running)), podOn("b", pending)}, node: "b"},
		"a pod that is terminating":         {pods: []client.Object{terminating(podOn("a", running)), podOn("", pending)}, waitsFor: "is terminating"},
		"a pod without a node":              {pods: []client.Object{podOn("", pending)}, waitsFor: "has no node yet"},
		"two nodes that may get the volume": {pods: []client.Object{podOn("a", pending), podOn("b", pending)}, waitsFor: "both wait"},
	} {
		_, deploy := withPods(t, c.pods...)
		run, err := deploy(t.Context())
		if c.waitsFor != "" {
			_, isPending := component.AsPending(err)
			assert.True(t, isPending, reason)
			assert.ErrorContains(t, err, c.waitsFor, reason)
			continue
		}
		require.NoError(t, err, reason)
		if c.node == "" {
			assert.Nil(t, run.Spec.Template.Spec.Affinity, reason)
		} else {
			assert.Equal(t, []string{c.node}, nodesOf(run), reason)
		}
	}
}

func TestRunFollowsAClaimThatMovesUntilItHasStarted(t *testing.T) {
	for own, node := range map[*corev1.Pod]string{
		podOn("a", corev1.PodPending): "b", podOn("", corev1.PodPending): "b", podOn("a", corev1.PodRunning): "a",
	} {
		ctx, user := t.Context(), podOn("a", corev1.PodRunning)
		c, deploy := withPods(t, user)
		run, err := deploy(ctx)
		require.NoError(t, err)
		run.Status.Active = 1
		require.NoError(t, c.Status().Update(ctx, run))
		require.NoError(t, c.Delete(ctx, user))
		require.NoError(t, c.Create(ctx, ofTheJob(own)))
		require.NoError(t, c.Create(ctx, podOn("b", corev1.PodRunning)))

		run, err = deploy(ctx)
		require.NoError(t, err)
		assert.Equal(t, []string{node}, nodesOf(run), "%s on %q", own.Status.Phase, own.Spec.NodeName)
	}
}
