package helm

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// lifecycle ties a chart's events to the verbs of its components.
type lifecycle struct{ *Chart }

func (l lifecycle) runPre(ctx context.Context, h *kube.Handle) error {
	return l.withCurrent(ctx, h, func(r *runner) error {
		if err := cmp.Or(r.adoptHooks(ctx), r.keepLeftovers(ctx)); err != nil {
			return err
		}
		return r.runAndKeep(ctx, "pre")
	})
}

// runPost ends an adoption first.
func (l lifecycle) runPost(ctx context.Context, _ *kube.Handle) error {
	return l.hooks.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		return l.withCurrent(ctx, h, func(r *runner) error {
			if err := r.endAdoption(ctx); err != nil {
				return err
			}
			return r.runAndKeep(ctx, "post")
		})
	})
}

func (l lifecycle) awaitPre(ctx context.Context, h *kube.Handle) error { return l.await(ctx, h, "pre") }
func (l lifecycle) awaitPost(ctx context.Context, h *kube.Handle) error {
	return l.await(ctx, h, "post")
}

func (l lifecycle) await(ctx context.Context, h *kube.Handle, when string) error {
	return l.withCurrent(ctx, h, func(r *runner) error {
		if event := r.progress.Event(when); r.progress.Done[event] != runs.Finished {
			return cmp.Or(r.failure(event), component.Pending("HooksPending", "the "+event+" hooks have not run"))
		}
		return nil
	})
}

// passive keeps a hook from running at the source and at the destination of a migration, and keeps the workloads
// running that it may need. It renders nothing.
func (l lifecycle) passive(ctx context.Context, h *kube.Handle) error {
	return l.with(ctx, h, func(r *runner) error {
		return cmp.Or(r.awaitRunning(ctx, r.progress.Event("pre")), r.awaitRunning(ctx, r.progress.Event("post")))
	}, func(ctx context.Context, state *scope.Attempt, p runs.ChartProgress) (*revision, error) {
		if p.Change == "" {
			return nil, nil
		}
		secret, err := l.storedSecret(ctx, state)
		if m := recallMemo(state, secret); m != nil {
			return m.revision, nil
		}
		earlier, _ := l.decode(dataOf(secret)) // The restore refuses a damaged Secret.
		return earlier, err
	})
}

// checkMigrate refuses to leave behind a claim that is a hook.
func (l lifecycle) checkMigrate(ctx context.Context, h *kube.Handle) error {
	if l.values.MigrateVia == nil {
		return nil
	}
	claims, err := scope.OwnedBy(ctx, attemptOf(h), apiclient.Labelled, func(kind schema.GroupKind) bool { return kind == object.PersistentVolumeClaim })
	if len(claims) > 0 {
		return component.Invalid("MigrateVia", "cannot carry claim %s, which is one of the chart's hooks: give the chart a claim of package volume instead", claims[0].Ref.Name)
	}
	return err
}

// withCurrent calls do for the revision of this reconcile.
func (l lifecycle) withCurrent(ctx context.Context, h *kube.Handle, do func(*runner) error) error {
	return l.with(ctx, h, func(r *runner) error {
		r.progress = progressOf(r.revision, r.progress)
		return do(r)
	}, func(ctx context.Context, state *scope.Attempt, _ runs.ChartProgress) (*revision, error) {
		now, err := l.resolve(ctx, (*kube.Handle)(state.Handle()), nil)
		if err != nil {
			return nil, err
		}
		return now.revision, nil
	})
}

// with calls do for the revision that find returns, unless that is nil.
func (l lifecycle) with(
	ctx context.Context, h *kube.Handle, do func(*runner) error, find func(context.Context, *scope.Attempt, runs.ChartProgress) (*revision, error),
) error {
	var r *runner
	err := l.state.Do(ctx, func(ctx context.Context, state *kube.Handle) error {
		p, err := l.readProgress(ctx, state)
		if err != nil {
			return err
		}
		found, err := find(ctx, attemptOf(state), p)
		if found != nil {
			r = &runner{Chart: l.Chart, handle: h, revision: found, progress: p}
		}
		return err
	})
	if err != nil || r == nil {
		return err
	}
	return do(r)
}
