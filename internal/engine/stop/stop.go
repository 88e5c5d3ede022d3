// Package stop stops a component's workloads, and starts them again. A migration suspends CronJobs and stops what mounts
// a claim, and a hibernation stops all. Each object remembers how it has been, since an apply does not bring back a
// field that it leaves to others.
package stop

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
)

// Workloads is the [scope.Stopper].
type Workloads struct{}

// Stop lets the component's Jobs end before it stops workloads, which they may need.
func (Workloads) Stop(ctx context.Context, a *scope.Attempt) error {
	schedules, workloads, err := find(ctx, a)
	if err != nil {
		return err
	}
	for _, o := range schedules {
		if err := One(ctx, a, o); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(workloads, func(o scope.Owned) bool { return !IsStopped(o.Ref.GroupKind(), o.Live.Content()) }) {
		if err := cmp.Or(awaitRuns(schedules), runs.AwaitRecorded(ctx, a)); err != nil {
			return err
		}
	}
	return apiclient.InParallel(ctx, workloads, func(o scope.Owned) error {
		if err := One(ctx, a, o); err != nil {
			return err
		}
		return scaleDown(ctx, a, o)
	})
}

// Stopped implements [scope.Stopper].
func (Workloads) Stopped(ctx context.Context, a *scope.Attempt) error {
	schedules, workloads, err := find(ctx, a)
	if err != nil {
		return err
	}
	for _, o := range schedules {
		if !IsStopped(object.CronJob, o.Live.Content()) {
			return component.Pending("NotSuspended", "CronJob "+o.Ref.Name+" is not suspended")
		}
	}
	for _, o := range workloads {
		if err := Await(ctx, a, o); err != nil {
			return err
		}
	}
	return awaitRuns(schedules)
}

// Start implements [scope.Stopper].
func (Workloads) Start(ctx context.Context, a *scope.Attempt) error {
	all, _ := known(ctx, a) // The apply or the pruning reports the error.
	if err := wakeAmong(ctx, a, all); err != nil {
		return err
	}
	for _, o := range all {
		if o.Live.Annotation(stored.BeforeMigrationAnnotation) == "" || isHibernated(o) {
			continue
		}
		if _, err := apiclient.Edit(ctx, &a.Writer, o.Ref, o.Live, start); err != nil {
			return o.Ref.Wrap(err)
		}
	}
	return nil
}

// known returns the component's objects that may have pods, and loads none. The record may have been lost, or have
// them under a former name of the component, so the declared ones of the built-in kinds count too.
func known(ctx context.Context, a *scope.Attempt) ([]scope.Owned, error) {
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return nil, err
	}
	items := e.Objects
	if a.Component != nil {
		declared, _, _ := a.Component.Objects().Items() // Deploy reports the error.
		for _, it := range record.Without(declared, items) {
			if object.IsBuiltIn(it.Group) || !a.HasRecord() {
				items = append(slices.Clip(items), it)
			}
		}
	}
	return scope.OwnedAmong(ctx, a, items, apiclient.Labelled, MayHavePods)
}

func find(ctx context.Context, a *scope.Attempt) (schedules, workloads []scope.Owned, err error) {
	all, err := scope.AllOwnedBy(ctx, a, MayHavePods)
	for _, o := range all {
		switch {
		case !CanStop(a, o):
		case o.Ref.GroupKind() == object.CronJob:
			schedules = append(schedules, o)
		case len(Claims(o.Live.Content())) > 0:
			workloads = append(workloads, o)
		}
	}
	return schedules, workloads, err
}

// CanStop is false for what runs to an end, and for a shared object, which the other owners still need.
func CanStop(a *scope.Attempt, o scope.Owned) bool {
	switch kind := o.Ref.GroupKind(); {
	case a.Identity.CoOwns(o.Live):
		return false
	case kind == object.Pod:
		return object.MapAt(o.Live.Content(), "spec")["restartPolicy"] == string(corev1.RestartPolicyAlways)
	default:
		return kind == object.CronJob || kind == object.DaemonSet || scales(kind, o.Live.Content())
	}
}

// One stops an object. A pod is deleted, and the next Deploy creates it again.
func One(ctx context.Context, a *scope.Attempt, o scope.Owned) (err error) {
	if o.Ref.GroupKind() == object.Pod {
		_, err = a.Pruner().Delete(ctx, o.Ref, o.Live, nil)
	} else {
		_, err = apiclient.Edit(ctx, &a.Writer, o.Ref, o.Live, haltForMigration)
	}
	return o.Ref.Wrap(err)
}

// withoutPods is kept with a version of a workload, so that a source that has migrated lists no more pods.
type withoutPods struct{ atomic.Bool }

// Await is pending until a workload has no pod that runs.
func Await(ctx context.Context, a *scope.Attempt, o scope.Owned) error {
	if !IsStopped(o.Ref.GroupKind(), o.Live.Content()) || reportsPods(o.Live) {
		return component.Pending("ScalingDown", o.Ref.Kind+" "+o.Ref.Name+" has not stopped")
	}
	known := object.Derive(o.Live, func() *withoutPods { return &withoutPods{} })
	if known.Load() {
		return nil
	}
	// The status leaves out pods that are shutting down, which can still write.
	found, err := readiness.OwnPods(ctx, &a.Session, o.Live, 0)
	if name, isRunning := pods.Running(found, func(corev1.Pod) bool { return true }); isRunning {
		return pods.Pending("ScalingDown", "pod "+name+" is still running")
	}
	known.Store(err == nil)
	return o.Ref.Wrap(err)
}

func awaitRuns(schedules []scope.Owned) error {
	for _, o := range schedules {
		if active := podconfig.Items(object.MapAt(o.Live.Content(), "status"), "active"); len(active) > 0 {
			name, _ := active[0]["name"].(string)
			return component.Pending("Running", "Job "+name+" is still running")
		}
	}
	return nil
}
