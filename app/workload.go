package app

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/podwait"
	"github.com/deploykit/deploykit/kube"
)

// declareWorkload returns the part with the Deployment, the Services and the image's objects. With only the
// Deployment's name it can migrate and, from the record, be destroyed: neither needs a registry.
func (a *App) declareWorkload(objects []kube.Desired, deploy kube.Hook) *kube.Component {
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("workload"),
		Objects: objects,
		// Also for a later version that has ports, if this one has none.
		Permissions: component.Permissions{component.Allow(a.scope.Namespace(), "", "services", "get", "list", "watch", "create", "patch", "delete")},
		Deploy:      deploy,
		Migrate:     a.scaleToZero,
		Migrated:    a.stopped,
	})
}

func (a *App) buildWorkload(ctx context.Context, h *kube.Handle, r *release) (component.Deployer, error) {
	projection, err := a.configProjection(ctx, h)
	if err != nil {
		return nil, err
	}
	config, _, err := a.section(SectionConfig).read(ctx, h)
	if err != nil {
		return nil, err
	}
	resources, err := resourcesFrom(config)
	if err != nil {
		return nil, component.Invalid(a.section(SectionConfig).String(), "%w", err)
	}
	deployment, err := a.deployment(r, projection, resources)
	if err != nil {
		return nil, err
	}

	policy := a.values.Policy
	objects := policy.For(deployment)
	for _, service := range r.services {
		objects = append(objects, policy.For(service)...)
	}
	for _, object := range r.manifests {
		// Nobody would take off a finalizer that the image itself sets, so deleting would never finish.
		objects = append(objects, kube.Desired{Object: object, Policy: policy, HoldsData: len(object.GetFinalizers()) > 0})
	}
	return a.declareWorkload(objects, func(ctx context.Context, h *kube.Handle) error { return a.rollOut(ctx, h, r, objects) }), nil
}

func (a *App) scaleToZero(ctx context.Context, h *kube.Handle) error {
	live := deploymentNamed(a.name)
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return err
	}
	return h.Patch(ctx, live, func() { live.Spec.Replicas = new(int32(0)) })
}

func (a *App) stopped(ctx context.Context, h *kube.Handle) error {
	live := deploymentNamed(a.name)
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return err
	}
	if live.Spec.Replicas == nil || *live.Spec.Replicas > 0 || live.Status.ObservedGeneration < live.Generation || live.Status.Replicas > 0 {
		return component.Pending("ScalingDown", "Deployment "+a.name+" has not been scaled to zero")
	}
	// The status leaves out pods that are shutting down, which can still write.
	pods, err := h.Pods(ctx, live)
	if name, found := podwait.Running(pods, isReplica); found {
		return podwait.Pending("ScalingDown", "pod "+name+" is still running")
	}
	return err
}

// isReplica leaves out the pods of the image's other workloads, which may carry the same label.
func isReplica(pod corev1.Pod) bool {
	owner := metav1.GetControllerOf(&pod)
	return owner == nil || owner.Kind == "ReplicaSet"
}
