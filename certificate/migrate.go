package certificate

import (
	"bytes"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// export returns nothing for a lost CA. The note travels all the same, and keeps the destination from making a new one.
func (c *CA) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	live := c.secretNamed(c.values.Name)
	if presence, err := h.Get(ctx, live); presence != kube.Ours || len(live.Data) == 0 {
		return nil, err
	}
	live.Data[stored.RotationKeyAnnotation] = []byte(live.Annotations[stored.RotationKeyAnnotation])
	return live.Data, nil
}

func (c *CA) checkRestore(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	live := c.secretNamed(c.values.Name)
	_, err := h.Get(ctx, live)
	if current := live.Data[corev1.TLSCertKey]; len(current) > 0 && len(restored) > 0 && !bytes.Equal(current, restored[corev1.TLSCertKey]) {
		return component.Terminal(fmt.Errorf("the Secret %s has another CA than the state: delete it if nothing depends on it", live.Name))
	}
	return err
}
