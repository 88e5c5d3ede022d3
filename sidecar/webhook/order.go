package webhook

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// moveAdditionsLast puts the containers that the ensurer added earlier after those that this update brings. A
// server-side apply puts a new or renamed container last, which can make a sidecar the pod's first container.
// Such an update restarts the pods anyway. Any other is left in its order.
func (h Handler) moveAdditionsLast(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) {
	old := current.Template(ctx)
	if old == nil {
		return
	}
	for _, list := range []containerList{
		func(pod *corev1.PodTemplateSpec) *[]corev1.Container { return &pod.Spec.Containers },
		func(pod *corev1.PodTemplateSpec) *[]corev1.Container { return &pod.Spec.InitContainers },
	} {
		isNew := func(c corev1.Container) bool { return !slices.ContainsFunc(*list(old), named(c.Name)) }
		containers := *list(pod)
		first := slices.IndexFunc(containers, func(c corev1.Container) bool { return !isNew(c) })
		if first < 0 || !slices.ContainsFunc(containers[first:], isNew) {
			continue
		}
		var own, added []corev1.Container
		for _, container := range containers {
			if h.appends(ctx, workload, pod, list, container.Name) {
				added = append(added, container)
			} else {
				own = append(own, container)
			}
		}
		*list(pod) = slices.Concat(own, added)
	}
}

type containerList func(*corev1.PodTemplateSpec) *[]corev1.Container

// appends reports whether the ensurer puts a container back, and last, when it is taken out of the list.
func (h Handler) appends(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec, list containerList, name string) bool {
	probe := pod.DeepCopy()
	*list(probe) = slices.DeleteFunc(*list(probe), named(name))
	remaining := len(*list(probe))
	return h.Ensurer.Ensure(ctx, workload, probe) == nil && slices.IndexFunc(*list(probe), named(name)) >= remaining
}

func named(name string) func(corev1.Container) bool {
	return func(c corev1.Container) bool { return c.Name == name }
}
