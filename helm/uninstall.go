package helm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// This file has a chart's delete hooks. Like all hooks they come from a render, never from the chart's Secret.

func (l lifecycle) runPreDelete(ctx context.Context, _ *kube.Handle) error {
	return l.hooks.Do(ctx, func(ctx context.Context, h *kube.Handle) error { return l.runDelete(ctx, h, runs.PreDelete) })
}

func (l lifecycle) runPostDelete(ctx context.Context, h *kube.Handle) error {
	return l.runDelete(ctx, h, runs.PostDelete)
}

// runDelete does nothing for a release that lives on elsewhere.
func (l lifecycle) runDelete(ctx context.Context, h *kube.Handle, event string) error {
	a := attemptOf(h)
	if isDue, err := runs.ChartNeedsDestroy(ctx, a); err != nil || !isDue {
		return err
	}
	err := l.with(ctx, h, func(r *runner) error { return r.runEvent(ctx, event) }, l.installed)
	if _, isPending := component.AsPending(err); err == nil || isPending || errors.Is(err, apiclient.ErrConflict) {
		return err
	}
	_, isUnrendered := errors.AsType[unrenderedError](err)
	isStuck := isUnrendered || component.IsTerminal(err)
	if a.Scope.Settings().AbandonExternal && isStuck || l.isNamespaceGoing(ctx, a) {
		logr.FromContextOrDiscard(ctx).Info("Removing a chart without its "+event+" hooks", "chart", l.values.Name, "cause", err.Error())
		return nil
	}
	if isStuck {
		return fmt.Errorf("%w; to remove the chart without its %s hooks, use kube.AbandonExternal or the annotation %s", err, event, stored.AbandonAnnotation)
	}
	return err
}

// unrenderedError may pass, as a registry's outage does, but nothing says when.
type unrenderedError struct{ cause error }

func (e unrenderedError) Error() string {
	return "the chart's delete hooks cannot be rendered: " + e.cause.Error()
}
func (e unrenderedError) Unwrap() error { return e.cause }

// isNamespaceGoing reports whether the owner's namespace or the release's is being deleted, which must not wait for a hook.
func (c *Chart) isNamespaceGoing(ctx context.Context, a *scope.Attempt) bool {
	if c.values.Namespace != c.scope.Namespace() && scope.IsNamespaceDeleted(ctx, a.Scope) {
		return true
	}
	ref, err := a.Scope.Reader().Resolve(c.stateSecret(nil).Object)
	return err == nil && apiclient.IsNamespaceGone(a.Scope.Cluster().DryRunner.DryRunCreate(ctx, ref.Empty()))
}

// installed returns a revision with the delete hooks. That is the installed one if this process has rendered it.
// Otherwise it is a render of the chart and the values as they are now.
func (c *Chart) installed(ctx context.Context, a *scope.Attempt, p runs.ChartProgress) (*revision, error) {
	secret, err := c.storedSecret(ctx, a)
	if err != nil {
		return nil, err
	}
	if m := recallMemo(a, secret); m != nil && m.Change == p.Change {
		a.Scope.Reader().Secrets.AddLater(m.secretTexts)
		return m.revision, nil
	}
	earlier, _ := c.decode(dataOf(secret)) // The hooks can run without a damaged Secret, unless they need its values.
	r, err := c.renderForRemoval(ctx, a, p, earlier)
	if err != nil {
		return nil, unrenderedError{err}
	}
	expected := p.DeleteEvents
	if expected == nil && earlier != nil {
		expected = earlier.deleteEvents()
	}
	if r.Change != p.Change && slices.ContainsFunc(expected, func(event string) bool { return !slices.Contains(r.deleteEvents(), event) }) {
		return nil, component.Terminal(errors.New("the installed chart has delete hooks that this chart and these values lack: deploy the change first, or take it back"))
	}
	if len(r.deleteEvents()) > 0 && r.HasNewValues {
		// The hooks must be the same in each reconcile.
		again, err := c.renderForRemoval(ctx, a, p, earlier)
		if err != nil {
			return nil, err
		}
		if !slices.EqualFunc(r.deleteHooks(), again.deleteHooks(), render.IsEqual) {
			return nil, component.Terminal(fmt.Errorf("the chart's delete hooks need generated values that the Secret %s lacks: put it back", c.stateName()))
		}
	}
	return r, c.checkReachOfAll(a, r.deleteHooks())
}

func (c *Chart) renderForRemoval(ctx context.Context, a *scope.Attempt, p runs.ChartProgress, earlier *revision) (_ *revision, err error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	x := &renderer{Chart: c, handle: (*kube.Handle)(a.Handle()), attempt: a, progress: p, earlier: earlier}
	if x.source, err = c.readSource(ctx, x.handle); err != nil {
		return nil, err
	}
	r, l := x.blank(), &lookups{}
	if earlier != nil {
		l.earlier = earlier.Lookups
	}
	if err := x.render(ctx, r, l, earlier != nil && earlier.Change == r.Change); err != nil {
		return nil, err
	}
	_, err = c.hookObjects(&current{revision: r})
	return r, err
}

// deleteEvents is never nil, which in a chart's progress means that they are not known.
func (r *revision) deleteEvents() []string {
	return slices.DeleteFunc([]string{runs.PreDelete, runs.PostDelete}, func(event string) bool { return len(r.hooksOf(event)) == 0 })
}

func (r *revision) deleteHooks() (objects []*unstructured.Unstructured) {
	for _, hook := range slices.Concat(r.hooksOf(runs.PreDelete), r.hooksOf(runs.PostDelete)) {
		objects = append(objects, hook.Object)
	}
	return objects
}

// forgetRemoval lets the delete hooks run again if a chart is deployed after its removal has begun.
func forgetRemoval(p *runs.ChartProgress) {
	_, hasBegun := p.Done[runs.PreDelete]
	_, hasEnded := p.Done[runs.PostDelete]
	hasFailed := p.FailedEvent == runs.PreDelete || p.FailedEvent == runs.PostDelete
	if hasFailed {
		p.FailedEvent, p.Failure = "", ""
	}
	delete(p.Done, runs.PreDelete)
	delete(p.Done, runs.PostDelete)
	// The attempt is a part of the ID of each run, also of one that is under way.
	if (hasBegun || hasEnded || hasFailed) && p.Done[p.Event("post")] == runs.Finished {
		p.Attempt++
	}
}
