package kube

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/jobs"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file has the Jobs among the objects of a component without a Deploy hook run once.

// earlierRunRetry is how soon to look again at the pods of an earlier run, which are not watched.
const earlierRunRetry = 30 * time.Second

// jobRun is one declared Job, and how it stands.
type jobRun struct {
	jobs.Job
	// position is that of desired among the declared objects.
	position int
	desired  Desired
	ref      object.Ref
	live     *object.Live
	state    jobs.State
	// outcome is what the record is to hold. It may be that of an earlier run, or empty.
	outcome jobs.Outcome
}

// isSettled reports whether the outcome is final.
func (r *jobRun) isSettled() bool {
	return r.outcome.Run == r.Run && r.state != jobs.Superseded && (!r.outcome.Running || r.state == jobs.Over)
}

// toApply returns the Job as it should be now.
func (r *jobRun) toApply() Desired {
	d := r.desired
	if r.state != jobs.Unmarked {
		d.Object = r.Body(r.isSettled())
	}
	return d
}

// applyDeclared is the default Deploy.
func (a *attempt) applyDeclared(ctx context.Context, declared *declaration) error {
	runs, err := a.readJobs(ctx, declared, false)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		return a.apply(ctx, declared.objects)
	}
	if runstate.OversightOf(ctx).RetriesJobs {
		return a.forgetFailedJobs(ctx, runs)
	}
	objects, later := slices.Clone(declared.objects), map[int]bool{}
	var superseded []*jobRun
	for _, r := range runs {
		objects[r.position] = r.toApply()
		later[r.position] = r.state == jobs.Over || r.state == jobs.Superseded
		if r.state == jobs.Superseded && !slices.ContainsFunc(superseded, func(other *jobRun) bool { return other.ref == r.ref }) {
			superseded = append(superseded, r)
		}
	}
	var now []Desired
	for i, d := range objects {
		if !later[i] {
			now = append(now, d)
		}
	}
	if err = a.apply(ctx, now); err == nil {
		err = apiclient.InParallel(ctx, superseded, func(r *jobRun) error { return a.runAgain(ctx, r) })
	}
	if errors.Is(err, apiclient.ErrConflict) {
		return err
	}
	_, noteErr := a.readJobs(ctx, declared, false) // Notes the runs that have just started.
	return apiclient.Worst(err, noteErr)
}

// forgetFailedJobs deletes each Job first, since its outcome would be recorded again. The next Deploy starts the runs.
func (a *attempt) forgetFailedJobs(ctx context.Context, runs []*jobRun) error {
	outcomes := jobs.Outcomes{}
	for _, r := range runs {
		hasFailed := r.isSettled() && r.outcome.Err() != nil || r.live != nil && jobs.HasEnded(r.live) && health.Check(r.live.Unstructured()).State == health.Failed
		if !hasFailed && r.outcome.Run != "" {
			outcomes[jobs.Key(r.ref, a.id.Namespace)] = r.outcome
		} else if hasFailed && r.live != nil && !r.desired.Policy.Shared {
			if _, err := a.pruner().Delete(ctx, r.ref, r.live, nil); err != nil {
				return r.ref.Wrap(err)
			}
		}
	}
	if err := a.updateEntry(ctx, func(e *record.Entry) { e.SetNote(jobs.Note, outcomes.Encode()) }); err != nil {
		return err
	}
	return component.Pending("Retrying", "the Jobs that have failed are about to run")
}

// runAgain replaces the Job of an earlier run, once that has ended or is stuck.
func (a *attempt) runAgain(ctx context.Context, r *jobRun) error {
	if !r.desired.Policy.Replace && a.isAtWork(ctx, r.live) {
		return &component.PendingError{Observation: component.Observation{
			Reason: "EarlierRun", RetryAfter: earlierRunRetry,
			Message: r.ref.String() + " has changed, and its earlier run has not ended: wait, delete the Job, or set Policy.Replace",
		}}
	}
	next := r.toApply()
	resolved := next.toApply(r.ref)
	body, err := resolved.Body()
	if err == nil {
		err = a.scope.cluster.dryRunner.DryRunCreate(ctx, body)
	}
	if err != nil {
		return r.ref.Wrap(err)
	}
	remaining, err := a.pruner().Delete(ctx, r.ref, r.live, nil)
	if err != nil {
		return r.ref.Wrap(err)
	}
	if remaining != nil {
		return object.AwaitDeletion(r.ref, remaining)
	}
	return a.apply(ctx, []Desired{next})
}

// isAtWork is false for a Job that has ended or is suspended, and for one whose pods cannot run.
func (a *attempt) isAtWork(ctx context.Context, job *object.Live) bool {
	if jobs.HasEnded(job) || jobs.IsSuspended(job) {
		return false
	}
	pods, _ := readiness.Pods(ctx, &a.session, job, 0)
	return len(pods) == 0 || slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		state := health.Check(&pod).State
		return state != health.Degraded && state != health.Failed
	})
}

// observeJobs returns the Jobs whose outcome is known, and an error if one has failed or not started.
func (a *attempt) observeJobs(ctx context.Context, declared *declaration) (ended []record.Item, err error) {
	runs, err := a.readJobs(ctx, declared, false)
	if err != nil {
		return nil, err
	}
	var errs []error
	for _, r := range runs {
		switch {
		case r.state == jobs.Superseded:
			errs = append(errs, component.Pending("EarlierRun", r.ref.String()+" is still that of an earlier run"))
		case !r.isSettled():
			continue
		case r.state == jobs.Current && r.HasTTL():
			if err := a.apply(ctx, []Desired{r.toApply()}); err != nil {
				return nil, err
			}
			fallthrough
		default:
			errs = append(errs, r.ref.Wrap(r.outcome.Err()))
		}
		ended = append(ended, r.desired.toItem(r.ref))
	}
	return ended, apiclient.Worst(errs...)
}

// noteJobsForMigration puts every outcome into the record, which is how it reaches the destination.
func (a *attempt) noteJobsForMigration(ctx context.Context) error {
	declared, err := a.component.load(ctx)
	if err != nil {
		return nil // Migrate goes on in spite of bad values.
	}
	_, err = a.readJobs(ctx, declared, true)
	return err
}

// readJobs returns how the declared Jobs stand, and notes in the record which have started or ended. A Job
// of release 1 that has no TTL is noted only for a migration, so that an upgrade writes nothing.
func (a *attempt) readJobs(ctx context.Context, declared *declaration, migrating bool) (runs []*jobRun, err error) {
	if len(declared.jobs) == 0 || a.component.definition.Deploy != nil {
		return nil, nil
	}
	known, err := a.knownOutcomes(ctx)
	if err != nil {
		return nil, err
	}
	outcomes := jobs.Outcomes{}
	for _, position := range declared.jobs {
		r := &jobRun{position: position, desired: declared.objects[position]}
		if r.ref, err = a.scope.resolve(r.desired.Object); err == nil {
			err = a.readJob(ctx, r, known[jobs.Key(r.ref, a.id.Namespace)], migrating)
		}
		if err != nil {
			return nil, r.ref.Wrap(err)
		}
		// A run that has not ended cannot travel, and starts anew at the destination.
		if r.outcome.Run != "" && (!migrating || !r.outcome.Running) {
			outcomes[jobs.Key(r.ref, a.id.Namespace)] = r.outcome
		}
		runs = append(runs, r)
	}
	note := outcomes.Encode()
	if e, err := a.entry(ctx); err != nil || e.Notes[jobs.Note] == note {
		return runs, err
	}
	return runs, a.updateEntry(ctx, func(e *record.Entry) { e.SetNote(jobs.Note, note) })
}

func (a *attempt) readJob(ctx context.Context, r *jobRun, known jobs.Outcome, migrating bool) (err error) {
	if r.desired.Policy.CreateOnly {
		return component.Invalid("Policy.CreateOnly", "a Job runs once for each content: set the annotation %screate-only to false on it", policyAnnotationPrefix)
	}
	if r.Job, err = jobs.New(r.desired.Object); err != nil {
		return err
	}
	plain := r.desired.toApply(r.ref)
	_, digest, err := plain.Encode(a.id)
	if err != nil {
		return err
	}
	if r.live, err = a.session.Get(ctx, r.ref, apiclient.Labelled); err != nil {
		return err
	}
	if r.live != nil && !a.id.Owns(r.live) {
		r.live = nil
	}
	r.state = r.Decide(r.live, digest, known)
	if r.desired.Policy.Shared && r.state == jobs.Superseded {
		r.state = jobs.Current // One co-owner must not delete the Job.
	}
	// Where no record can hold the outcome for all who need it, the Job stays as the proof.
	if a.scope.options.withoutRecord || r.desired.Policy.Shared {
		return nil
	}
	r.outcome = known
	switch hasOutcome := known.Run == r.Run && !known.Running; {
	case r.live == nil, r.state == jobs.Superseded, hasOutcome:
	case jobs.HasEnded(r.live) && (r.live.Annotation(jobs.RunAnnotation) != "" || r.HasTTL() || migrating):
		r.outcome = a.outcomeOf(ctx, r)
	case r.state == jobs.Current && !jobs.IsSuspended(r.live):
		r.outcome = jobs.Outcome{Run: r.Run, Running: true}
	}
	r.state = r.Decide(r.live, digest, r.outcome)
	return nil
}

// outcomeOf is for a Job that has ended. A health rule of the user's may want more than that.
func (a *attempt) outcomeOf(ctx context.Context, r *jobRun) jobs.Outcome {
	ended := r.live.DeepCopy()
	ended.SetDeletionTimestamp(nil)
	failure := a.checker().Healthy(ctx, r.ref, object.NewLive(ended))
	if failure == nil {
		return jobs.Outcome{Run: r.Run}
	}
	about, ok := errors.AsType[*component.ObjectError](failure)
	if !ok || !component.IsTerminal(failure) {
		return jobs.Outcome{Run: r.Run, Running: true}
	}
	a.scope.learnSecrets(ctx)
	return jobs.Failed(r.Run, a.scope.Redact(about.Err.Error()))
}

// knownOutcomes also has those of other components, since a Job may have moved, or its component been renamed.
func (a *attempt) knownOutcomes(ctx context.Context) (jobs.Outcomes, error) {
	r, err := a.record.Get(ctx)
	if err != nil {
		return nil, err
	}
	known, own := jobs.Outcomes{}, jobs.Outcomes{}
	for _, e := range r.Components {
		if note := e.Notes[jobs.Note]; e.Name == a.id.Component {
			if own, err = jobs.Decode(note); err != nil {
				return nil, err
			}
		} else if note != "" {
			others, _ := jobs.Decode(note) // That component reports the error.
			maps.Copy(known, others)
		}
	}
	maps.Copy(known, own)
	return known, nil
}
