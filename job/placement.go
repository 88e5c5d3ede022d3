package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/kube"
)

// followClaims binds pod to the node on which its ReadWriteOnce claims are in use. The scheduler does not
// know of such an attachment, so on any other node the pod would wait for its volume for ever.
func (j *Job) followClaims(ctx context.Context, h *kube.Handle, pod *corev1.PodSpec) error {
	_, others, err := j.listPods(ctx, h)
	if err != nil {
		return err
	}
	leader, err := j.podToFollow(ctx, h, pod.Volumes, others)
	if leader != nil {
		joinNodeOf(leader, pod)
	}
	return err
}

// isStranded reports whether the run has done nothing, and cannot get its claims because they have moved to
// another node since it was created.
func (j *Job) isStranded(ctx context.Context, h *kube.Handle, live *object.Live) bool {
	var run batchv1.Job
	if !j.values.FollowClaims || !runs.IsRunning(live) || live.Terminating() || object.Decode(live.Content(), &run) != nil ||
		run.Status.Active == 0 || ptr.Deref(run.Status.Ready, 0)+run.Status.Failed+run.Status.Succeeded > 0 {
		return false
	}
	own, others, err := j.listPods(ctx, h)
	if err != nil || len(own) != 1 || hasStarted(&own[0]) {
		return false
	}
	// The pod has no node if the chosen one is being drained.
	node, volumes := cmp.Or(chosenNode(&run.Spec.Template.Spec), own[0].Spec.NodeName), run.Spec.Template.Spec.Volumes
	if node != "" && slices.ContainsFunc(others, func(pod corev1.Pod) bool {
		return pod.Spec.NodeName == node && pod.DeletionTimestamp == nil && slices.ContainsFunc(volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && usesClaim(&pod, v.PersistentVolumeClaim.ClaimName)
		})
	}) {
		return false
	}
	leader, _ := j.podToFollow(ctx, h, volumes, others) // In doubt, the run stays.
	return leader != nil && leader.Status.Phase == corev1.PodRunning
}

// chosenNode returns the node that joinNodeOf has bound a pod to, or "".
func chosenNode(pod *corev1.PodSpec) string {
	affinity := ptr.Deref(ptr.Deref(pod.Affinity, corev1.Affinity{}).NodeAffinity, corev1.NodeAffinity{})
	terms := ptr.Deref(affinity.RequiredDuringSchedulingIgnoredDuringExecution, corev1.NodeSelector{}).NodeSelectorTerms
	if len(terms) != 1 || len(terms[0].MatchFields) != 1 || terms[0].MatchFields[0].Operator != corev1.NodeSelectorOpIn {
		return ""
	}
	return terms[0].MatchFields[0].Values[0] // The server requires exactly one.
}

func hasStarted(pod *corev1.Pod) bool {
	return pod.Status.Phase != corev1.PodPending ||
		slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
			return c.State.Waiting == nil || c.LastTerminationState.Terminated != nil
		})
}

// listPods returns the namespace's pods that have not ended: those of this Job, and all others.
func (j *Job) listPods(ctx context.Context, h *kube.Handle) (own, others []corev1.Pod, err error) {
	var all corev1.PodList
	if err := h.List(ctx, &all, client.InNamespace(j.namespace())); err != nil {
		return nil, nil, err
	}
	for _, pod := range all.Items {
		switch controller := metav1.GetControllerOf(&pod); {
		case pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed:
		case controller != nil && controller.Kind == "Job" && controller.Name == j.values.Name:
			own = append(own, pod)
		default:
			others = append(others, pod)
		}
	}
	return own, others, nil
}

// podToFollow returns the pod on whose node the volumes can be mounted, or nil if any node will do.
// The error is pending while there is no such node.
func (j *Job) podToFollow(ctx context.Context, h *kube.Handle, volumes []corev1.Volume, pods []corev1.Pod) (leader *corev1.Pod, err error) {
	for _, volume := range volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: j.namespace(), Name: volume.PersistentVolumeClaim.ClaimName}}
		users := slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !usesClaim(&pod, claim.Name) })
		if len(users) == 0 {
			continue
		}
		if err := h.Fetch(ctx, claim); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		user, err := settledUser(claim, users)
		if err != nil {
			return nil, err
		}
		if leader != nil && user != nil && leader.Spec.NodeName != user.Spec.NodeName {
			return nil, claimInUse("pods %s and %s use the Job's ReadWriteOnce claims on different nodes", leader.Name, user.Name)
		}
		leader = cmp.Or(user, leader)
	}
	return leader, nil
}

func usesClaim(pod *corev1.Pod, claim string) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim || v.Ephemeral != nil && pod.Name+"-"+v.Name == claim
	})
}

// settledUser returns the user on whose node the claim is or will be attached, or nil if the claim binds to no node.
func settledUser(claim *corev1.PersistentVolumeClaim, users []corev1.Pod) (*corev1.Pod, error) {
	scheduled := slices.DeleteFunc(slices.Clone(users), func(pod corev1.Pod) bool { return pod.Spec.NodeName == "" })
	// A claim that does not exist yet has no modes, and may turn out to be ReadWriteOnce.
	switch modes := claim.Spec.AccessModes; {
	case slices.Contains(modes, corev1.ReadWriteOncePod) && len(scheduled) > 0:
		return nil, claimInUse("claim %s is ReadWriteOncePod, and pod %s uses it: stop that pod", claim.Name, scheduled[0].Name)
	case slices.Contains(modes, corev1.ReadWriteMany) || len(modes) > 0 && !slices.Contains(modes, corev1.ReadWriteOnce):
		return nil, nil
	}
	staying := slices.DeleteFunc(slices.Clone(scheduled), func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	if i := slices.IndexFunc(staying, func(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning }); i >= 0 {
		return &staying[i], nil
	}
	switch {
	case len(scheduled) == 0:
		return nil, claimInUse("pod %s uses claim %s, and has no node yet", users[0].Name, claim.Name)
	case len(staying) == 0:
		return nil, claimInUse("pod %s uses claim %s, and is terminating", scheduled[0].Name, claim.Name)
	case slices.ContainsFunc(staying, func(pod corev1.Pod) bool { return pod.Spec.NodeName != staying[0].Spec.NodeName }):
		return nil, claimInUse("pod %s and a pod on another node both wait for claim %s", staying[0].Name, claim.Name)
	default:
		return &staying[0], nil
	}
}

// claimInUse asks for a timer, since no watch is on the other pods.
func claimInUse(format, first, second string) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: "ClaimInUse", Message: fmt.Sprintf(format, first, second), RetryAfter: 15 * time.Second,
	}}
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
