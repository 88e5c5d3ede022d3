package contents

import (
	"context"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/schedules"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// This file finds who else uses a claim.

// ownUsers returns the scope's objects whose pods have one of the claims.
func ownUsers(ctx context.Context, a *scope.Attempt, claims ...string) (found []scope.Owned, err error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return nil, err
	}
	for _, e := range r.Components {
		all, _ := scope.OwnedAmong(ctx, a, e.Objects, apiclient.Labelled, stop.MayHavePods) // That component reports the error.
		found = append(found, slices.DeleteFunc(all, func(o scope.Owned) bool {
			return object.MapAt(o.Live.Content(), "spec", "template", "metadata", "labels")[stored.MoverLabel] != nil ||
				!slices.ContainsFunc(claims, func(claim string) bool { return stop.Mounts(o.Live.Content(), claim) })
		})...)
	}
	return found, nil
}

// activeUsers returns those that can start a pod on the claim at any time, as a Job does between two tries.
func (c *Claim) activeUsers(ctx context.Context, a *scope.Attempt) ([]scope.Owned, error) {
	all, err := ownUsers(ctx, a, c.Name)
	return slices.DeleteFunc(all, func(o scope.Owned) bool {
		switch kind := o.Ref.GroupKind(); {
		case o.Ref.Namespace != c.Namespace:
			return true
		case stop.IsStopped(kind, o.Live.Content()):
			return kind != object.CronJob || !schedules.Of(o.Live).IsRunning
		case kind == object.Job:
			return !runs.IsRunning(o.Live)
		default:
			return !stop.CanStop(a, o)
		}
	}), err
}

// versionOfWorkloads changes when someone starts one of the scope's workloads on the claims, also if it has been stopped again since.
func versionOfWorkloads(ctx context.Context, a *scope.Attempt, claims []string) (string, error) {
	all, err := ownUsers(ctx, a, claims...)
	var versions []string
	for _, o := range all {
		if stop.CanStop(a, o) {
			versions = append(versions, string(o.Live.UID())+" "+strconv.FormatInt(o.Live.Unstructured().GetGeneration(), 10))
		}
	}
	slices.Sort(versions)
	return names.Digest(versions...), err
}

// stopUsers is for a claim without its files. It stops the scope's workloads on the claim, which their next Deploy
// starts again once the claim is open.
func (c *Claim) stopUsers(ctx context.Context, a *scope.Attempt) error {
	users, err := c.activeUsers(ctx, a)
	if err != nil {
		return err
	}
	users = slices.DeleteFunc(users, func(o scope.Owned) bool { return !stop.CanStop(a, o) })
	return apiclient.InParallel(ctx, users, func(o scope.Owned) error { return stop.One(ctx, a, o) })
}

// clearUsers is stopUsers, and then pending until all pods on the claim have ended. It returns those pods.
func (c *Claim) clearUsers(ctx context.Context, h *kube.Handle) ([]corev1.Pod, error) {
	if err := c.stopUsers(ctx, attemptOf(h)); err != nil || h.Planning() {
		return nil, err
	}
	all, err := listPods(ctx, h, c.Namespace)
	all = slices.DeleteFunc(all, func(pod corev1.Pod) bool { return c.volumeIn(&pod) == nil })
	if pod, isFound := pods.Running(all, func(corev1.Pod) bool { return true }); isFound {
		return nil, pods.Pending("ClaimInUse", "claim "+c.Name+" cannot be filled until pod "+pod+" has stopped")
	}
	return all, err
}

// awaitWriters is pending while anything may change the files on the claims.
func awaitWriters(ctx context.Context, h *kube.Handle, claims []existing) (err error) {
	listed := map[string][]corev1.Pod{}
	for _, c := range claims {
		if _, isListed := listed[c.Namespace]; !isListed {
			if listed[c.Namespace], err = listPods(ctx, h, c.Namespace); err != nil {
				return err
			}
		}
		if err := c.awaitWriters(ctx, h, listed[c.Namespace]); err != nil {
			return err
		}
	}
	return nil
}

func (c existing) awaitWriters(ctx context.Context, h *kube.Handle, all []corev1.Pod) error {
	waiting := "the last backup of claim " + c.Name + " waits until "
	users, err := c.activeUsers(ctx, attemptOf(h))
	if err != nil {
		return err
	}
	// A CronJob's own turn may come only after this component's.
	for _, o := range users {
		if o.Ref.GroupKind() == object.CronJob && stop.CanStop(attemptOf(h), o) {
			if err := stop.One(ctx, attemptOf(h), o); err != nil {
				return err
			}
		}
	}
	if len(users) > 0 {
		return component.Pending("ClaimInUse", waiting+users[0].Ref.Kind+" "+users[0].Ref.Name+" has stopped")
	}
	mayWrite := func(pod corev1.Pod) bool { return mayWrite(&pod, c.volumeIn(&pod)) }
	if pod, isFound := pods.Running(all, mayWrite); isFound {
		return pods.Pending("ClaimInUse", waiting+"pod "+pod+" has stopped")
	}
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: backupTask.jobName(h, c.Name)}}
	if presence, err := h.Get(ctx, job); presence != kube.Ours {
		return err
	}
	if i := slices.IndexFunc(all, func(pod corev1.Pod) bool {
		return mayWrite(pod) && !pod.CreationTimestamp.Before(&job.CreationTimestamp)
	}); i >= 0 {
		return pods.Pending("ClaimInUse", "pod "+all[i].Name+" has used claim "+c.Name+" during the last backup, which is taken again")
	}
	return nil
}

// listPods leaves out the pods that fill or back up a claim.
func listPods(ctx context.Context, h *kube.Handle, namespace string) ([]corev1.Pod, error) {
	var all corev1.PodList
	err := h.List(ctx, &all, client.InNamespace(namespace))
	return slices.DeleteFunc(all.Items, func(pod corev1.Pod) bool { return pod.Labels[stored.MoverLabel] == h.ID() }), err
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
