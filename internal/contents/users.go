package contents

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Guard keeps the scope's other components from starting pods on a claim before it has its files, whether or not
// they depend on the claim's component.
func (m *Mover) Guard(s *kube.Scope, c *kube.Component, claim string) {
	if m.From == nil && m.Via == nil {
		return
	}
	ref := object.Ref{GroupVersionKind: object.PersistentVolumeClaim.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: m.Namespace, Name: claim}}
	scope.AddGuard((*scope.Scope)(s), gate.Func(func(ctx context.Context, w gate.Write) error {
		kind := w.Ref.GroupKind()
		if w.DryRun || w.Ref.Namespace != ref.Namespace || w.Identity.Component == c.Name() || (*scope.Component)(c).IsLeaving() ||
			!mayStart(kind, w.Body, claim) || w.Live != nil && mayStart(kind, w.Live.Content(), claim) {
			return nil
		}
		live, err := w.Reader.Get(ctx, ref, apiclient.Labelled)
		if err != nil || live != nil && live.Annotation(stored.ContentsAnnotation) == "" {
			return ref.Wrap(err)
		}
		return component.Pending("ClaimNotReady", w.Ref.Kind+" "+w.Ref.Name+" waits for the files of claim "+claim)
	}))
}

// mayStart reports whether an object is set to have pods on the claim.
func mayStart(kind schema.GroupKind, content fields.Map, claim string) bool {
	return stop.MayHavePods(kind) && !stop.IsStopped(kind, content) && stop.Mounts(content, func(mounted string) bool {
		ordinal, isOfTemplate := strings.CutPrefix(claim, mounted)
		_, err := strconv.ParseUint(ordinal, 10, 31)
		return mounted == claim || isOfTemplate && strings.HasSuffix(mounted, "-") && err == nil
	})
}

// workloadsOn returns the scope's workloads and CronJobs that can start a pod on the claim at any time.
func (m *Mover) workloadsOn(ctx context.Context, a *scope.Attempt, claim string) (found []scope.Owned, err error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range r.Components {
		all, _ := scope.OwnedAmong(ctx, a, e.Objects, apiclient.Labelled, stop.MayHavePods) // That component reports the error.
		found = append(found, slices.DeleteFunc(all, func(o scope.Owned) bool {
			return o.Ref.Namespace != m.Namespace || !stop.CanStop(a, o) || !mayStart(o.Ref.GroupKind(), o.Live.Content(), claim)
		})...)
	}
	return found, nil
}

// clearUsers is for a claim that does not exist. It stops the scope's workloads whose pods wait for the claim. Their
// next Deploy starts them again, once the claim has been filled.
func (m *Mover) clearUsers(ctx context.Context, h *kube.Handle, claim string) error {
	a := attemptOf(h)
	workloads, err := m.workloadsOn(ctx, a, claim)
	if err == nil {
		err = apiclient.InParallel(ctx, workloads, func(o scope.Owned) error { return stop.One(ctx, a, o) })
	}
	if err != nil || h.Planning() {
		return err
	}
	return m.awaitPods(ctx, h, []string{claim}, "pod %s would start on claim %s before that is filled: stop the pod's workload", func(*corev1.Pod, *corev1.Volume) bool { return true })
}

// awaitWriters is pending while anything may change the files on the claims.
func awaitWriters(ctx context.Context, h *kube.Handle, claims []Claim) error {
	if len(claims) == 0 {
		return nil
	}
	var names []string
	for _, claim := range claims {
		workloads, err := claim.Mover.workloadsOn(ctx, attemptOf(h), claim.Name)
		if err != nil {
			return err
		}
		if len(workloads) > 0 {
			return component.Pending("ClaimInUse", "the last backup of claim "+claim.Name+" waits until "+workloads[0].Ref.Kind+" "+workloads[0].Ref.Name+" has stopped")
		}
		names = append(names, claim.Name)
	}
	return claims[0].Mover.awaitPods(ctx, h, names, "pod %s can still write to claim %s: the last backup waits until it has stopped", mayWrite)
}

func (m *Mover) awaitPods(ctx context.Context, h *kube.Handle, claims []string, format string, counts func(*corev1.Pod, *corev1.Volume) bool) error {
	var all corev1.PodList
	if err := h.List(ctx, &all, client.InNamespace(m.Namespace)); err != nil {
		return err
	}
	var claim string
	name, isFound := pods.Running(all.Items, func(pod corev1.Pod) bool {
		return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			if v.PersistentVolumeClaim == nil {
				return false
			}
			claim = v.PersistentVolumeClaim.ClaimName
			return slices.Contains(claims, claim) && counts(&pod, &v)
		})
	})
	if isFound {
		return pods.Pending("ClaimInUse", fmt.Sprintf(format, name, claim))
	}
	return nil
}

func mayWrite(pod *corev1.Pod, volume *corev1.Volume) bool {
	return !volume.PersistentVolumeClaim.ReadOnly && slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
		return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume.Name && !m.ReadOnly })
	})
}
