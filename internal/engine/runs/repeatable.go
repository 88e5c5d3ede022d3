package runs

import (
	"context"
	"encoding/json"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// Repeatable is for a Job that may run again without harm, and so needs no log. It is pending until the Job has ended.
// Deleting the Job, a retry, and another spec each start a new run. The first Deploy that succeeds prunes the Job.
func Repeatable(ctx context.Context, a *scope.Attempt, job *batchv1.Job) (Outcome, error) {
	spec, err := json.Marshal(job.Spec)
	if err != nil {
		return Outcome{}, err
	}
	run := &Run{Attempt: a, ID: names.Digest(string(spec)), IDOf: ByAnnotation(stored.RunAnnotation), Judge: ByExit, Patience: UntilStuck}
	var live *object.Live
	if run.Ref, live, err = hooks.Get(ctx, a, job); err != nil {
		return Outcome{}, err
	}
	s, err := run.Sync(ctx, live)
	switch {
	case err != nil:
		return Outcome{}, err
	case s.State == Current && hasEnded(s.Live):
		return OutcomeOf(ctx, a, run.Ref, s.Live), nil
	case s.State == Current:
		return Outcome{}, Await(ctx, a, run.Ref, s.Live)
	}
	if err := run.AwaitEarlier(ctx, s); err != nil {
		return Outcome{}, err
	}
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, stored.RunAnnotation, run.ID)
	// The component's patches are meant for its own objects.
	desired, unpatched := []declared.Desired{{Object: apply.Object{Content: job}}}, declared.Set{Source: declared.Source{Mutators: a.Scope.Settings().Mutators}, Reader: a.Scope.Reader()}
	if err := unpatched.Mutate(ctx, desired, nil); err != nil {
		return Outcome{}, err
	}
	if err := run.Start(ctx, s, func() error { return scope.Apply(ctx, a, desired) }); err != nil {
		return Outcome{}, err
	}
	return Outcome{}, component.Pending("Running", "Job "+job.Name+" has not ended")
}

// OutcomeOf returns how a Job stands that no log knows.
func OutcomeOf(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) Outcome {
	if !hasEnded(live) {
		return Outcome{Phase: Running}
	}
	return object.Derive(live, func() Outcome { return ByExit(ctx, a, ref, live) })
}
