package contents

import (
	"context"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Guard keeps the scope's other components from starting pods on one of c's claims before that has its files, whether
// or not they depend on c.
func Guard(s *kube.Scope, c *kube.Component) {
	scope.AddGuard((*scope.Scope)(s), gate.Func(func(ctx context.Context, w gate.Write) error {
		kind, guarded := w.Ref.GroupKind(), (*scope.Component)(c)
		if w.DryRun || w.Identity.Component == c.Name() || guarded.IsLeaving() || !stop.MayHavePods(kind) || stop.IsStopped(kind, w.Body) {
			return nil
		}
		for _, claim := range stop.Claims(w.Body) {
			ref := object.Ref{GroupVersionKind: object.PersistentVolumeClaim.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: w.Ref.Namespace, Name: claim}}
			if !guarded.Objects().Has(ref.ID()) || w.Live != nil && !stop.IsStopped(kind, w.Live.Content()) && mounts(w.Live.Content(), claim) {
				continue
			}
			if live, err := w.Reader.Get(ctx, ref, apiclient.Labelled); err != nil {
				return ref.Wrap(err)
			} else if live == nil || live.Annotation(stored.ContentsAnnotation) != "" {
				return component.Pending("ClaimNotReady", w.Ref.Kind+" "+w.Ref.Name+" waits for the files of claim "+claim)
			}
		}
		return nil
	}))
}

func mounts(workload fields.Map, claim string) bool {
	return slices.ContainsFunc(stop.Claims(workload), func(mounted string) bool {
		return mounted == claim || strings.HasSuffix(mounted, "-") && hasOrdinalAfter(claim, mounted)
	})
}

func hasOrdinalAfter(name, prefix string) bool {
	suffix, hasPrefix := strings.CutPrefix(name, prefix)
	ordinal, err := strconv.ParseUint(suffix, 10, 31)
	return hasPrefix && err == nil && strconv.FormatUint(ordinal, 10) == suffix
}

// workloadsOn returns the scope's workloads and CronJobs that mount one of the claims.
func workloadsOn(ctx context.Context, a *scope.Attempt, claims ...string) (found []scope.Owned, err error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range r.Components {
		all, _ := scope.OwnedAmong(ctx, a, e.Objects, apiclient.Labelled, stop.MayHavePods) // That component reports the error.
		found = append(found, slices.DeleteFunc(all, func(o scope.Owned) bool {
			return !stop.CanStop(a, o) || !slices.ContainsFunc(claims, func(claim string) bool { return mounts(o.Live.Content(), claim) })
		})...)
	}
	return found, nil
}

// workloads returns those that can start a pod on the claim at any time.
func (c *Claim) workloads(ctx context.Context, a *scope.Attempt) ([]scope.Owned, error) {
	all, err := workloadsOn(ctx, a, c.Name)
	return slices.DeleteFunc(all, func(o scope.Owned) bool {
		return o.Ref.Namespace != c.Namespace || stop.IsStopped(o.Ref.GroupKind(), o.Live.Content())
	}), err
}

// versionOfWorkloads changes when someone starts one of them, also if it has been stopped again since.
func versionOfWorkloads(ctx context.Context, a *scope.Attempt, claims []string) (string, error) {
	all, err := workloadsOn(ctx, a, claims...)
	versions := make([]string, len(all))
	for i, o := range all {
		versions[i] = string(o.Live.UID()) + " " + strconv.FormatInt(o.Live.Unstructured().GetGeneration(), 10)
	}
	slices.Sort(versions)
	return names.Digest(versions...), err
}

// clearUsers is for a claim that does not exist. It stops the scope's workloads whose pods wait for the claim. Their
// next Deploy starts them again, once the claim has been filled.
func (c *Claim) clearUsers(ctx context.Context, h *kube.Handle) error {
	a := attemptOf(h)
	workloads, err := c.workloads(ctx, a)
	if err == nil {
		err = apiclient.InParallel(ctx, workloads, func(o scope.Owned) error { return stop.One(ctx, a, o) })
	}
	if err != nil || h.Planning() {
		return err
	}
	var all corev1.PodList
	if err := h.List(ctx, &all, client.InNamespace(c.Namespace)); err != nil {
		return err
	}
	if pod, isFound := pods.Running(all.Items, func(pod corev1.Pod) bool { return c.volumeIn(&pod) != nil }); isFound {
		return pods.Pending("ClaimInUse", "pod "+pod+" would start on claim "+c.Name+" before that is filled: stop the pod's workload")
	}
	return nil
}

// awaitWriters is pending while anything may change the files on the claims.
func awaitWriters(ctx context.Context, h *kube.Handle, claims []existing) error {
	listed := map[string]*corev1.PodList{}
	for _, c := range claims {
		waiting := "the last backup of claim " + c.Name + " waits until "
		workloads, err := c.workloads(ctx, attemptOf(h))
		if err != nil {
			return err
		} else if len(workloads) > 0 {
			return component.Pending("ClaimInUse", waiting+workloads[0].Ref.Kind+" "+workloads[0].Ref.Name+" has stopped")
		}
		if listed[c.Namespace] == nil {
			listed[c.Namespace] = &corev1.PodList{}
			if err := h.List(ctx, listed[c.Namespace], client.InNamespace(c.Namespace)); err != nil {
				return err
			}
		}
		if pod, isFound := pods.Running(listed[c.Namespace].Items, func(pod corev1.Pod) bool { return mayWrite(&pod, c.volumeIn(&pod)) }); isFound {
			return pods.Pending("ClaimInUse", waiting+"pod "+pod+" has stopped")
		}
	}
	return nil
}

// volumeIn returns nil if the pod does not have the claim.
func (c *Claim) volumeIn(pod *corev1.Pod) *corev1.Volume {
	for i, v := range pod.Spec.Volumes {
		if v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == c.Name {
			return &pod.Spec.Volumes[i]
		}
	}
	return nil
}

func mayWrite(pod *corev1.Pod, volume *corev1.Volume) bool {
	return volume != nil && !volume.PersistentVolumeClaim.ReadOnly && slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
		return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume.Name && !m.ReadOnly })
	})
}
