package app

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// declareWorkload returns the part with the Deployment, the Services and the image's objects. With only the
// Deployment's name it can migrate and, from the record, be destroyed: neither needs a registry.
func (a *App) declareWorkload(objects []kube.Desired, patches []patch.Patch, deploy kube.Hook) *kube.Component {
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("workload"),
		Objects: objects,
		Patches: patches,
		// Also for a later version that has ports, if this one has none.
		Permissions: component.Permissions{component.Allow(a.scope.Namespace(), "", "services", "get", "list", "watch", "create", "patch", "delete")},
		Deploy:      deploy,
		Migrate:     a.scaleToZero,
		Migrated:    a.stopped,
	})
}

func (a *App) buildWorkload(ctx context.Context, h *kube.Handle, r *release) (component.Deployer, error) {
	settings, err := a.podSettings(ctx, h, r)
	if err != nil {
		return nil, err
	}
	deployment, err := a.deployment(r, settings)
	if err != nil {
		return nil, err
	}

	policy := a.values.Policy
	objects := policy.For(deployment, a.spec(r))
	if defaults := r.flatDefaults(); len(defaults) > 0 {
		objects = append(objects, policy.For(a.configMap(a.defaultsName(), defaults))...)
	}
	for _, service := range r.services {
		objects = append(objects, policy.For(service)...)
	}
	for _, object := range r.manifests {
		// Nobody would take off a finalizer that the image itself sets, so deleting would never finish.
		objects = append(objects, kube.Desired{Object: object, Policy: policy, HoldsData: len(object.GetFinalizers()) > 0})
	}
	return a.declareWorkload(objects, a.values.Patches, func(ctx context.Context, h *kube.Handle) error { return a.rollOut(ctx, h, r, objects) }), nil
}

func (a *App) podSettings(ctx context.Context, h *kube.Handle, r *release) (s podSettings, err error) {
	if s.config, err = a.configProjection(ctx, h, r); err != nil {
		return s, err
	}
	config, _, err := a.normalDocument(ctx, h, r, nil)
	if err != nil {
		return s, err
	}
	if s.resources, err = resourcesFrom(config); err != nil {
		return s, component.Invalid(a.section(SectionConfig).String(), "%w", err)
	}
	if len(r.Volumes) > 0 {
		if s.claimHoldsAll, err = a.claimHoldsAll(ctx, h); err != nil {
			return s, err
		}
	}
	installed, err := a.installed(ctx, h)
	if err != nil {
		return s, err
	}
	live := deploymentNamed(a.name)
	_, err = h.Get(ctx, live)
	s.startupFailures = startupFailures(r, installed, live)
	return s, err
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
	found, err := h.Pods(ctx, live)
	if name, isRunning := pods.Running(found, isReplica); isRunning {
		return pods.Pending("ScalingDown", "pod "+name+" is still running")
	}
	return err
}

// isReplica leaves out the pods of the image's other workloads, which may carry the same label.
func isReplica(pod corev1.Pod) bool {
	owner := metav1.GetControllerOf(&pod)
	return owner == nil || owner.Kind == "ReplicaSet"
}
