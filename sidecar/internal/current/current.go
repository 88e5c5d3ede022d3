// Package current shows an ensurer the pod template that the cluster has, with all additions.
//
// The template travels in the context, since it must pass through ensurers that wrap another. It cannot be a
// field of sidecar.Workload, which programs compare and use as a key.
package current

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

type key struct{}

// WithTemplate returns the context for an ensurer.
func WithTemplate(ctx context.Context, template *corev1.PodTemplateSpec) context.Context {
	return WithLazyTemplate(ctx, func() *corev1.PodTemplateSpec { return template })
}

// WithLazyTemplate is [WithTemplate] for a template that has yet to be decoded, since few ensurers ask for it.
func WithLazyTemplate(ctx context.Context, decode func() *corev1.PodTemplateSpec) context.Context {
	return context.WithValue(ctx, key{}, decode)
}

// Template returns nil for a new workload, and for an ensurer that is called in memory. The result must not be changed.
func Template(ctx context.Context) *corev1.PodTemplateSpec {
	if decode, isKnown := ctx.Value(key{}).(func() *corev1.PodTemplateSpec); isKnown {
		return decode()
	}
	return nil
}
