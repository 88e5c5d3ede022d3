package app

import (
	"context"

	"github.com/deploykit/deploykit/kube"
)

// registration is the last part of an install, which tells the other applications of it.
type registration struct {
	layout   *layout
	releases *resolver
	doguctl  *doguctl
}

func (g *registration) declare(s *kube.Scope) *kube.Component {
	return s.Declare(kube.Definition{
		Name:    g.layout.partName("registration"),
		Objects: append(g.layout.policy.For(g.layout.secret(g.layout.imageCopyName, nil)), g.layout.section(SectionRegistration).desired(nil)),
		Deploy:  g.register,
		Ready: func(ctx context.Context, h *kube.Handle) error {
			_, err := g.releases.storedIn(ctx, h, SectionRegistration)
			return err
		},
	})
}

func (g *registration) register(ctx context.Context, h *kube.Handle) error {
	r, err := g.releases.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	// The pod has started by now. A plan starts none.
	if !h.Planning() {
		if err := g.doguctl.reportHealth(ctx, r); err != nil {
			return err
		}
	}
	stored := kube.Data{}
	if r.imageCopy != nil {
		stored[imageCopyKey] = r.imageCopy
	}
	if err := h.Apply(ctx, g.layout.policy.For(g.layout.secret(g.layout.imageCopyName, stored))...); err != nil {
		return err
	}
	return g.layout.section(SectionRegistration).writeDescriptor(ctx, h, r.Descriptor)
}
