package app

import (
	"context"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/kube"
)

// doguctl is the part with what doguctl, which an application's start script calls, reads in the pod: the
// separate documents and the dependencies' health.
type doguctl struct {
	layout    *layout
	releases  *resolver
	documents *documents
}

func (d *doguctl) declare(s *kube.Scope) *kube.Component {
	objects, separate := d.layout.policy.For(d.layout.configMap(d.layout.healthName, nil)), d.documents.separate()
	for _, prefix := range slices.Sorted(maps.Keys(separate)) {
		objects = append(objects, d.layout.policy.For(separate[prefix])...)
	}
	return s.Declare(kube.Definition{
		Name:    d.layout.partName("doguctl"),
		Objects: objects,
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return d.provide(ctx, h, nil) },
		Restore: d.provide,
		Export:  d.documents.export,
	})
}

func (d *doguctl) provide(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	r, err := d.releases.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	health, err := dependenciesHealth(ctx, h, r)
	if err != nil {
		return err
	}
	objects := []client.Object{d.layout.configMap(d.layout.healthName, health)}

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

// dependenciesHealth has "ready", or nothing, for each related application that has a Deployment.
func dependenciesHealth(ctx context.Context, h *kube.Handle, r *release) (kube.Data, error) {
	health := kube.Data{}
	for _, name := range r.Related() {
		live := deploymentNamed(name)
		switch presence, err := h.Get(ctx, live); {
		case err != nil:
			return nil, err
		case live.Status.ReadyReplicas > 0:
			health[name] = []byte(descriptor.Ready)
		case presence != kube.Absent:
			health[name] = []byte{}
		}
	}
	return health, nil
}
