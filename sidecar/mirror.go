package sidecar

import (
	"context"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/sidecar/internal/subpath"
)

// Mirror is an [Ensurer] that gives one container the mounts of another, at the same paths.
// Chain it after the ensurer that adds the container.
type Mirror struct {
	// From is the application's container, by default the pod's first. Into is the sidecar.
	From, Into string
	// Paths choose the mounts: those that a path lies on, and those below it. The default is all.
	Paths []string
	// Writable is for a container that restores files. By default the mounts are read-only.
	Writable bool
}

// Ensure adds the mounts, and the variables that their subPathExpr needs. A path that is on no volume is an error,
// since its files could not be seen.
func (m Mirror) Ensure(_ context.Context, _ Workload, pod *corev1.PodTemplateSpec) error {
	if err := check.Required("Into", m.Into); err != nil {
		return err
	}
	from, err := findContainer(&pod.Spec, "From", m.From)
	if err != nil {
		return err
	}
	into, err := findContainer(&pod.Spec, "Into", m.Into)
	if err != nil {
		return err
	}
	if from == into {
		return component.Invalid("From", "must be another container than Into")
	}

	chosen := map[string]bool{}
	for _, wanted := range m.Paths {
		enclosing := ""
		for _, mount := range from.VolumeMounts {
			if within(wanted, mount.MountPath) && len(mount.MountPath) > len(enclosing) {
				enclosing = mount.MountPath
			}
			chosen[mount.MountPath] = chosen[mount.MountPath] || within(mount.MountPath, wanted)
		}
		if enclosing == "" {
			return component.Invalid("Paths", "%q is on no volume of container %s", wanted, from.Name)
		}
		chosen[enclosing] = true
	}
	for _, mount := range from.VolumeMounts {
		if len(m.Paths) > 0 && !chosen[mount.MountPath] {
			continue
		}
		mirrored := corev1.VolumeMount{Name: mount.Name, MountPath: mount.MountPath, SubPath: mount.SubPath, ReadOnly: mount.ReadOnly || !m.Writable}
		if mirrored.SubPathExpr, err = subpath.Mirror(mount.SubPathExpr, from, into); err != nil {
			return err
		}
		// Without this, the sidecar would not see what is mounted below the path after it has started.
		if ptr.Deref(mount.MountPropagation, corev1.MountPropagationNone) != corev1.MountPropagationNone {
			mirrored.MountPropagation = new(corev1.MountPropagationHostToContainer)
		}
		putMount(into, mirrored)
	}
	return nil
}

func within(file, directory string) bool {
	return strings.HasPrefix(path.Clean(file)+"/", strings.TrimSuffix(path.Clean(directory), "/")+"/")
}
