package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	onSuccess = "hook-succeeded"
	onFailure = "hook-failed"
)

// runner runs the hooks of one revision, one at a time. Its handle is that of the hooks' part.
type runner struct {
	*Chart
	handle   *kube.Handle
	revision *revision
	progress runs.ChartProgress
}

func (r *runner) failure(event string) error {
	if r.progress.FailedEvent != event {
		return nil
	}
	return component.Terminal(fmt.Errorf("a %s hook has failed: %s; fix the cause and retry, or change the chart or its values", event, r.progress.Failure))
}

func (r *runner) saveProgress(ctx context.Context) error {
	return r.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return runs.ChartProgressNote.Set(ctx, h, r.progress) })
}

func isAwaited(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "Job" && obj.GetAPIVersion() == "batch/v1" || obj.GetKind() == "Pod" && obj.GetAPIVersion() == "v1"
}

// runAndKeep also creates the objects of earlier hooks that are missing, as they are after a migration.
func (r *runner) runAndKeep(ctx context.Context, when string) error {
	event := r.progress.Event(when)
	if all, done := r.revision.hooksOf(event), r.progress.Done[event]; done > 0 && done < len(all) && r.progress.FailedEvent != event {
		if err := r.createMissing(ctx, all[:done]); err != nil {
			return err
		}
	}
	if err := r.runEvent(ctx, event); err != nil {
		return err
	}
	return r.createMissing(ctx, slices.DeleteFunc(slices.Clone(r.revision.Hooks), func(hook render.Hook) bool {
		hasRun := slices.Contains(hook.Events, event) || slices.Contains(hook.Events, when+"-install")
		return !hasRun || slices.Contains(hook.DeletePolicies, onSuccess)
	}))
}

func (r *runner) runEvent(ctx context.Context, event string) error {
	p, all := &r.progress, r.revision.hooksOf(event)
	if p.Done[event] == runs.Finished || len(all) == 0 && strings.HasSuffix(event, "-delete") {
		return nil
	}
	for p.FailedEvent != event && p.Done[event] < len(all) {
		if err := r.runHook(ctx, event, all[p.Done[event]]); err != nil {
			return err
		}
	}
	if p.FailedEvent == event {
		if p.Done[event] >= len(all) { // The record has been edited.
			return r.failure(event)
		}
		return cmp.Or(r.cleanUp(ctx, all[:p.Done[event]], all[p.Done[event]]), r.failure(event))
	}
	if err := r.cleanUp(ctx, all); err != nil {
		return err
	}
	p.Done[event], p.Installed = runs.Finished, p.Installed || event == "post-install"
	return r.saveProgress(ctx)
}

// isSkipped reports whether an apply would leave the object out, since its kind is not served.
func (r *runner) isSkipped(d kube.Desired) (object.Ref, bool) {
	if !d.Policy.IfServed {
		return object.Ref{}, false
	}
	ref, err := attemptOf(r.handle).Scope.Reader().ResolveOptional(d.Object, client.ObjectKeyFromObject(d.Object))
	return ref, object.IsKindNotServed(err)
}

func (r *runner) get(ctx context.Context, d kube.Desired) (*unstructured.Unstructured, kube.Presence, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(d.Object.GetObjectKind().GroupVersionKind())
	live.SetNamespace(d.Object.GetNamespace())
	live.SetName(d.Object.GetName())
	if _, isSkipped := r.isSkipped(d); isSkipped {
		return live, kube.Absent, nil
	}
	presence, err := r.handle.Get(ctx, live)
	return live, presence, err
}

// runOf returns the run of an event's next hook, and whatever has its name.
func (r *runner) runOf(ctx context.Context, event string, hook render.Hook) (_ *runs.Run, live *object.Live, err error) {
	a := attemptOf(r.handle)
	d, _ := r.desireHook(hook.Object) // The revision has been checked.
	ref, isSkipped := r.isSkipped(d)
	if !isSkipped {
		ref, live, err = hooks.Get(ctx, a, d.Object)
	}
	if object.IsKindNotServed(err) {
		err = nil // The apply waits for the kind, or says that it is missing.
	}
	return &runs.Run{
		Attempt: a, Ref: ref, ID: r.progress.RunID(event), IDOf: runs.ByAnnotation(stored.HookRunAnnotation), Judge: runs.ByHealth,
		Log: &runs.ChartLog{Progress: &r.progress, Event: event, Hook: ref, Save: r.saveProgress},
	}, live, err
}

// runHook returns nil once the progress has the hook's outcome, and a pending status while the hook runs.
func (r *runner) runHook(ctx context.Context, event string, hook render.Hook) error {
	run, live, err := r.runOf(ctx, event, hook)
	if err != nil {
		return err
	}
	log, done := run.Log, r.progress.Done[event]
	if r.isAlsoRegular(r.revision, hook.Object) && (event != runs.PostDelete || isCRD(hook.Object)) {
		if event == r.progress.Event("pre") {
			err = r.applyRegular(ctx, hook.Object)
		}
		if err != nil {
			return err
		}
		return log.Set(ctx, run.ID, runs.Outcome{Phase: runs.Succeeded})
	}
	if !isAwaited(hook.Object) || r.handle.Planning() {
		run.Log = nil
	}
	s, err := run.Sync(ctx, live)
	if err == nil && s.State != runs.Current {
		err = r.start(ctx, run, s, hook)
	}
	switch {
	case err != nil, r.progress.Done[event] > done, r.progress.FailedEvent == event:
		return err
	case run.Log == nil:
		return log.Set(ctx, run.ID, runs.Outcome{Phase: runs.Succeeded})
	}
	if _, live, err = r.runOf(ctx, event, hook); err != nil {
		return err
	}
	return runs.Await(ctx, run.Attempt, run.Ref, live)
}

// mutated returns a copy of a hook's object as it is to be applied, both alone and with its policy.
func (r *runner) mutated(ctx context.Context, hook render.Hook) (d kube.Desired, obj *unstructured.Unstructured, err error) {
	d, _ = r.desireHook(hook.Object.DeepCopy()) // The revision has been checked.
	obj, err = hooks.Mutate(ctx, attemptOf(r.handle), contentOf(d))
	d.Object = obj
	return d, obj, err
}

func (r *runner) start(ctx context.Context, run *runs.Run, s runs.Standing, hook render.Hook) error {
	d, obj, err := r.mutated(ctx, hook)
	if err != nil {
		return err
	}
	object.SetAnnotation(obj, stored.HookRunAnnotation, run.ID)
	if isAwaited(obj) {
		unstructured.RemoveNestedField(obj.Object, runs.TTLPath...) // The Job could go before its end is seen.
	}
	live, presence, err := r.get(ctx, d)
	if err != nil {
		return err
	}
	wasRegular := r.wasRegular(live, presence)
	if wasRegular && isAwaited(obj) {
		return component.Terminal(fmt.Errorf("%s exists, and no hook has made it: delete it, or give the hook another name", run.Ref))
	} else if wasRegular {
		keepRegular(obj)
	}
	isReplaced := isAwaited(obj) || len(hook.DeletePolicies) == 0 || slices.Contains(hook.DeletePolicies, "before-hook-creation")
	if _, isSkipped := r.isSkipped(d); isSkipped || !isReplaced || wasRegular || isKeptFromHooks(obj, d.Policy) {
		return r.handle.Apply(ctx, d)
	}
	return run.Start(ctx, s, func() error {
		// Someone else's object goes too, if the policy adopts it.
		if err := r.handle.Delete(ctx, d); err != nil {
			return err
		}
		return r.handle.Apply(ctx, d)
	})
}

// awaitRunning notes the outcome of the hook that is under way, and is pending until there is one.
func (r *runner) awaitRunning(ctx context.Context, event string) error {
	all, next := r.revision.hooksOf(event), r.progress.Done[event]
	if next < 0 || next >= len(all) || r.progress.FailedEvent == event || !isAwaited(all[next].Object) {
		return nil
	}
	// The hook is a stored one, so it is read only if the record lists it too.
	a := attemptOf(r.handle)
	ref, canExist, err := r.locate(a, all[next].Object)
	if !canExist || !r.reaches(ref.Namespace) {
		return err
	}
	if e, err := a.Entry().Get(ctx); err != nil || !record.Contains(e.Objects, ref.ID()) {
		return err
	}
	run, live, err := r.runOf(ctx, event, all[next])
	if err != nil || live != nil && !a.Identity.Owns(live) {
		return err
	}
	s, err := run.Sync(ctx, live)
	if err != nil || !runs.IsRunning(s.Live) {
		return err
	}
	return runs.AwaitForMigration(ctx, run.Attempt, run.Ref, s.Live)
}
