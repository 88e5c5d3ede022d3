package kube

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

const (
	// Pods and Events are not watched, so a cause that was found in them is refreshed by the clock.
	podRefresh   = 30 * time.Second
	eventRefresh = 2 * time.Second
	maxListed    = 100
)

// investigate looks beyond an object that is not healthy: for the cause, or to find that it is as ready
// as it can be.
func (h *Handle) investigate(ctx context.Context, ref watch.Ref, live *watch.Snapshot, status health.Status) (component.Observation, error) {
	seen := component.Observation{Reason: status.Reason, Message: cmp.Or(status.Message, string(status.State))}
	switch kind := ref.GroupKind(); {
	case status.Reason == health.ReasonNoStatus:
		reports, err := h.scope.cluster.kinds.reportsStatus(ref.GroupVersionKind)
		seen.Done = !reports
		return seen, err
	case kind == claimKind && status.State == health.Progressing:
		return h.investigateClaim(ctx, live, seen)
	case runsPods(kind) && (h.explaining || status.State == health.Failed):
		seen.RetryAfter = podRefresh
		if reason, message := h.podTrouble(ctx, live); message != "" {
			seen.Reason, seen.Message = reason, seen.Message+"; "+message
		}
	}
	return seen, nil
}

// podTrouble is best effort: without rights on pods and events, the workload's own status must do.
func (h *Handle) podTrouble(ctx context.Context, workload *watch.Snapshot) (reason, message string) {
	pods, _ := h.pods(ctx, workload, maxListed)
	for _, states := range [][]health.State{{health.Degraded, health.Failed}, {health.Progressing}} {
		for i := range pods {
			if status := health.Check(&pods[i]); slices.Contains(states, status.State) {
				return status.Reason, "pod " + pods[i].Name + ": " + status.Reason + ": " + status.Message
			}
		}
	}
	if event, _ := h.latestEvent(ctx, workload, "FailedCreate"); event != nil {
		return event.Reason, event.Message
	}
	return "", ""
}

// Pods lists all pods of a workload or Job, newest first. Unlike other reads, it always costs a request.
func (h *Handle) Pods(ctx context.Context, workload client.Object) ([]corev1.Pod, error) {
	ref, err := h.scope.refOf(workload)
	if err != nil {
		return nil, named(ref, err)
	}
	live, err := h.read(ctx, h.scope.cluster.cache.Either, ref)
	if err != nil || live == nil {
		return nil, named(ref, err)
	}
	return h.pods(ctx, live, 0)
}

// pods takes a limit of 0 for none.
func (h *Handle) pods(ctx context.Context, workload *watch.Snapshot, limit client.Limit) ([]corev1.Pod, error) {
	content, _, _ := unstructured.NestedFieldNoCopy(workload.Object, "spec", "selector")
	stated, _ := content.(fields.Map)
	if len(stated) == 0 {
		return nil, nil
	}
	var labels metav1.LabelSelector
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stated, &labels); err != nil {
		return nil, err
	}
	selector, err := metav1.LabelSelectorAsSelector(&labels)
	if err != nil {
		return nil, err
	}
	var pods corev1.PodList
	err = h.List(ctx, &pods, client.InNamespace(workload.GetNamespace()), client.MatchingLabelsSelector{Selector: selector}, limit)
	slices.SortStableFunc(pods.Items, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	return pods.Items, err
}

func (h *Handle) latestEvent(ctx context.Context, about *watch.Snapshot, reasons ...string) (*corev1.Event, error) {
	var all corev1.EventList
	err := h.List(ctx, &all, client.InNamespace(about.GetNamespace()), client.MatchingFields{"involvedObject.uid": string(about.GetUID())}, client.Limit(maxListed))
	events := slices.DeleteFunc(all.Items, func(e corev1.Event) bool { return !slices.Contains(reasons, e.Reason) })
	if len(events) == 0 {
		return nil, err
	}
	return new(slices.MaxFunc(events, func(a, b corev1.Event) int {
		order, _ := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion) // Their times have only whole seconds.
		return order
	})), nil
}

// investigateClaim counts a claim that waits for its first consumer as ready, as that may come later in the graph.
func (h *Handle) investigateClaim(ctx context.Context, claim *watch.Snapshot, seen component.Observation) (component.Observation, error) {
	name, _, _ := unstructured.NestedString(claim.Object, "spec", "storageClassName")
	if name == "" {
		seen.Message += "; it has no StorageClass, so only an existing volume can serve it"
		return seen, nil
	}
	var class storagev1.StorageClass
	err := h.scope.Get(ctx, client.ObjectKey{Name: name}, &class)
	switch {
	case apierrors.IsNotFound(err):
		return component.Observation{Reason: "StorageClassNotFound", Message: "StorageClass " + name + " does not exist"}, nil
	case apierrors.IsForbidden(err):
		// StorageClasses are cluster-scoped, but the volume controller says the same in the claim's namespace.
		const waiting = "WaitForFirstConsumer"
		event, eventErr := h.latestEvent(ctx, claim, waiting, "ProvisioningFailed")
		if eventErr != nil {
			return seen, err
		}
		if seen.RetryAfter = eventRefresh; event != nil {
			seen.Done, seen.Reason, seen.Message = event.Reason == waiting, event.Reason, event.Message
		}
		return seen, nil
	}
	seen.Done = class.VolumeBindingMode != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer
	return seen, err
}
