package volume

import (
	"context"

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

func (v *Values) movesFiles() bool { return v.FromBackup != nil || v.MigrateVia != nil }

func (v *Values) contents(namespace string) *contents.Claim {
	return &contents.Claim{Namespace: namespace, Name: v.Name, Mode: v.VolumeMode, From: v.FromBackup, Via: v.MigrateVia, Application: corev1.PodTemplateSpec{Spec: v.JobPod}}
}

func (v *Values) checkContents() error {
	switch {
	case v.FromBackup != nil && v.FromSnapshot != "":
		return component.Invalid("FromBackup", "must not be set beside FromSnapshot")
	case v.movesFiles() && v.Policy.Shared:
		return component.Invalid("Policy.Shared", "must not be set beside FromBackup or MigrateVia, since the other owners would use the claim meanwhile")
	default:
		return nil
	}
}

func (c *Volume) ready(ctx context.Context, h *kube.Handle) error {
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
	return c.contents.BackUp(ctx, h)
}
