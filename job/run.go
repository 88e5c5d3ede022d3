package job

import (
	"context"
	"encoding/json"
	"math"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// sync returns the run with the component's key, and how it stands.
func (j *Job) sync(ctx context.Context, h *kube.Handle) (*runs.Run, runs.Standing, error) {
	a := (*scope.Handle)(h).Attempt()
	ref, live, err := hooks.Get(ctx, a, j.blank())
	if err != nil {
		return nil, runs.Standing{}, err
	}
	run := &runs.Run{Attempt: a, Ref: ref, ID: j.key, IDOf: runs.ByAnnotation(stored.RunAnnotation), Judge: runs.ByExit, CountsSuspended: true}
	if h.Recording() {
		run.Log = runs.History{Notes: h}
	}
	if !j.values.Policy.Replace {
		run.Patience = runs.UntilEnded
	}
	if j.values.TTL != nil {
		run.TTL = new(min(pods.Seconds(*j.values.TTL), math.MaxInt32))
	}
	standing, err := run.Sync(ctx, live)
	return run, standing, err
}

func (j *Job) deploy(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		return component.Invalid("scope", "a Job needs the record, to remember that it has run: do not use kube.WithoutRecord")
	}
	run, s, err := j.sync(ctx, h)
	mayRestart := j.values.Policy.Replace && s.State == runs.Current && runs.IsRunning(s.Live)
	if err != nil || s.Outcome.HasStarted() && !mayRestart {
		return err
	}
	if err := run.AwaitEarlier(ctx, s); err != nil {
		return err
	}
	object, err := j.held(ctx)
	if err != nil {
		return err
	}
	if s.State == runs.Current && !s.Live.Terminating() && s.Live.Annotation(stored.RunSpecAnnotation) == object.Annotations[stored.RunSpecAnnotation] {
		return run.Commit(ctx)
	}
	// After the digest is taken: where the pod runs is no reason to replace a run.
	if j.values.FollowClaims {
		if err := followClaims(ctx, h, j.namespace(), &object.Spec.Template.Spec); err != nil {
			return err
		}
	}
	return run.Start(ctx, s, func() error { return j.create(ctx, h, object) })
}

// held returns the Job to create.
func (j *Job) held(ctx context.Context) (*batchv1.Job, error) {
	spec, err := j.spec(ctx)
	if err != nil {
		return nil, err
	}
	object := j.marked()
	object.Spec = spec
	if object, err = patching.Typed(j.values.Patches, object); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(object.Spec)
	if err != nil {
		return nil, err
	}
	object.Annotations[stored.RunSpecAnnotation] = names.Digest(string(encoded))
	runs.Hold(object)
	return object, nil
}

func (j *Job) create(ctx context.Context, h *kube.Handle, object *batchv1.Job) error {
	presence, err := h.Get(ctx, j.blank())
	if err != nil {
		return err
	}
	desired := kube.Desired{Object: object, Policy: j.values.Policy}
	if presence == kube.Foreign {
		// It is this run, if the policy adopts it.
		desired.Object, desired.Partial = j.marked(), true
	}
	return h.Apply(ctx, desired)
}

// Deployed reports whether the run with the component's key has started. To a graph, each run is a first deployment.
func (j *Job) Deployed(ctx context.Context) (started bool, err error) {
	err = j.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		outcome, err := runs.History{Notes: h}.Get(ctx, j.key)
		started = outcome.HasStarted()
		return err
	})
	return started, err
}

// Outcome returns how the run with the component's key stands.
func (j *Job) Outcome(ctx context.Context) (outcome Outcome, err error) {
	err = j.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		_, s, err := j.sync(ctx, h)
		outcome = outcomeOf(s.Outcome)
		return err
	})
	return outcome, err
}

func (j *Job) ready(ctx context.Context, h *kube.Handle) error {
	run, s, err := j.sync(ctx, h)
	switch {
	case err != nil, s.Outcome.Phase == runs.Succeeded:
		return err
	case !s.Outcome.HasStarted():
		return component.Pending("NotStarted", "Job "+j.values.Name+" has not been started")
	case s.Outcome.Phase == runs.Running:
		return runs.Await(ctx, run.Attempt, run.Ref, s.Live)
	default:
		return &RunError{Job: j.values.Name, Outcome: outcomeOf(s.Outcome)}
	}
}

func (j *Job) passive(ctx context.Context, h *kube.Handle) error {
	run, s, err := j.sync(ctx, h)
	if err != nil || !runs.IsRunning(s.Live) {
		return err
	}
	return runs.Await(ctx, run.Attempt, run.Ref, s.Live)
}
