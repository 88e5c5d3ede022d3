package sidecar

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/fields"
)

// Additions is an [Ensurer] for what is added to a pod as a whole. New items go after the pod's own.
type Additions struct {
	Containers []corev1.Container
	// NativeSidecars start before the pod's containers and stop after them, so they never hold up a Job.
	NativeSidecars []corev1.Container
	// InitContainers run after NativeSidecars have started.
	InitContainers []corev1.Container
	Volumes        []corev1.Volume
	Annotations    map[string]string
	// ShareProcessNamespace lets the pod's containers see each other's processes.
	ShareProcessNamespace bool
}

// Ensure adds it all.
func (a Additions) Ensure(_ context.Context, _ Workload, pod *corev1.PodTemplateSpec) error {
	if err := cmp.Or(
		check.Containers("Containers", a.Containers),
		check.Containers("NativeSidecars", a.NativeSidecars),
		check.Containers("InitContainers", a.InitContainers),
		checkDistinct(slices.Concat(a.Containers, a.NativeSidecars, a.InitContainers)),
	); err != nil {
		return err
	}
	spec := &pod.Spec
	for i := range a.Containers {
		putContainer(&spec.Containers, &spec.InitContainers, a.Containers[i].DeepCopy())
	}
	for i := range a.NativeSidecars {
		native := a.NativeSidecars[i].DeepCopy()
		native.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		putContainer(&spec.InitContainers, &spec.Containers, native)
	}
	for i := range a.InitContainers {
		putContainer(&spec.InitContainers, &spec.Containers, a.InitContainers[i].DeepCopy())
	}
	for i := range a.Volumes {
		if err := checkClaimIsNew(spec.Volumes, &a.Volumes[i]); err != nil {
			return err
		}
		put(&spec.Volumes, *a.Volumes[i].DeepCopy(), func(v corev1.Volume) string { return v.Name })
	}
	for name, value := range a.Annotations {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, name, value)
	}
	if a.ShareProcessNamespace {
		spec.ShareProcessNamespace = new(true)
	}
	return nil
}

// Extension is an [Ensurer] for what is added to one container that the pod has already.
type Extension struct {
	// Container is by default the pod's first.
	Container string
	// Env keeps its order, so a variable can refer to one before it.
	Env    []corev1.EnvVar
	Mounts []corev1.VolumeMount
}

// Ensure adds it all.
func (e Extension) Ensure(_ context.Context, _ Workload, pod *corev1.PodTemplateSpec) error {
	container, err := findContainer(&pod.Spec, "Container", e.Container)
	if err != nil {
		return err
	}
	for i := range e.Env {
		put(&container.Env, *e.Env[i].DeepCopy(), func(v corev1.EnvVar) string { return v.Name })
	}
	for i := range e.Mounts {
		putMount(container, *e.Mounts[i].DeepCopy())
	}
	return nil
}

func checkDistinct(containers []corev1.Container) error {
	for i := range containers {
		if indexOfContainer(containers, containers[i].Name) < i {
			return component.Invalid("Containers", "duplicate name %q", containers[i].Name)
		}
	}
	return nil
}

// checkClaimIsNew refuses a claim under a second volume name: the kubelet never starts such a pod, and does not say why.
func checkClaimIsNew(volumes []corev1.Volume, added *corev1.Volume) error {
	for _, other := range volumes {
		theirs, ours := other.PersistentVolumeClaim, added.PersistentVolumeClaim
		if theirs != nil && ours != nil && theirs.ClaimName == ours.ClaimName && other.Name != added.Name {
			return component.Invalid("Volumes", "the pod has claim %s already, as volume %q: mount that", ours.ClaimName, other.Name)
		}
	}
	return nil
}

func indexOfContainer(containers []corev1.Container, name string) int {
	return slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name })
}

func findContainer(spec *corev1.PodSpec, field, name string) (*corev1.Container, error) {
	if name == "" && len(spec.Containers) > 0 {
		return &spec.Containers[0], nil
	}
	for _, containers := range [][]corev1.Container{spec.Containers, spec.InitContainers} {
		if i := indexOfContainer(containers, name); i >= 0 {
			return &containers[i], nil
		}
	}
	return nil, component.Invalid(field, "the pod has no container %q", name)
}

// putContainer also takes its namesake out of the other list, as names are unique across both.
func putContainer(list, other *[]corev1.Container, container *corev1.Container) {
	*other = slices.DeleteFunc(*other, func(c corev1.Container) bool { return c.Name == container.Name })
	if i := indexOfContainer(*list, container.Name); i >= 0 {
		(*list)[i] = *container
	} else {
		*list = append(*list, *container)
	}
}

func putMount(container *corev1.Container, mount corev1.VolumeMount) {
	put(&container.VolumeMounts, mount, func(m corev1.VolumeMount) string { return m.MountPath })
}

// put adds item, or replaces the one with its key. One that differs only by the server's defaults stays.
func put[T corev1.Volume | corev1.EnvVar | corev1.VolumeMount](list *[]T, item T, key func(T) string) {
	i := slices.IndexFunc(*list, func(other T) bool { return key(other) == key(item) })
	switch {
	case i < 0:
		*list = append(*list, item)
	case !sameButForDefaults(item, (*list)[i]):
		(*list)[i] = item
	}
}

// sameButForDefaults compares top-level fields both ways, since the server's defaults are all further down.
func sameButForDefaults[T any](wanted, existing T) bool {
	a, errA := fields.Encode(&wanted)
	b, errB := fields.Encode(&existing)
	return errA == nil && errB == nil && len(a) == len(b) && fields.Contains(b, a)
}
