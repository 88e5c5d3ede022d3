package sidecar

import (
	"context"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/kube"
)

// passive does not ask for healthy pods: only that none of an older template is left.
func (c *Sidecar) passive(ctx context.Context, h *kube.Handle) error {
	target := c.values.Target
	workload := target.object()
	if err := c.scope.Get(ctx, client.ObjectKeyFromObject(workload), workload); err != nil {
		return client.IgnoreNotFound(err)
	}
	if !rolledOut(workload) {
		return component.Pending("RollingOut", target.Kind+" "+target.Name+" still has pods from before the sidecar was withdrawn")
	}
	_, live, err := hooks.Get(ctx, (*scope.Handle)(h).Attempt(), target.object())
	if err != nil || live == nil {
		return err
	}
	known := object.Derive(live, func() *withoutOldPods { return &withoutOldPods{} })
	if known.Load() {
		return nil
	}
	// The status leaves out pods that are shutting down, in which the sidecar still runs.
	found, err := h.Pods(ctx, workload)
	if name, isRunning := pods.Running(found, isShuttingDown); isRunning {
		return pods.Pending("RollingOut", "pod "+name+" is still shutting down")
	}
	known.Store(err == nil && live.ResourceVersion() == workload.GetResourceVersion())
	return err
}

// withoutOldPods is kept with a version of the workload, so that a source that has migrated lists no more pods.
type withoutOldPods struct{ atomic.Bool }

func rolledOut(workload client.Object) bool {
	var observed int64
	var old int32
	switch w := workload.(type) {
	case *appsv1.Deployment:
		observed, old = w.Status.ObservedGeneration, w.Status.Replicas-w.Status.UpdatedReplicas
	case *appsv1.StatefulSet:
		observed, old = w.Status.ObservedGeneration, w.Status.Replicas-w.Status.UpdatedReplicas
	case *appsv1.DaemonSet:
		observed, old = w.Status.ObservedGeneration, w.Status.CurrentNumberScheduled-w.Status.UpdatedNumberScheduled
	}
	return observed >= workload.GetGeneration() && old <= 0
}

func isShuttingDown(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil }
