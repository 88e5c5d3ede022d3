package job

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// A run takes three writes: the Job is created suspended, the record says "running", the Job is released.
// So whatever the crash, a Job that the record does not know has never run, and one that it knows is never
// created again.
const (
	runAnnotation  = "deploykit.io/run"
	specAnnotation = "deploykit.io/run-spec"
	// heldAnnotation tells the component's suspension from someone else's.
	heldAnnotation = "deploykit.io/held"
)

func (j *Job) deploy(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		return component.Invalid("scope", "a Job needs the record, to remember that it has run: do not use kube.WithoutRecord")
	}
	live, runs, err := j.catchUp(ctx, h)
	if err != nil {
		return err
	}
	if runstate.OversightOf(ctx).RetriesJobs {
		if err := j.forgetFailure(ctx, h); err != nil {
			return err
		}
	}
	_, known := runs.find(j.key)
	current := live != nil && live.Annotations[runAnnotation] == j.key
	if known && (!current || !j.values.Policy.Replace || ended(live) != nil) {
		return nil
	}
	if live != nil && !current && running(live) && !j.values.Policy.Replace {
		return component.Pending("EarlierRun", "Job "+live.Name+" is still running for an earlier key")
	}

	object, err := j.held(ctx)
	if err != nil {
		return err
	}
	unchanged := current && live.Annotations[specAnnotation] == object.Annotations[specAnnotation]
	// After the digest is taken: where the pod runs is no reason to replace a run.
	if j.values.FollowClaims && !unchanged {
		if err := followClaims(ctx, h, j.namespace(), &object.Spec.Template.Spec); err != nil {
			return err
		}
	}
	switch {
	case unchanged && known:
		return nil
	case live == nil:
		err = j.create(ctx, h, object)
	case !unchanged:
		err = j.replace(ctx, h, runs, object)
	}
	if err != nil {
		return err
	}
	if err := runs.with(run{Key: j.key, Outcome: Outcome{Phase: Running}}).save(ctx, h); err != nil {
		return err
	}
	_, _, err = j.catchUp(ctx, h)
	return err
}

// forgetFailure deletes the Job first, since its outcome would be recorded again. The next Deploy starts the run.
func (j *Job) forgetFailure(ctx context.Context, h *kube.Handle) error {
	outcome, live, err := j.outcome(ctx, h)
	if err != nil || outcome.Phase == Running || outcome.Phase == Succeeded {
		return err
	}
	if live != nil && live.Annotations[runAnnotation] == j.key {
		if err := h.Delete(ctx, kube.Desired{Object: j.blank()}); err != nil {
			return err
		}
	}
	runs, err := loadHistory(ctx, h)
	if err == nil {
		err = runs.without(j.key).save(ctx, h)
	}
	return cmp.Or(err, component.Pending("Retrying", "Job "+j.values.Name+" is about to run"))
}

// Deployed reports whether the run with the component's key has started. To a graph, each run is a first deployment.
func (j *Job) Deployed(ctx context.Context) (started bool, err error) {
	err = j.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		runs, err := loadHistory(ctx, h)
		_, started = runs.find(j.key)
		return err
	})
	return started, err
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
	object.Annotations[specAnnotation], object.Annotations[heldAnnotation] = names.Digest(string(encoded)), "true"
	object.Spec.Suspend = new(true)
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

func (j *Job) replace(ctx context.Context, h *kube.Handle, runs history, object *batchv1.Job) error {
	// Forgotten first: a run that the record knows, and whose Job is gone, has an unknown outcome for good.
	if err := runs.without(j.key).save(ctx, h); err != nil {
		return err
	}
	if err := h.Delete(ctx, kube.Desired{Object: j.blank()}); err != nil {
		return err
	}
	return h.Apply(ctx, j.values.Policy.For(object)...)
}

// catchUp brings the record and the Job in line with each other. It returns the Job, if the scope owns one.
func (j *Job) catchUp(ctx context.Context, h *kube.Handle) (*batchv1.Job, history, error) {
	live := j.blank()
	presence, err := h.Get(ctx, live)
	if err != nil {
		return nil, nil, err
	}
	runs, err := loadHistory(ctx, h)
	if err != nil || presence != kube.Ours {
		return nil, runs, err
	}

	key := live.Annotations[runAnnotation]
	outcome, known := runs.find(key)
	switch {
	case isHeld(live) && known && outcome.Phase == Running:
		return live, runs, h.Patch(ctx, live, func() {
			live.Spec.Suspend = new(false)
			delete(live.Annotations, heldAnnotation)
		})
	case isHeld(live), !h.Recording():
		return live, runs, nil
	case ended(live) == nil && !known:
		outcome = Outcome{Phase: Running}
	case ended(live) != nil && (!known || outcome.Phase == Running):
		outcome = j.outcomeOf(ctx, h, live)
	}
	runs = runs.with(run{Key: key, Outcome: outcome})
	if err := runs.save(ctx, h); err != nil || ended(live) == nil || j.values.TTL == nil {
		return live, runs, err
	}
	// Only now: with its TTL from the start, the Job could be gone before anyone has seen how it ended.
	ttl := int32(min(pods.Seconds(*j.values.TTL), math.MaxInt32)) // It is capped.
	return live, runs, h.Patch(ctx, live, func() { live.Spec.TTLSecondsAfterFinished = &ttl })
}

func isHeld(live *batchv1.Job) bool { return live.Annotations[heldAnnotation] != "" }

func running(live *batchv1.Job) bool { return !isHeld(live) && ended(live) == nil }

// Outcome returns how the run with the component's key stands.
func (j *Job) Outcome(ctx context.Context) (outcome Outcome, err error) {
	err = j.Do(ctx, func(ctx context.Context, h *kube.Handle) (err error) {
		outcome, _, err = j.outcome(ctx, h)
		return err
	})
	return outcome, err
}

func (j *Job) outcome(ctx context.Context, h *kube.Handle) (Outcome, *batchv1.Job, error) {
	live, runs, err := j.catchUp(ctx, h)
	outcome, known := runs.find(j.key)
	switch {
	case !known:
		outcome.Phase = NotStarted
	case outcome.Phase == Running && (live == nil || live.Annotations[runAnnotation] != j.key):
		outcome = Outcome{Phase: Unknown, Message: "the Job was deleted before its end was seen; set a new RunKey to run it again"}
	}
	return outcome, live, err
}

func (j *Job) ready(ctx context.Context, h *kube.Handle) error {
	outcome, live, err := j.outcome(ctx, h)
	switch {
	case err != nil, outcome.Phase == Succeeded:
		return err
	case outcome.Phase == NotStarted:
		return component.Pending("NotStarted", "Job "+j.values.Name+" has not been started")
	case outcome.Phase == Running:
		return stillRunning(ctx, h, live)
	default:
		return &RunError{Job: j.values.Name, Outcome: outcome}
	}
}

func (j *Job) passive(ctx context.Context, h *kube.Handle) error {
	live, _, err := j.catchUp(ctx, h)
	if err != nil || live == nil || !running(live) {
		return err
	}
	return stillRunning(ctx, h, live)
}

// stillRunning says why. A Job that is suspended, or about to fail, has not ended either.
func stillRunning(ctx context.Context, h *kube.Handle, live *batchv1.Job) error {
	if err := h.Healthy(ctx, live); err != nil && !component.IsTerminal(err) {
		return err
	}
	if live.Spec.Suspend != nil && *live.Spec.Suspend {
		return component.Pending("Suspended", "Job "+live.Name+" is suspended")
	}
	return component.Pending("Ending", "Job "+live.Name+" is waiting for its pods to end")
}
