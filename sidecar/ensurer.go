// Package sidecar adds containers and what they need to pods that are someone else's.
//
// An [Ensurer] says what to add, and works on a pod template in memory. The component that [New] returns
// puts an ensurer's additions into a workload in a cluster, and takes exactly those out again.
package sidecar

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

// Workload names the object that a pod template belongs to.
type Workload struct {
	// Kind is Deployment, StatefulSet or DaemonSet for the component; at admission it can be any.
	Kind string
	// Namespace is by default the scope's.
	Namespace string
	Name      string
}

// Ensurer adds to a pod template. It replaces what it finds under the same name, so a second call changes nothing.
type Ensurer interface {
	Ensure(ctx context.Context, workload Workload, pod *corev1.PodTemplateSpec) error
}

// EnsurerFunc is a function as an [Ensurer].
type EnsurerFunc func(ctx context.Context, workload Workload, pod *corev1.PodTemplateSpec) error

// Ensure calls f.
func (f EnsurerFunc) Ensure(ctx context.Context, workload Workload, pod *corev1.PodTemplateSpec) error {
	return f(ctx, workload, pod)
}

// Chain returns an ensurer that calls each in turn, and stops at the first error. It skips nil.
func Chain(ensurers ...Ensurer) Ensurer {
	return EnsurerFunc(func(ctx context.Context, workload Workload, pod *corev1.PodTemplateSpec) error {
		for _, ensurer := range ensurers {
			if ensurer == nil {
				continue
			}
			if err := ensurer.Ensure(ctx, workload, pod); err != nil {
				return err
			}
		}
		return nil
	})
}
