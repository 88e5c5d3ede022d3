package restic

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/sidecar"
)

// Sidecar is a [sidecar.Ensurer] for a container that sees an application's files, read-only and at the same
// paths. Its Command must keep running, and decides when to back up.
type Sidecar struct {
	Container
	// From is the application's container, by default the pod's first.
	From string
	// Paths are what the sidecar must see. Each must be on a volume. The default is all of From's volumes.
	Paths []string
	// ShareProcessNamespace lets the sidecar see the application's processes, such as to pause them.
	ShareProcessNamespace bool
}

// Ensure adds the container and its volumes.
func (s Sidecar) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	container, volumes, err := s.build("restic", pod.Spec.Volumes)
	if err := cmp.Or(err, checkAbsolute("Paths", s.Paths...)); err != nil {
		return err
	}
	if len(s.Command)+len(s.Args) == 0 {
		return component.Invalid("Command", "must be set: restic alone exits at once, and the pod would never be ready")
	}
	return sidecar.Chain(
		sidecar.Additions{Containers: []corev1.Container{container}, Volumes: volumes, ShareProcessNamespace: s.ShareProcessNamespace},
		sidecar.Mirror{From: s.From, Into: container.Name, Paths: s.Paths},
	).Ensure(ctx, workload, pod)
}
