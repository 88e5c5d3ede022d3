package sidecar

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// withCurrent returns the context for an ensurer, with the pod template that the workload has in the cluster.
func (w Workload) withCurrent(ctx context.Context, h *kube.Handle) (context.Context, error) {
	_, live, err := hooks.Get(ctx, (*scope.Handle)(h).Attempt(), w.object())
	return current.WithLazyTemplate(ctx, func() *corev1.PodTemplateSpec { return inject.CurrentTemplate(live) }), err
}
