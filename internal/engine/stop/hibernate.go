package stop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// limits end a fight with an autoscaler that scales up from zero.
var limits = revert.Limits{FreeRepairs: 8, FirstPause: 5 * time.Second}

// Hibernate implements [scope.Stopper]. It lets the component's Jobs end before it stops workloads, which they may need.
func (Workloads) Hibernate(ctx context.Context, a *scope.Attempt) error {
	defer passRestartGates(a)()
	all, err := findAll(ctx, a)
	if err != nil {
		return err
	}
	var schedules, workloads, others []scope.Owned
	for _, o := range all {
		switch {
		case !CanStop(a, o):
			others = append(others, o)
		case o.Ref.GroupKind() == object.CronJob:
			if o, err = hibernateOne(ctx, a, o); err != nil {
				return err
			}
			schedules = append(schedules, o)
		default:
			workloads = append(workloads, o)
		}
	}
	if !a.IsDryRun() {
		if err := cmp.Or(awaitRuns(schedules), awaitJobs(ctx, a, others)); err != nil {
			return err
		}
	}
	return apiclient.InParallel(ctx, workloads, func(o scope.Owned) error {
		o, err := hibernateOne(ctx, a, o)
		if err != nil || o.Live == nil || a.IsDryRun() {
			return err
		}
		if err := scaleDown(ctx, a, o); err != nil {
			return err
		}
		return Await(ctx, a, o)
	})
}

// findAll loads the component's objects only if the record lists none. A spec that has changed must wait for a Deploy.
func findAll(ctx context.Context, a *scope.Attempt) ([]scope.Owned, error) {
	if e, err := a.Entry().Get(ctx); err == nil && len(e.Objects) == 0 && a.Component != nil {
		return scope.AllOwnedBy(ctx, a, MayHavePods)
	}
	return known(ctx, a)
}

// hibernateOne returns the object as it is now. Live is nil for a pod that has gone.
func hibernateOne(ctx context.Context, a *scope.Attempt, o scope.Owned) (_ scope.Owned, err error) {
	kind, backoff := o.Ref.GroupKind(), a.Applier().Backoff
	if kind == object.Pod {
		o.Live, err = a.Pruner().Delete(ctx, o.Ref, o.Live, nil)
		return o, o.Ref.Wrap(err)
	} else if o.Live.Annotation(stored.BeforeMigrationAnnotation) != "" && IsStopped(kind, o.Live.Content()) {
		return o, nil
	}
	var stopped object.Fingerprint // No content has this one.
	if err := backoff.Check(o.Ref, stopped, limits); err != nil {
		return o, o.Ref.Wrap(err)
	}
	o.Live, err = apiclient.Edit(ctx, &a.Writer, o.Ref, o.Live, func(u *unstructured.Unstructured) { haltForHibernation(u, a.Scope.Cluster().Clock.Now()) })
	if err == nil {
		backoff.Wrote(o.Ref, stopped)
	}
	return o, o.Ref.Wrap(err)
}

// awaitJobs is pending while one of the component's Jobs, or a pod that runs to an end, is at work. To suspend it would
// run it again.
func awaitJobs(ctx context.Context, a *scope.Attempt, objects []scope.Owned) error {
	for _, o := range objects {
		if err := runs.NoteEnd(ctx, a, o.Ref, o.Live); err != nil {
			return err
		}
		kind := o.Ref.GroupKind()
		if kind != object.Job && kind != object.Pod || a.Identity.CoOwns(o.Live) || !runs.IsRunning(o.Live) || IsStopped(kind, o.Live.Content()) {
			continue
		}
		seen, err := scope.AsObservation(runs.Await(ctx, a, o.Ref, o.Live))
		if err != nil {
			return err
		}
		seen.Message += "; the hibernation waits until this run has ended or is deleted"
		return &component.PendingError{Observation: seen}
	}
	return nil
}

// passRestartGates lets the attempt's writes pass, until restore is called. A DaemonSet is stopped and started by its
// pod template, and a pod by its deletion, but neither is a restart.
func passRestartGates(a *scope.Attempt) (restore func()) {
	all := a.Writer.Gates
	a.Writer.Gates = slices.DeleteFunc(slices.Clone(all), func(g gate.Gate) bool { _, is := g.(restart.Gate); return is })
	return func() { a.Writer.Gates = all }
}

func isHibernated(o scope.Owned) bool { return o.Live.Annotation(stored.HibernatedAnnotation) != "" }

// Wake starts what a hibernation has stopped, and nothing of a component that has been migrated since.
func Wake(ctx context.Context, a *scope.Attempt) error {
	all, err := active(ctx, a)
	if err != nil {
		return err
	}
	return wakeAmong(ctx, a, all)
}

func active(ctx context.Context, a *scope.Attempt) ([]scope.Owned, error) {
	if e, err := a.Entry().Get(ctx); err != nil || e.Migrated {
		return nil, err
	}
	return known(ctx, a)
}

func wakeAmong(ctx context.Context, a *scope.Attempt, all []scope.Owned) error {
	if !slices.ContainsFunc(all, isHibernated) {
		return nil
	}
	// A graph does not wait for a dependency whose restart is held, although that may only just have started.
	if position := runstate.PositionOf(ctx); position.StartsRest && position.Hold.Dependency != "" {
		return component.Pending(restart.ReasonHeld, "its workloads start once those of "+position.Hold.Dependency+" are ready")
	}
	defer passRestartGates(a)()
	for _, o := range all {
		if !isHibernated(o) {
			continue
		}
		if _, err := apiclient.Edit(ctx, &a.Writer, o.Ref, o.Live, func(u *unstructured.Unstructured) { startAfterHibernation(u, a.Scope.Cluster().Clock.Now()) }); err != nil {
			return o.Ref.Wrap(err)
		}
		a.Applier().Backoff.Forget(o.Ref)
	}
	return nil
}

// HibernatedAt returns when the last of the objects was stopped that [Wake] would start.
func HibernatedAt(ctx context.Context, a *scope.Attempt) (latest time.Time, found bool) {
	all, _ := active(ctx, a) // Deploy reports the error.
	for _, o := range all {
		if at, _ := time.Parse(time.RFC3339Nano, o.Live.Annotation(stored.HibernatedAnnotation)); at.After(latest) {
			latest = at
		}
	}
	return latest, slices.ContainsFunc(all, isHibernated)
}

// IsStarting reports whether one of the component's workloads is not ready yet, and is not known to be broken.
func IsStarting(ctx context.Context, a *scope.Attempt) bool {
	all, _ := active(ctx, a) // Deploy reports the error.
	return slices.ContainsFunc(all, func(o scope.Owned) bool {
		if !CanStop(a, o) || IsStopped(o.Ref.GroupKind(), o.Live.Content()) {
			return false
		}
		pending, isPending := component.AsPending(a.Checker().Healthy(ctx, o.Ref, o.Live))
		return isPending && !pending.Warning
	})
}
