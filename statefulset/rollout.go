package statefulset

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset/internal/members"
)

// podRefresh is how soon to look again at the pods of a rollout, which are not watched.
const podRefresh = 10 * time.Second

// withPodRefresh adds a timer to the status of a rollout that may hang.
func (c *StatefulSet) withPodRefresh(ctx context.Context, h *kube.Handle, rollout error) error {
	pending, isPending := component.AsPending(rollout)
	if !isPending {
		return rollout
	}
	if set, presence, err := c.view(ctx, h); err != nil || presence != kube.Ours || !mayHang(set) {
		return cmp.Or(err, rollout)
	}
	seen := pending.Observation
	seen.RetryAfter = podRefresh
	return &component.PendingError{Observation: seen}
}

// replaceBrokenPods deletes the pods that the controller would wait for for ever.
func (c *StatefulSet) replaceBrokenPods(ctx context.Context, h *kube.Handle) error {
	set, presence, err := c.view(ctx, h)
	if err != nil || presence != kube.Ours || !mayHang(set) {
		return err
	}
	if _, isPending := component.AsPending(h.Ready(ctx)); !isPending { // The policy does not wait for the rollout.
		return nil
	}
	pods, err := h.Pods(ctx, set)
	if err != nil {
		return err
	}
	for _, broken := range brokenPods(set, pods) {
		// The list may be older than a pod of the same name.
		current := &corev1.Pod{ObjectMeta: c.metadata(broken.Name)}
		if _, err := h.Get(ctx, current); err != nil {
			return err
		}
		if current.UID == broken.UID && !isReady(current) {
			if err := h.Delete(ctx, kube.Desired{Object: current, Policy: kube.Policy{Adopt: kube.AdoptAlways}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayHang holds for a rolling update that has both outdated and unready pods.
func mayHang(set *appsv1.StatefulSet) bool {
	s := &set.Status
	return set.DeletionTimestamp == nil && set.Spec.UpdateStrategy.Type != appsv1.OnDeleteStatefulSetStrategyType &&
		s.ObservedGeneration == set.Generation && s.UpdateRevision != "" && s.UpdatedReplicas < s.Replicas && s.ReadyReplicas < s.Replicas
}

// brokenPods returns the outdated pods that are not ready, and will not be. A pod that may only be slow is spared
// if its revision has worked before, or while an updated pod is starting.
func brokenPods(set *appsv1.StatefulSet, pods []corev1.Pod) (broken []*corev1.Pod) {
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, set) || isReady(&pod) })
	isBusy := slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || revisionOf(&pod) == set.Status.UpdateRevision
	})
	for i := range pods {
		pod := &pods[i]
		if pod.DeletionTimestamp != nil || revisionOf(pod) == set.Status.UpdateRevision || !wouldBeUpdated(set, pod) {
			continue
		}
		state := health.Check(pod).State
		neverWorked := revisionOf(pod) != set.Status.CurrentRevision || set.Status.ReadyReplicas == 0
		if state == health.Degraded || state == health.Failed || neverWorked && !isBusy {
			broken, isBusy = append(broken, pod), true
		}
	}
	return broken
}

// wouldBeUpdated reports whether the controller would give a new pod in this one's place the new template.
func wouldBeUpdated(set *appsv1.StatefulSet, pod *corev1.Pod) bool {
	ordinal, _ := strconv.Atoi(strings.TrimPrefix(pod.Name, set.Name+"-"))
	position := ordinal - int(members.FirstOrdinal(set))
	if set.Spec.UpdateStrategy.RollingUpdate == nil && revisionOf(pod) == set.Status.CurrentRevision {
		return position >= int(set.Status.CurrentReplicas)-1 // Without that field, the controller goes by the count.
	}
	return position >= int(partition(set))
}

func revisionOf(pod *corev1.Pod) string { return pod.Labels[appsv1.StatefulSetRevisionLabel] }

func isReady(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
