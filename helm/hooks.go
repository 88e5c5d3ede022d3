package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

const (
	// runAnnotation tells the object of this run from that of an earlier one.
	runAnnotation = "deploykit.io/hook-run"

	preDelete  = "pre-delete"
	postDelete = "post-delete"

	onSuccess = "hook-succeeded"
	onFailure = "hook-failed"

	maxFailureBytes = 1024
)

var ttlPath = []string{"spec", "ttlSecondsAfterFinished"}

// dataKinds are never deleted by a hook's policy.
var dataKinds = []string{"CustomResourceDefinition", "Namespace", "PersistentVolume", "PersistentVolumeClaim"}

// runner runs the hooks of one revision, one at a time. Its handle is that of the hooks' part.
type runner struct {
	*Chart
	handle   *kube.Handle
	revision *revision
	progress progress
}

// newRunner returns nil for a removal if nothing is installed, or the release lives on elsewhere.
func (c *Chart) newRunner(ctx context.Context, hooks *kube.Handle) (r *runner, err error) {
	isRemoval := ctx.Value(leavingKey{}) != nil
	if isRemoval {
		if migrated, err := c.state.Observe(ctx, component.Migrated); err != nil || migrated.Done {
			return nil, err
		}
	}
	err = c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		p, err := readProgress(ctx, h)
		if err != nil || isRemoval && p.Change == "" {
			return err
		}
		subject, err := c.revisionFor(ctx, h, isRemoval)
		if subject != nil {
			r = &runner{Chart: c, handle: hooks, revision: subject, progress: p.of(subject)}
		}
		return err
	})
	return r, err
}

func (c *Chart) revisionFor(ctx context.Context, h *kube.Handle, isRemoval bool) (*revision, error) {
	if isRemoval {
		data, err := c.storedData(ctx, h)
		installed, _ := c.decode(data) // A damaged Secret must not keep the chart from going.
		return installed, err
	}
	now, err := c.resolve(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	return now.revision, nil
}

func (c *Chart) withRunner(ctx context.Context, do func(context.Context, *runner) error) error {
	return c.hooks.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return c.run(ctx, h, do) })
}

func (c *Chart) run(ctx context.Context, hooks *kube.Handle, do func(context.Context, *runner) error) error {
	r, err := c.newRunner(ctx, hooks)
	if r == nil {
		return err
	}
	return do(ctx, r)
}

func (c *Chart) runPreHooks(ctx context.Context, h *kube.Handle) error {
	return c.run(ctx, h, func(ctx context.Context, r *runner) error { return r.runAndKeep(ctx, "pre") })
}

// finish ends an adoption, and runs the later hooks.
func (c *Chart) finish(ctx context.Context, _ *kube.Handle) error {
	return c.withRunner(ctx, func(ctx context.Context, r *runner) error {
		if err := r.endAdoption(ctx); err != nil {
			return err
		}
		return r.runAndKeep(ctx, "post")
	})
}

func (c *Chart) runPreDeleteHooks(ctx context.Context, _ *kube.Handle) error {
	return c.withRunner(ctx, func(ctx context.Context, r *runner) error { return r.runEvent(ctx, preDelete) })
}

func (c *Chart) runPostDeleteHooks(ctx context.Context, h *kube.Handle) error {
	return c.run(ctx, h, func(ctx context.Context, r *runner) error { return r.runEvent(ctx, postDelete) })
}

func (c *Chart) awaitPreHooks(ctx context.Context, _ *kube.Handle) error { return c.await(ctx, "pre") }
func (c *Chart) awaitPostHooks(ctx context.Context, _ *kube.Handle) error {
	return c.await(ctx, "post")
}

func (c *Chart) await(ctx context.Context, when string) error {
	return c.withRunner(ctx, func(_ context.Context, r *runner) error {
		if event := r.progress.event(when); r.progress.Done[event] != finished {
			return cmp.Or(r.failure(event), component.Pending("HooksPending", "the "+event+" hooks have not run"))
		}
		return nil
	})
}

// Retry forgets that a hook has failed, so that the next Deploy or Destroy runs the hooks of its event again. Under package
// reconciler, the owner's retry annotation does the same.
func (c *Chart) Retry(ctx context.Context) error {
	return c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		p, err := readProgress(ctx, h)
		if err != nil || p.Failure == "" {
			return err
		}
		// From the event's first hook, as in Helm: the failure may have deleted what the earlier ones had made.
		delete(p.Done, p.FailedEvent)
		p.FailedEvent, p.Failure, p.Attempt = "", "", p.Attempt+1
		return p.save(ctx, h)
	})
}

func (r *runner) failure(event string) error {
	if r.progress.FailedEvent != event {
		return nil
	}
	return component.Terminal(fmt.Errorf("a %s hook has failed: %s; fix the cause and retry, or change the chart or its values", event, r.progress.Failure))
}

func (r *runner) saveProgress(ctx context.Context) error {
	return r.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return r.progress.save(ctx, h) })
}

func (r *runner) hooksOf(event string) []render.Hook {
	return slices.DeleteFunc(slices.Clone(r.revision.Hooks), func(h render.Hook) bool { return !slices.Contains(h.Events, event) })
}

func isAwaited(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "Job" && obj.GetAPIVersion() == "batch/v1" || obj.GetKind() == "Pod" && obj.GetAPIVersion() == "v1"
}

// runAndKeep then creates the lasting objects of hooks that are missing, as they are after a migration.
func (r *runner) runAndKeep(ctx context.Context, when string) error {
	event := r.progress.event(when)
	if err := r.runEvent(ctx, event); err != nil {
		return err
	}
	var lasting []kube.Desired
	for _, hook := range r.revision.Hooks {
		hasRun := slices.Contains(hook.Events, event) || slices.Contains(hook.Events, when+"-install")
		if hasRun && !isAwaited(hook.Object) && !slices.Contains(hook.DeletePolicies, onSuccess) {
			d, _ := r.desireHook(hook.Object) // The revision has been checked.
			if _, presence, err := r.get(ctx, d); err != nil {
				return err
			} else if presence != kube.Ours {
				lasting = append(lasting, d)
			}
		}
	}
	if len(lasting) == 0 {
		return nil
	}
	return r.handle.Apply(ctx, lasting...)
}

func (r *runner) runEvent(ctx context.Context, event string) error {
	p, hooks := &r.progress, r.hooksOf(event)
	if p.Done[event] == finished || len(hooks) == 0 && strings.HasSuffix(event, "-delete") {
		return nil
	}
	if p.FailedEvent == event {
		if err := r.cleanUp(ctx, hooks[:p.Done[event]], hooks[p.Done[event]]); err != nil {
			return err
		}
		if runstate.OversightOf(ctx).RetriesJobs {
			return cmp.Or(r.Retry(ctx), component.Pending("Retrying", "the "+event+" hook is about to run"))
		}
		return r.failure(event)
	}
	for p.Done[event] < len(hooks) {
		failure, err := r.runHook(ctx, event, hooks[p.Done[event]])
		if err != nil {
			return err
		}
		if failure == nil {
			p.Done[event]++
		} else {
			p.FailedEvent, p.Failure = event, fmt.Sprintf("%.*s", maxFailureBytes, failure)
		}
		if err := r.saveProgress(ctx); err != nil {
			return err
		}
		if failure != nil {
			return cmp.Or(r.cleanUp(ctx, hooks[:p.Done[event]], hooks[p.Done[event]]), r.failure(event))
		}
	}
	if err := r.cleanUp(ctx, hooks); err != nil {
		return err
	}
	p.Done[event], p.Installed = finished, p.Installed || event == "post-install"
	return r.saveProgress(ctx)
}

func (r *runner) get(ctx context.Context, d kube.Desired) (*unstructured.Unstructured, kube.Presence, error) {
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(d.Object.GetObjectKind().GroupVersionKind())
	live.SetNamespace(d.Object.GetNamespace())
	live.SetName(d.Object.GetName())
	presence, err := r.handle.Get(ctx, live)
	return live, presence, err
}

// runHook returns a failure if the hook has ended with one, and a pending status as err while it runs.
func (r *runner) runHook(ctx context.Context, event string, hook render.Hook) (failure, err error) {
	h, run := r.handle, names.Digest(event, r.progress.Change, strconv.Itoa(r.progress.Number), strconv.Itoa(r.progress.Attempt))
	obj := hook.Object.DeepCopy()
	_ = unstructured.SetNestedField(obj.Object, run, "metadata", "annotations", runAnnotation) // A hook has annotations.
	if isAwaited(obj) {
		unstructured.RemoveNestedField(obj.Object, ttlPath...) // The Job could go before its end is seen.
	}
	d, _ := r.desireHook(obj) // The revision has been checked.
	live, presence, err := r.get(ctx, d)
	if err != nil {
		return nil, err
	}
	if presence != kube.Ours || live.GetAnnotations()[runAnnotation] != run {
		isReplaced := isAwaited(obj) || len(hook.DeletePolicies) == 0 || slices.Contains(hook.DeletePolicies, "before-hook-creation")
		if presence != kube.Absent && isReplaced && !slices.Contains(dataKinds, obj.GetKind()) {
			err = h.Delete(ctx, d)
		}
		if err == nil {
			err = h.Apply(ctx, d)
		}
	}
	if err != nil || !isAwaited(obj) || h.Planning() {
		return nil, err
	}
	if live, _, err = r.get(ctx, d); err == nil {
		err = h.Healthy(ctx, live)
	}
	if component.IsTerminal(err) {
		return err, nil
	}
	phase, _, _ := unstructured.NestedString(live.Object, "status", "phase")
	if suspended, _, _ := unstructured.NestedBool(live.Object, "spec", "suspend"); err == nil && (phase == "Running" || suspended) {
		return nil, component.Pending("Running", "the hook "+obj.GetKind()+" "+obj.GetName()+" has not ended")
	}
	return nil, err
}

// cleanUp applies the delete policies, last hook first, and gives the Jobs that stay their TTL.
func (r *runner) cleanUp(ctx context.Context, succeeded []render.Hook, failed ...render.Hook) error {
	for i, hook := range slices.Backward(slices.Concat(succeeded, failed)) {
		policy := onSuccess
		if i >= len(succeeded) {
			policy = onFailure
		}
		d, _ := r.desireHook(hook.Object) // The revision has been checked.
		live, presence, err := r.get(ctx, d)
		ttl, hasTTL, _ := unstructured.NestedFieldNoCopy(hook.Object.Object, ttlPath...)
		switch {
		case presence != kube.Ours:
		case slices.Contains(hook.DeletePolicies, policy) && !slices.Contains(dataKinds, live.GetKind()):
			err = r.handle.Delete(ctx, d)
		case hasTTL && isAwaited(live):
			err = r.handle.Patch(ctx, live, func() { _ = unstructured.SetNestedField(live.Object, ttl, ttlPath...) }) // A Job has a spec.
		}
		if err != nil {
			return err
		}
	}
	return nil
}
