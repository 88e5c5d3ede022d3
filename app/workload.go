package app

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// workloadBuilder makes the part with the Deployment, the Services and the image's objects.
type workloadBuilder struct {
	scope     *kube.Scope
	layout    *layout
	values    *Values
	documents *documents
	claims    *claimBuilder
	upgrader  *upgrader
}

// declare returns the part. With only the Deployment's name it can migrate and, from the record, be
// destroyed: neither needs a registry.
func (w *workloadBuilder) declare(objects []kube.Desired, patches []patch.Patch, deploy kube.Hook) *kube.Component {
	var within []string
	if !w.values.ClusterWide {
		within = []string{w.layout.namespace}
	}
	return w.scope.Declare(kube.Definition{
		Within: within, WidenWith: "ClusterWide",
		Name:    w.layout.partName("workload"),
		Objects: objects,
		Patches: patches,
		// Also for a later version that has ports, if this one has none.
		Permissions: component.Permissions{component.Allow(w.layout.namespace, "", "services", "get", "list", "watch", "create", "patch", "delete")},
		Deploy:      deploy,
		Migrate:     w.onDeployment(stop.One),
		Migrated:    w.onDeployment(stop.Await),
	})
}

func (w *workloadBuilder) build(ctx context.Context, h *kube.Handle, r *release) (component.Deployer, error) {
	state, err := w.podState(ctx, h, r)
	if err != nil {
		return nil, err
	}
	deployment, err := r.deployment(w.layout, w.values, state)
	if err != nil {
		return nil, err
	}
	known, err := w.layout.evidence(ctx, h)
	if err != nil {
		return nil, err
	}
	known.next(r, w.values.AllowDescriptorOverride).putOn(deployment)
	if err := w.restartForSettings(ctx, h, deployment); err != nil {
		return nil, err
	}

	policy := w.layout.policy
	// The descriptor for doguctl is applied with the pod, so that the two have the same version.
	spec := w.layout.configMap(pod.SpecName(w.layout.name), kube.Data{pod.CurrentVersionKey: []byte(r.Version.String()), r.Version.String(): r.Text})
	objects := policy.For(deployment, spec)
	if defaults := r.flatDefaults(); len(defaults) > 0 {
		objects = append(objects, policy.For(w.layout.configMap(w.layout.defaultsName, defaults))...)
	}
	for _, service := range r.services {
		objects = append(objects, servicePolicy(service, policy).For(service)...)
	}
	for _, object := range r.manifests {
		// Nobody would take off a finalizer that the image itself sets, so deleting would never finish.
		objects = append(objects, kube.Desired{Object: object, Policy: policy, HoldsData: len(object.GetFinalizers()) > 0})
	}
	return w.declare(objects, w.values.Patches, func(ctx context.Context, h *kube.Handle) error {
		return w.upgrader.rollOut(ctx, h, r, objects)
	}), nil
}

func (w *workloadBuilder) podState(ctx context.Context, h *kube.Handle, r *release) (s pod.State, err error) {
	if s.Config, err = configProjection(ctx, h, w.layout, r); err != nil {
		return s, err
	}
	config, _, err := w.documents.normal(ctx, h, nil)
	if err != nil {
		return s, err
	}
	if s.Resources, err = settings.Resources(settings.WithDefaults(r.details.Defaults, config)); err != nil {
		return s, component.Invalid(w.layout.section(SectionConfig).String(), "%w", err)
	}
	if len(r.Volumes) > 0 {
		if s.ClaimHoldsAll, err = w.claims.holdsAll(ctx, h); err != nil {
			return s, err
		}
	}
	installed, err := w.layout.installed(ctx, h, w.layout.name)
	if err != nil {
		return s, err
	}
	live := deploymentNamed(w.layout.name)
	_, err = h.Get(ctx, live)
	s.StartupFailures = pod.StartupFailures(r.Descriptor, r.details, installed, live)
	return s, err
}

func (w *workloadBuilder) restartForSettings(ctx context.Context, h *kube.Handle, wanted *appsv1.Deployment) error {
	digest, err := w.documents.digest(ctx, h)
	if err != nil {
		return err
	}
	live := deploymentNamed(w.layout.name)
	_, err = h.Get(ctx, live)
	pod.RestartForSettings(wanted, live, digest)
	return err
}

// onDeployment returns a hook for the application's own Deployment, which must stop even if it mounts no claim.
func (w *workloadBuilder) onDeployment(do func(context.Context, *scope.Attempt, scope.Owned) error) kube.Hook {
	return func(ctx context.Context, h *kube.Handle) error {
		a := (*scope.Handle)(h).Attempt()
		ref, live, err := hooks.Get(ctx, a, deploymentNamed(w.layout.name))
		if err != nil || live == nil || !a.Identity.Owns(live) {
			return err
		}
		return do(ctx, a, scope.Owned{Ref: ref, Live: live})
	}
}
