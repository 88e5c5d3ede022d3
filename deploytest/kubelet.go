package deploytest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// nodeName is that of the one Node.
	nodeName = "deploytest"
	// sigtermExitCode is that of a container which the kubelet has stopped.
	sigtermExitCode = 143
)

func registerNode(ctx context.Context, c client.Client) error {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: nodeName, Labels: map[string]string{corev1.LabelHostname: nodeName, corev1.LabelOSStable: "linux"}},
		Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}},
	}
	if err := c.Create(ctx, node); err != nil {
		return fmt.Errorf("create Node: %w", err)
	}
	// Admission taints a new Node as not ready, and the controller that would lift the taint does not run.
	node.Spec.Taints = nil
	if err := c.Update(ctx, node); err != nil {
		return fmt.Errorf("remove the Node's taints: %w", err)
	}
	return nil
}

// syncPod takes a Pod through its life, as the scheduler and the kubelet would.
func (s *standIns) syncPod(ctx context.Context, key types.NamespacedName) error {
	s.livePods.add(key)
	pod := &corev1.Pod{}
	if err := s.client.Get(ctx, key, pod); err != nil {
		s.livePods.remove(key)
		return client.IgnoreNotFound(err)
	}
	switch {
	case pod.Spec.NodeName != "" && pod.Spec.NodeName != nodeName:
		return nil // No kubelet answers for another Node.
	case pod.DeletionTimestamp != nil:
		return client.IgnoreNotFound(s.terminate(ctx, pod))
	case hasEnded(pod):
		return nil
	case pod.Spec.NodeName == "":
		return s.schedule(ctx, pod)
	default:
		return s.runContainers(ctx, pod)
	}
}

func (s *standIns) runContainers(ctx context.Context, pod *corev1.Pod) error {
	key := scriptKey(pod)
	b, owner := s.scripts.get(key, &pod.Spec), metav1.GetControllerOf(pod)
	ofJob := owner != nil && ownerKind(*owner) == jobKind
	if ofJob {
		s.scripts.recordRun(key, owner.UID)
	}

	// A container that is restarted keeps its Pod from ending.
	alwaysRestarted := pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
	failsAgainAndAgain := pod.Spec.RestartPolicy == corev1.RestartPolicyOnFailure && b.ExitCode != 0 && b.Waiting == "" && !b.Running
	unready := alwaysRestarted && b.Running
	b.Running = b.Running || alwaysRestarted || failsAgainAndAgain

	status := scriptedStatus(pod, b)
	scripted := scriptedContainer(&status, b)
	scripted.Ready = scripted.Ready && !unready
	if ofJob && failsAgainAndAgain {
		// The Job controller counts restarts against the backoff limit.
		job := &batchv1.Job{}
		if err := s.client.Get(ctx, key, job); err != nil {
			return client.IgnoreNotFound(err)
		}
		scripted.RestartCount = max(scripted.RestartCount, ptr.Deref(job.Spec.BackoffLimit, 0))
	}
	return s.report(ctx, pod, status)
}

// scriptKey names the workload or Job whose script a Pod follows, or the Pod itself if it has no controller.
func scriptKey(pod *corev1.Pod) types.NamespacedName {
	key := client.ObjectKeyFromObject(pod)
	if owner := metav1.GetControllerOf(pod); owner != nil {
		key.Name = owner.Name
		if hash := pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]; hash != "" && ownerKind(*owner) == replicaSetKind {
			key.Name = strings.TrimSuffix(owner.Name, "-"+hash)
		}
	}
	return key
}

// terminate ends a deleted Pod, which the Job controller waits for, and then confirms the deletion.
func (s *standIns) terminate(ctx context.Context, pod *corev1.Pod) error {
	if !hasEnded(pod) {
		if err := s.report(ctx, pod, scriptedStatus(pod, Behavior{ExitCode: sigtermExitCode})); err != nil {
			return err
		}
	}
	if ptr.Deref(pod.DeletionGracePeriodSeconds, 0) == 0 {
		return nil // Only finalizers are left.
	}
	return s.client.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
}

// report writes the kubelet's part of a Pod's status, and keeps the conditions that others have set.
func (s *standIns) report(ctx context.Context, pod *corev1.Pod, scripted corev1.PodStatus) error {
	status := pod.Status.DeepCopy()
	status.Phase, status.StartTime = scripted.Phase, scripted.StartTime
	status.InitContainerStatuses, status.ContainerStatuses = scripted.InitContainerStatuses, scripted.ContainerStatuses
	for _, t := range []corev1.PodConditionType{corev1.ContainersReady, corev1.PodReady} {
		setPodCondition(status, corev1.PodCondition{Type: t, Status: conditionStatus(isReady(status))})
	}
	return setStatus(ctx, s.client, pod, &pod.Status, *status)
}

// setPodCondition keeps the time of a condition whose status has not changed.
func setPodCondition(status *corev1.PodStatus, c corev1.PodCondition) {
	c.LastTransitionTime = metav1.Now()
	i := slices.IndexFunc(status.Conditions, func(old corev1.PodCondition) bool { return old.Type == c.Type })
	if i < 0 {
		status.Conditions = append(status.Conditions, c)
		return
	}
	if old := status.Conditions[i]; old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
	}
	status.Conditions[i] = c
}
