// Package bucket shows a component of your own, with effects outside Kubernetes: a bucket whose name is
// made up by its provider, and which a later node needs. It uses only deploykit's public API.
package bucket

import (
	"context"

	"github.com/deploykit/deploykit/kube"
)

// Provider is a cloud's API. Both calls must be safe to repeat.
type Provider interface {
	// Ensure returns the name of the bucket with that tag, making it if there is none.
	Ensure(ctx context.Context, tag string) (name string, err error)
	// Delete deletes the bucket with that tag, if there is one.
	Delete(ctx context.Context, tag string) error
}

// Bucket keeps a bucket at a provider.
type Bucket struct{ *kube.Component }

// New returns the component.
func New(s *kube.Scope, provider Provider) *Bucket {
	return &Bucket{s.Declare(kube.Definition{
		Name:     "bucket/backups",
		External: true,
		Deploy: func(ctx context.Context, h *kube.Handle) error {
			if name, err := h.Note(ctx, "name"); err != nil || name != "" {
				return err
			}
			tag, err := tagOf(ctx, h)
			if err != nil {
				return err
			}
			name, err := provider.Ensure(ctx, tag)
			if err != nil {
				return err
			}
			return h.SetNote(ctx, "name", name)
		},
		Destroy: func(ctx context.Context, h *kube.Handle) error {
			tag, err := tagOf(ctx, h)
			if err != nil {
				return err
			}
			return provider.Delete(ctx, tag)
		},
	})}
}

// tagOf settles the tag before the bucket exists, so that no crash can lose track of one. As a note it
// travels in a migration, to where the component has another id.
func tagOf(ctx context.Context, h *kube.Handle) (string, error) {
	tag, err := h.Note(ctx, "tag")
	if err != nil || tag != "" {
		return tag, err
	}
	return h.ID(), h.SetNote(ctx, "tag", h.ID())
}

// BucketName returns the name that the provider has given the bucket.
func (b *Bucket) BucketName(ctx context.Context) (name string, err error) {
	err = b.Do(ctx, func(ctx context.Context, h *kube.Handle) (err error) {
		name, err = h.Note(ctx, "name")
		return err
	})
	return name, err
}
