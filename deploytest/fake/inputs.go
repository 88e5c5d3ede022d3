package fake

import (
	"context"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/sidecar"
)

// Ensurer is a [sidecar.Ensurer] that records the workloads that it is called for.
type Ensurer struct {
	// Adds is what it adds, and Err what it returns instead. Set them before the first call.
	Adds sidecar.Additions
	Err  error

	mu        sync.Mutex
	workloads []sidecar.Workload
}

// Ensure records the call.
func (e *Ensurer) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	e.mu.Lock()
	e.workloads = append(e.workloads, workload)
	e.mu.Unlock()
	if e.Err != nil {
		return e.Err
	}
	return e.Adds.Ensure(ctx, workload, pod)
}

// Workloads returns the workload of each call, oldest first.
func (e *Ensurer) Workloads() []sidecar.Workload {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.workloads)
}

// Generator is a secret.Generator that always gives these values.
type Generator map[string]string

// Keys returns the keys, sorted.
func (g Generator) Keys() []string { return slices.Sorted(maps.Keys(g)) }

// Generate returns the values.
func (g Generator) Generate() (map[string][]byte, error) {
	values := map[string][]byte{}
	for key, value := range g {
		values[key] = []byte(value)
	}
	return values, nil
}
