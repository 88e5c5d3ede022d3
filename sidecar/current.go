package sidecar

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// withCurrent returns the context for an ensurer, with the pod template that the workload has in the cluster.
func (w Workload) withCurrent(ctx context.Context, h *kube.Handle) (context.Context, error) {
	live := w.object()
	_, err := h.Get(ctx, live)
	switch live := live.(type) {
	case *appsv1.Deployment:
		ctx = current.WithTemplate(ctx, &live.Spec.Template)
	case *appsv1.StatefulSet:
		ctx = current.WithTemplate(ctx, &live.Spec.Template)
	case *appsv1.DaemonSet:
		ctx = current.WithTemplate(ctx, &live.Spec.Template)
	}
	return ctx, err
}
