package job

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// followClaims binds pod to the node on which its ReadWriteOnce claims are in use. The scheduler does not
// know of such an attachment, so on any other node the pod would wait for its volume for ever.
func followClaims(ctx context.Context, h *kube.Handle, namespace string, pod *corev1.PodSpec) error {
	var all corev1.PodList
	if err := h.List(ctx, &all, client.InNamespace(namespace)); err != nil {
		return err
	}
	var leader *corev1.Pod
	for _, volume := range pod.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: volume.PersistentVolumeClaim.ClaimName}}
		user := userOf(claim.Name, all.Items)
		if user == nil {
			continue
		}
		if err := h.Fetch(ctx, claim); client.IgnoreNotFound(err) != nil {
			return err
		}
		switch modes := claim.Spec.AccessModes; {
		case slices.Contains(modes, corev1.ReadWriteOncePod):
			return claimInUse("claim %s is ReadWriteOncePod, and pod %s uses it: stop that pod", claim.Name, user.Name)
		case !slices.Contains(modes, corev1.ReadWriteOnce) || slices.Contains(modes, corev1.ReadWriteMany):
		case leader != nil && leader.Spec.NodeName != user.Spec.NodeName:
			return claimInUse("pods %s and %s use the Job's ReadWriteOnce claims on different nodes", leader.Name, user.Name)
		default:
			leader = user
		}
	}
	if leader != nil {
		joinNodeOf(leader, pod)
	}
	return nil
}

// claimInUse asks for a timer, since no watch is on the other pods.
func claimInUse(format, first, second string) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: "ClaimInUse", Message: fmt.Sprintf(format, first, second), RetryAfter: 15 * time.Second,
	}}
}

// userOf returns a pod that has the claim on a node: a running one, or else one that is about to run.
func userOf(claim string, pods []corev1.Pod) *corev1.Pod {
	for _, phase := range []corev1.PodPhase{corev1.PodRunning, corev1.PodPending} {
		for i := range pods {
			pod := &pods[i]
			if pod.Status.Phase == phase && pod.Spec.NodeName != "" && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim || v.Ephemeral != nil && pod.Name+"-"+v.Name == claim
			}) {
				return pod
			}
		}
	}
	return nil
}

// joinNodeOf goes by the node's name, as a DaemonSet does, which needs no right on nodes.
func joinNodeOf(leader *corev1.Pod, pod *corev1.PodSpec) {
	if pod.Affinity == nil {
		pod.Affinity = &corev1.Affinity{}
	}
	pod.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{leader.Spec.NodeName}},
		}}},
	}}
	for _, toleration := range leader.Spec.Tolerations {
		if !slices.ContainsFunc(pod.Tolerations, func(own corev1.Toleration) bool { return own.MatchToleration(&toleration) }) {
			pod.Tolerations = append(pod.Tolerations, toleration)
		}
	}
}
