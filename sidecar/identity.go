package sidecar

import (
	"context"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

var validID = regexp.MustCompile(`^[0-9a-f]{32}$`)

// identify fills in [stored.InjectionVariable], and reports whether an init container has asked for that. The value stays
// the same for as long as one does, so a container can tell a restart from being added a second time.
func (c *Sidecar) identify(ctx context.Context, h *kube.Handle, pod *corev1.PodTemplateSpec) (isAsked bool, err error) {
	for _, container := range pod.Spec.InitContainers {
		if i := slices.Index(container.Env, corev1.EnvVar{Name: stored.InjectionVariable}); i >= 0 {
			if container.Env[i].Value, err = c.injectionID(ctx, h, container.Name); err != nil {
				return false, err
			}
			isAsked = true
		}
	}
	return isAsked, nil
}

// injectionID is kept in the record and in the workload. So it outlives a migration, which withdraws the container,
// and also a new name of the component or the loss of the record.
func (c *Sidecar) injectionID(ctx context.Context, h *kube.Handle, container string) (string, error) {
	id, err := h.Note(ctx, stored.InjectionNote)
	if err != nil || validID.MatchString(id) {
		return id, err
	}
	for _, running := range current.Template(ctx).Spec.InitContainers {
		if i := slices.IndexFunc(running.Env, func(v corev1.EnvVar) bool { return v.Name == stored.InjectionVariable }); i >= 0 && running.Name == container {
			id = running.Env[i].Value
		}
	}
	if !validID.MatchString(id) {
		workload := c.values.Target.object()
		if _, err := h.Get(ctx, workload); err != nil {
			return "", err
		}
		id = names.Digest(string(workload.GetUID()), strconv.FormatInt(workload.GetGeneration(), 10))
	}
	if !h.Recording() {
		return id, nil
	}
	return id, h.SetNote(ctx, stored.InjectionNote, id)
}
