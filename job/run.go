package job

import (
	"context"
	"encoding/json"
	"math"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/errs"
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
	run := &runs.Run{Attempt: a, Ref: ref, ID: j.key, IDOf: runs.ByAnnotation(stored.RunAnnotation), Judge: runs.ByExit, IsMeantToRun: true}
	if h.Recording() {
		run.Log = runs.History{Notes: h}
	}
	if !j.values.Policy.Replace {
		run.Patience = runs.UntilEnded
	}
	if run.TTL, err = j.ttl(ctx, a, live); err != nil {
		return nil, runs.Standing{}, err
	}
	standing, err := run.Sync(ctx, live)
	return run, standing, err
}

// ttl returns what the values or the scope's mutators ask for.
func (j *Job) ttl(ctx context.Context, a *scope.Attempt, live *object.Live) (ttl *int64, err error) {
	if j.values.TTL != nil {
		ttl = new(min(pods.Seconds(*j.values.TTL), math.MaxInt32))
	}
	if live == nil || runs.IsRunning(live) || len(a.Component.Objects().Mutators) == 0 {
		return ttl, nil
	}
	ended := live.DeepCopy()
	if unstructured.RemoveNestedField(ended.Object, runs.TTLPath...); ttl != nil {
		_ = unstructured.SetNestedField(ended.Object, *ttl, runs.TTLPath...) // A Job has a spec.
	}
	ended, err = hooks.Mutate(ctx, a, ended)
	if seconds, found, _ := unstructured.NestedInt64(ended.Object, runs.TTLPath...); found {
		return &seconds, err
	}
	return nil, err
}

func (j *Job) deploy(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		return component.Invalid("scope", "a Job needs the record, to remember that it has run: do not use kube.WithoutRecord")
	}
	run, s, err := j.sync(ctx, h)
	if err == nil && (runs.CannotStart(ctx, run.Attempt, s.Live) && j.isOutdated(ctx, run.Attempt, s) || j.isStranded(ctx, h, s.Live)) {
		if err := run.Withdraw(ctx, s.Live); err != nil {
			return err
		}
		s, err = run.Sync(ctx, nil)
	}
	mayRestart := j.values.Policy.Replace && s.State == runs.Current && runs.IsRunning(s.Live)
	if err != nil || s.Outcome.HasStarted() && !mayRestart {
		return err
	}
	if err := run.AwaitEarlier(ctx, s); err != nil {
		return err
	}
	desired, err := j.desired(ctx, run.Attempt)
	if err != nil {
		return err
	}
	if s.State == runs.Current && !s.Live.Terminating() && s.Live.Annotation(stored.RunSpecAnnotation) == desired.Annotations[stored.RunSpecAnnotation] {
		return run.Commit(ctx)
	}
	// After the digest is taken: where the pod runs is no reason to replace a run.
	if j.values.FollowClaims {
		if err := j.followClaims(ctx, h, &desired.Spec.Template.Spec); err != nil {
			return err
		}
	}
	return run.Start(ctx, s, func() error { return j.create(ctx, h, run, desired) })
}

// isOutdated reports whether the Job is another run, or has another pod than the values now give.
func (j *Job) isOutdated(ctx context.Context, a *scope.Attempt, s runs.Standing) bool {
	if s.State == runs.Superseded {
		return true
	}
	desired, err := j.desired(ctx, a) // A run that has started needs its references no longer.
	spec := s.Live.Annotation(stored.RunSpecAnnotation)
	return err == nil && spec != "" && spec != desired.Annotations[stored.RunSpecAnnotation]
}

// desired returns the Job to create.
func (j *Job) desired(ctx context.Context, a *scope.Attempt) (*batchv1.Job, error) {
	spec, err := j.spec(ctx)
	if err != nil {
		return nil, err
	}
	desired := j.marked()
	desired.Spec = spec
	if desired, err = patching.Workload(j.values.Patches, j.scope.Namespace(), desired); err != nil {
		return nil, err
	}
	desired = desired.DeepCopy()
	ttl := desired.Spec.TTLSecondsAfterFinished
	if desired, err = hooks.Mutate(ctx, a, desired); err != nil {
		return nil, err
	}
	desired.Spec.TTLSecondsAfterFinished = ttl // That of a mutator waits for the outcome too.
	metav1.SetMetaDataAnnotation(&desired.ObjectMeta, stored.RunAnnotation, j.key)
	encoded, err := json.Marshal(desired.Spec)
	if err != nil {
		return nil, err
	}
	desired.Annotations[stored.RunSpecAnnotation] = names.Digest(string(encoded))
	return desired, nil
}

func (j *Job) create(ctx context.Context, h *kube.Handle, run *runs.Run, desired *batchv1.Job) error {
	presence, err := h.Get(ctx, j.blank())
	if err != nil {
		return err
	}
	if presence == kube.Foreign {
		// It is this run, if the policy adopts it.
		return h.Apply(ctx, kube.Desired{Object: j.marked(), Policy: j.values.Policy, Partial: true})
	}
	switch isQueued, err := run.IsQueued(ctx, desired); {
	case errs.IsOutage(err): // The apply explains a refusal.
		return err
	case !isQueued:
		runs.Hold(desired)
	}
	return h.Apply(ctx, kube.Desired{Object: desired, Policy: j.values.Policy})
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
