package sidecar

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/kube"
)

// withCurrent returns the workload with the pod template that the cluster has.
func (w Workload) withCurrent(ctx context.Context, h *kube.Handle) (Workload, error) {
	live := w.object()
	_, err := h.Get(ctx, live)
	switch live := live.(type) {
	case *appsv1.Deployment:
		w.Current = &live.Spec.Template
	case *appsv1.StatefulSet:
		w.Current = &live.Spec.Template
	case *appsv1.DaemonSet:
		w.Current = &live.Spec.Template
	}
	return w, err
}
