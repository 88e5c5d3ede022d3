package app

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// markable returns the objects that tell of an unfinished upgrade. The claim is among them since the scripts' flag
// is on it, and outlives an uninstall.
func (u *upgrader) markable(ctx context.Context, h *kube.Handle, r *release) (found []client.Object, _ error) {
	candidates := []client.Object{deploymentNamed(u.layout.name)}
	if len(r.Volumes) > 0 {
		candidates = append(candidates, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: u.layout.name}})
	}
	for _, live := range candidates {
		switch presence, err := h.Get(ctx, live); {
		case err != nil:
			return nil, err
		case presence == kube.Ours:
			found = append(found, live)
		}
	}
	return found, nil
}

func (u *upgrader) isMarked(ctx context.Context, h *kube.Handle, r *release) (bool, error) {
	found, err := u.markable(ctx, h, r)
	return slices.ContainsFunc(found, func(live client.Object) bool { return live.GetAnnotations()[stored.AppUpgradeAnnotation] != "" }), err
}

// mark notes the version that the application is being upgraded from. An empty one ends the upgrade.
func (u *upgrader) mark(ctx context.Context, h *kube.Handle, r *release, from string) error {
	found, err := u.markable(ctx, h, r)
	for _, live := range found {
		if err != nil || live.GetAnnotations()[stored.AppUpgradeAnnotation] == from {
			continue
		}
		err = h.Patch(ctx, live, func() {
			annotations := map[string]string{}
			maps.Copy(annotations, live.GetAnnotations())
			if delete(annotations, stored.AppUpgradeAnnotation); from != "" {
				annotations[stored.AppUpgradeAnnotation] = from
			}
			live.SetAnnotations(annotations)
		})
	}
	return err
}
