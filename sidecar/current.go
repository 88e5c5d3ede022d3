package sidecar

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// withCurrent returns the context for an ensurer, with the pod template that the workload has in the cluster.
func (w Workload) withCurrent(ctx context.Context, h *kube.Handle) (context.Context, error) {
	_, live, err := hooks.Get(ctx, (*scope.Handle)(h).Attempt(), w.object())
	return current.WithLazyTemplate(ctx, func() *corev1.PodTemplateSpec { return templateOf(live) }), err
}

// templateOf is empty for a workload that has gone meanwhile.
func templateOf(workload *object.Live) *corev1.PodTemplateSpec {
	return object.Derive(workload, func() *corev1.PodTemplateSpec {
		template := &corev1.PodTemplateSpec{}
		if workload != nil {
			content := object.MapAt(workload.Content(), "spec", "template")
			_ = runtime.DefaultUnstructuredConverter.FromUnstructured(content, template) // The server has checked it.
		}
		return template
	})
}
