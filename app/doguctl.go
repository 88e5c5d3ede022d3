package app

import (
	"context"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// doguctl is the part with what doguctl, which an application's start script calls, reads in the pod: the
// separate documents and the health.
type doguctl struct {
	layout    *layout
	releases  *resolver
	documents *documents
	// declared is set by declare.
	declared *kube.Component
}

func (d *doguctl) declare(s *kube.Scope) *kube.Component {
	objects, separate := d.layout.policy.For(d.layout.configMap(healthName(d.layout.name), nil)), d.documents.separate()
	for _, prefix := range slices.Sorted(maps.Keys(separate)) {
		objects = append(objects, d.layout.policy.For(separate[prefix])...)
	}
	d.declared = s.Declare(kube.Definition{
		Name:    d.layout.partName("doguctl"),
		Objects: objects,
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return d.provide(ctx, h, nil) },
		Restore: d.provide,
		Export:  d.documents.export,
	})
	return d.declared
}

func (d *doguctl) provide(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	r, err := d.releases.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	health, err := healthReporter{d.layout}.configMap(ctx, h, r)
	if err != nil {
		return err
	}
	objects := []client.Object{health}

	_, sensitive, err := d.documents.sensitive(ctx, h, withoutPrefix(restored, sensitivePrefix))
	if err != nil {
		return err
	}
	objects = append(objects, d.layout.secret(d.layout.documentName, sensitive))
	if !d.layout.hasCloudoguNames {
		_, normal, err := d.documents.normal(ctx, h, withoutPrefix(restored, normalPrefix))
		if err != nil {
			return err
		}
		objects = append(objects, d.layout.configMap(d.layout.documentName, normal))
	}
	return h.Apply(ctx, d.layout.policy.For(objects...)...)
}

// reportHealth brings the health up to date, which changes after this part has been deployed.
func (d *doguctl) reportHealth(ctx context.Context, r *release) error {
	return d.declared.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		health, err := healthReporter{d.layout}.configMap(ctx, h, r)
		if err != nil {
			return err
		}
		return h.Apply(ctx, d.layout.policy.For(health)...)
	})
}
