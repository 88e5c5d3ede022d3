package restic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/sidecar"
)

const (
	ownDirectory         = "/run/restic"
	scratchDirectory     = ownDirectory + "/scratch"
	repositoryDirectory  = ownDirectory + "/repository"
	credentialsDirectory = ownDirectory + "/credentials"
)

// Container is a container in which restic finds its repository. [Sidecar], [Restore] and [Job] put it in a pod.
//
// Beside restic's own variables it has POD_NAME and POD_NAMESPACE, and an emptyDir for restic's cache and
// temporary files.
type Container struct {
	// Name is by default "restic", and "restic-restore" in a [Restore].
	Name string
	// Image has restic 0.17 or later.
	Image      string
	Repository Repository
	// Command is by default restic, which then waits for locks, after an init container has removed stale
	// ones. No shell is involved, but Kubernetes expands $(NAME) in Command and Args.
	Command, Args []string
	// Env comes after the container's own variables, so it can refer to them. It cannot replace them.
	Env []corev1.EnvVar
	// SecurityContext is by default [sidecar.Restricted], with the application's user or else 65532. Its user
	// must be able to read what is backed up, and be the same for all containers on one Volume.
	SecurityContext *corev1.SecurityContext
	Resources       corev1.ResourceRequirements
}

// build returns the container, and the volumes to add to those that the pod has.
func (c *Container) build(defaultName string, has []corev1.Volume) (corev1.Container, []corev1.Volume, error) {
	name := cmp.Or(c.Name, defaultName)
	if err := cmp.Or(
		check.Problems("Name", name, validation.IsDNS1123Label(name)),
		check.Required("Image", c.Image),
		c.Repository.check(),
		check.Required("Repository.Path", c.Repository.Path),
	); err != nil {
		return corev1.Container{}, nil, err
	}

	container := corev1.Container{
		Name: name, Image: c.Image, Command: c.Command, Args: c.Args, Resources: c.Resources,
		SecurityContext: cmp.Or(c.SecurityContext, sidecar.Restricted()),
		Env: append(c.Repository.env(),
			corev1.EnvVar{Name: "RESTIC_CACHE_DIR", Value: scratchDirectory},
			corev1.EnvVar{Name: "TMPDIR", Value: scratchDirectory},
			podField("POD_NAME", "metadata.name"),
			podField("POD_NAMESPACE", "metadata.namespace"),
		),
		// So that restic's last words are in the pod's status, and in a Job's outcome.
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	if len(c.Command) == 0 {
		container.Command = []string{"restic", retryLock}
	}
	for i, variable := range c.Env {
		if slices.ContainsFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variable.Name }) {
			return corev1.Container{}, nil, component.Invalid(fmt.Sprintf("Env[%d]", i), "%s is set already", variable.Name)
		}
		container.Env = append(container.Env, variable)
	}

	volumes := []corev1.Volume{mount(&container, "scratch", scratchDirectory, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})}
	if c.Repository.Volume != nil {
		volumes = append(volumes, mountRepository(&container, c.Repository.Volume, has)...)
	}
	if files := c.Repository.files(); len(files) > 0 {
		volumes = append(volumes, mount(&container, "credentials", credentialsDirectory, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: files}}))
	}
	return *container.DeepCopy(), volumes, nil
}

// mountRepository shares one volume among all containers that use it, whoever adds them: a pod that has the
// same claim under two names never starts.
func mountRepository(container *corev1.Container, source *corev1.VolumeSource, has []corev1.Volume) []corev1.Volume {
	identity, _ := json.Marshal(source) // An API type always encodes.
	name := "restic-repository-" + names.Digest(string(identity))[:8]
	added := []corev1.Volume{{Name: name, VolumeSource: *source.DeepCopy()}}
	for i := range has {
		if claim := claimOf(source); claim != "" && claim == claimOf(&has[i].VolumeSource) && has[i].Name != name {
			name, added = has[i].Name, nil
			break
		}
	}
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: repositoryDirectory})
	return added
}

func claimOf(source *corev1.VolumeSource) string {
	if source == nil || source.PersistentVolumeClaim == nil {
		return ""
	}
	return source.PersistentVolumeClaim.ClaimName
}

func podField(variable, field string) corev1.EnvVar {
	return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field}}}
}

// mount names the volume after the container, so that several restic containers fit in one pod.
func mount(container *corev1.Container, role, directory string, source corev1.VolumeSource) corev1.Volume {
	name := names.Label(container.Name+"-"+role, validation.DNS1123LabelMaxLength)
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: directory})
	return corev1.Volume{Name: name, VolumeSource: source}
}

func checkAbsolute(field string, paths ...string) error {
	for _, p := range paths {
		if !path.IsAbs(p) {
			return component.Invalid(field, "%q is not an absolute path", p)
		}
	}
	return nil
}
