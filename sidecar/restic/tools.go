package restic

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/pods"
)

// ToolsDirectory is where a [Sidecar] finds its Tools, each under its base name.
const ToolsDirectory = ownDirectory + "/tools"

// moveIntoImage makes container run in the application's image and with its variables. It returns the init
// container that copies the tools out of the container's own image, and the volume that they go to.
func moveIntoImage(container, application *corev1.Container, tools []string) (corev1.Container, corev1.Volume) {
	volume := mount(container, "tools", ToolsDirectory, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	copier := variantOf(container, "tools", "cp", "-fL", "--")
	copier.Env, copier.VolumeMounts = nil, copier.VolumeMounts[len(copier.VolumeMounts)-1:]
	for _, tool := range tools {
		copier.Args = append(copier.Args, pods.Literal(tool))
	}
	copier.Args = append(copier.Args, ToolsDirectory)

	inherited := slices.DeleteFunc(slices.Clone(application.Env), func(theirs corev1.EnvVar) bool {
		return slices.ContainsFunc(container.Env, func(ours corev1.EnvVar) bool { return ours.Name == theirs.Name })
	})
	container.Image, container.ImagePullPolicy = application.Image, application.ImagePullPolicy
	container.Env, container.EnvFrom = append(container.Env, inherited...), application.EnvFrom
	return copier, volume
}
