package restic

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/sidecar"
)

// Sidecar is a [sidecar.Ensurer] for a container that sees an application's files, read-only and at the same
// paths. Its Command must keep running, and decides when to back up.
//
// The default host of its backups is the workload's name: in a StatefulSet the pod's, and in a DaemonSet with the node's after it.
type Sidecar struct {
	Container
	// From is the application's container, by default the pod's first.
	From string
	// Paths are what the sidecar must see. Each must be on a volume. The default is all of From's volumes.
	Paths []string
	// ShareProcessNamespace lets the sidecar see the application's processes, such as to pause them.
	ShareProcessNamespace bool
	// Tools, if set, make the sidecar run in From's image and with its variables, so that a dump or a hook can
	// use the application's programs. They are the files to take along from Image, such as restic and your
	// agent, which must be statically linked. An init container copies them to [ToolsDirectory], with "cp".
	Tools []string
}

// Ensure adds the container and its volumes.
func (s Sidecar) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	container, volumes, err := s.build("restic", pod.Spec.Volumes)
	if err := cmp.Or(err, checkAbsolute("Paths", s.Paths...), checkAbsolute("Tools", s.Tools...)); err != nil {
		return err
	}
	if len(s.Command)+len(s.Args) == 0 {
		return component.Invalid("Command", "must be set: restic alone exits at once, and the pod would never be ready")
	}
	s.runAsApplication(&container, &pod.Spec, s.From)
	s.setHostFor(&container, workload)
	additions := sidecar.Additions{Volumes: volumes, ShareProcessNamespace: s.ShareProcessNamespace}
	// Mirror reports an application that is missing.
	if application := findApplication(&pod.Spec, s.From); len(s.Tools) > 0 && application != nil {
		copier, volume := moveIntoImage(&container, application, s.Tools)
		additions.InitContainers, additions.Volumes = []corev1.Container{copier}, append(slices.Clip(volumes), volume)
	}
	additions.Containers = []corev1.Container{container}
	return sidecar.Chain(additions, sidecar.Mirror{From: s.From, Into: container.Name, Paths: s.Paths}).Ensure(ctx, workload, pod)
}
