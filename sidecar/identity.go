package sidecar

import (
	"context"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// identify fills in [stored.InjectionVariable], and reports whether an init container has asked for that. The value stays
// the same for as long as one does, so a container can tell a restart from being added a second time.
func (c *Sidecar) identify(ctx context.Context, h *kube.Handle, pod *corev1.PodTemplateSpec) (isAsked bool, err error) {
	for _, container := range pod.Spec.InitContainers {
		if i := slices.Index(container.Env, corev1.EnvVar{Name: stored.InjectionVariable}); i >= 0 && h.Recording() {
			origin, err := c.origin(ctx, h)
			if err != nil {
				return false, err
			}
			container.Env[i].Value, isAsked = names.Digest(origin), true
		}
	}
	return isAsked, nil
}

// origin returns the version of the workload to which the containers were first added.
func (c *Sidecar) origin(ctx context.Context, h *kube.Handle) (string, error) {
	if noted, err := h.Note(ctx, stored.InjectionNote); err != nil || noted != "" {
		return noted, err
	}
	workload := c.values.Target.object()
	if _, err := h.Get(ctx, workload); err != nil {
		return "", err
	}
	origin := string(workload.GetUID()) + " " + strconv.FormatInt(workload.GetGeneration(), 10)
	return origin, h.SetNote(ctx, stored.InjectionNote, origin)
}
