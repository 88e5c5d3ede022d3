package volume

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// contentsPath is create-only, so that the mark of a new claim lasts until the claim has been filled.
const contentsPath = `metadata.annotations["` + stored.ContentsAnnotation + `"]`

func (v *Values) checkContents() error {
	field := "MigrateVia"
	if v.FromBackup != nil {
		field = "FromBackup"
	}
	switch {
	case v.FromBackup == nil && v.MigrateVia == nil:
		return nil
	case v.FromBackup != nil && v.FromSnapshot != "":
		return component.Invalid(field, "must not be set beside FromSnapshot")
	case v.Policy.Shared:
		return component.Invalid(field, "must not be set for a shared claim, which other owners use meanwhile")
	default:
		return contents.CheckMode(field, v.VolumeMode)
	}
}

// open is pending until the claim has its files.
func (c *Volume) open(ctx context.Context, h *kube.Handle, live *corev1.PersistentVolumeClaim) error {
	brought, err := contents.Brought(ctx, h)
	if err == nil && (slices.Contains(brought, live.Name) || live.Annotations[stored.ContentsAnnotation] != "") {
		live = c.blank()
		if _, err = h.Get(ctx, live); err == nil { // The apply may have changed it.
			err = c.mover.Open(ctx, h, live)
		}
	}
	if err != nil {
		return err
	}
	return contents.Finish(ctx, h)
}

func (c *Volume) ready(ctx context.Context, h *kube.Handle) error {
	if err := h.Ready(ctx); err != nil {
		return err
	}
	_, live, err := hooks.Get(ctx, (*scope.Handle)(h).Attempt(), c.blank())
	if err != nil {
		return err
	}
	if live != nil && live.Annotation(stored.ContentsAnnotation) == stored.ContentsUnfilled {
		return component.Pending("Unfilled", "claim "+c.values.Name+" has not been filled")
	}
	return contents.Ready(ctx, h)
}

func (c *Volume) backUp(ctx context.Context, h *kube.Handle) error {
	if c.invalid != nil {
		return c.invalid
	}
	return contents.BackUp(ctx, h, func() ([]contents.Claim, error) {
		live := c.blank()
		if presence, err := h.Get(ctx, live); presence != kube.Ours {
			return nil, err
		}
		return []contents.Claim{{PersistentVolumeClaim: live, Mover: &c.mover}}, nil
	})
}
