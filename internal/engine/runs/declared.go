package runs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/stored"
)

// Declared is the [scope.Runner] that runs each Job among a component's objects once for each content of its spec.
// Unlike other runs, such a Job is applied with the rest, so that its drift is repaired.
type Declared struct{}

// declaredJob is one declared Job, and how it stands.
type declaredJob struct {
	Run
	Standing
	spec Spec
	// position is that of desired among the declared objects.
	position int
	desired  declared.Desired
	// isUnmarked says that the live Job has this spec, but was created without the annotation for that.
	isUnmarked bool
	// isForeign says that someone else has a Job of this name, which the policy may adopt.
	isForeign bool
	isQueued  bool
	// comesLater says that the server has refused the Job for now. Its namespace may be among the other objects.
	comesLater bool
}

// toApply returns the Job as it should be now. The TTL waits for the outcome: see [Run.TTL].
func (j *declaredJob) toApply() []declared.Desired {
	d := j.desired
	if !j.isUnmarked {
		d.Content = j.spec.body(j.isSettled())
	}
	return []declared.Desired{d}
}

// needsHold reports whether the Job could start before the record knows of it: see [Hold].
func (j *declaredJob) needsHold() bool {
	isNoted := j.State == Current && (j.Outcome.HasStarted() || !isHeld(j.Live))
	return !isNoted && !j.isForeign && !j.isQueued && j.Log != nil && !j.Attempt.IsDryRun() && !j.spec.isSuspended()
}

// askAboutQueue needs the Job's name to be free.
func (j *declaredJob) askAboutQueue(ctx context.Context) (err error) {
	if j.needsHold() {
		j.isQueued, err = j.IsQueued(ctx, j.spec.body(false))
	}
	return err
}

// toStart is toApply, but leaves a Job suspended that needs that.
func (j *declaredJob) toStart() []declared.Desired {
	if !j.needsHold() {
		return j.toApply()
	}
	d := j.desired
	d.Content = j.spec.heldBody()
	return []declared.Desired{d}
}

// commit logs that the Job exists, and reports whether it waits to be released.
func (j *declaredJob) commit(ctx context.Context) (waits bool, _ error) {
	live, err := j.Attempt.Session.Get(ctx, j.Ref, apiclient.Labelled)
	if err == nil && live != nil && j.Log != nil && j.Attempt.Identity.Owns(live) && isHeld(live) && j.IDOf(live) == j.ID && !live.Terminating() {
		return true, j.Log.Set(ctx, j.ID, Outcome{Phase: Running})
	}
	return false, j.Commit(ctx)
}

func (j *declaredJob) isSettled() bool { return j.State != Superseded && j.Outcome.IsFinal() }

// Claim implements [scope.Runner].
func (Declared) Claim(obj client.Object) client.Object {
	if !isJob(obj) {
		return nil
	}
	return named(obj)
}

// Deploy implements [scope.Runner].
func (Declared) Deploy(ctx context.Context, a *scope.Attempt, d *declared.Declaration) error {
	jobs, note, err := syncDeclared(ctx, a, d, false)
	if err != nil {
		return err
	}
	due := slices.DeleteFunc(slices.Clone(jobs), func(j *declaredJob) bool { return j.State != Due })
	_ = apiclient.InParallel(ctx, due, func(j *declaredJob) error {
		j.comesLater = j.askAboutQueue(ctx) != nil
		return nil
	})
	now := slices.Clone(d.Objects)
	var later []*declaredJob
	for _, j := range slices.Backward(jobs) {
		isLater := j.State == Superseded || j.comesLater
		if now[j.position] = j.toStart()[0]; j.State == Over || isLater {
			now = slices.Delete(now, j.position, j.position+1)
		}
		if isLater && !slices.ContainsFunc(later, func(other *declaredJob) bool { return other.Ref == j.Ref }) {
			later = append(later, j)
		}
	}
	if err = scope.Apply(ctx, a, now); err == nil {
		err = apiclient.InParallel(ctx, later, func(j *declaredJob) error { return j.startAlone(ctx) })
	}
	if errors.Is(err, apiclient.ErrConflict) {
		return err
	}
	return apiclient.Worst(err, commitAll(ctx, a, jobs, note))
}

// commitAll notes all Jobs with one write, and only then lets them start.
func commitAll(ctx context.Context, a *scope.Attempt, jobs []*declaredJob, note *latestRuns) error {
	var results []error
	var waiting []*declaredJob
	for _, j := range jobs {
		if j.State == Over || j.isSettled() {
			continue
		}
		waits, err := j.commit(ctx)
		if results = append(results, err); waits {
			waiting = append(waiting, j)
		}
	}
	err := note.save(ctx)
	var released []declared.Desired
	for _, j := range waiting {
		if err == nil && len(j.desired.CreateOnlyFields) > 0 {
			err = j.Commit(ctx) // The apply might leave it suspended.
		}
		released = append(released, j.toApply()...)
	}
	if err == nil && len(released) > 0 {
		err = scope.Apply(ctx, a, released)
	}
	return apiclient.Worst(append(results, err)...)
}

// startAlone replaces the Job of any earlier run, once the server has said that it would accept the new one.
func (j *declaredJob) startAlone(ctx context.Context) error {
	if err := j.AwaitEarlier(ctx, j.Standing); err != nil {
		return err
	}
	resolved := j.toStart()[0].At(j.Ref)
	body, err := resolved.Body()
	if err == nil {
		err = j.Attempt.Scope.Cluster().DryRunner.DryRunCreate(ctx, body)
	}
	if err != nil {
		return j.Ref.Wrap(err)
	}
	if err := j.makeRoom(ctx, j.Standing); err != nil {
		return err
	}
	if err := j.askAboutQueue(ctx); errs.IsOutage(err) { // The apply explains a refusal.
		return err
	}
	return scope.Apply(ctx, j.Attempt, j.toStart())
}

// Ready implements [scope.Runner]. It answers for the Jobs whose outcome is known, and for earlier runs.
func (Declared) Ready(ctx context.Context, a *scope.Attempt, d *declared.Declaration) (answered []record.Item, err error) {
	jobs, _, err := syncDeclared(ctx, a, d, false)
	if err != nil {
		return nil, err
	}
	var verdicts []error
	for _, j := range jobs {
		switch {
		case j.State == Superseded:
			verdicts = append(verdicts, component.Pending("EarlierRun", j.Ref.String()+" is still that of an earlier run"))
		case !j.isSettled():
			continue
		case j.Outcome.HasFailed():
			verdicts = append(verdicts, j.Ref.Wrap(component.Terminal(fmt.Errorf("%s; change its spec to run it again", j.Outcome.Failure()))))
		}
		if j.State == Current && j.spec.hasTTL() && object.MapAt(j.Live.Content(), "spec")[ttlField] == nil {
			if err := scope.WriteOrPutOff(a, func() error { return scope.Apply(ctx, a, j.toApply()) }); err != nil {
				return nil, err
			}
		}
		answered = append(answered, j.desired.Item(j.Ref))
	}
	return answered, apiclient.Worst(verdicts...)
}

// Passive implements [scope.Runner]. It puts every outcome into the record, which is how that reaches the destination.
func (Declared) Passive(ctx context.Context, a *scope.Attempt, d *declared.Declaration) error {
	if d != nil && len(d.Claimed) > 0 {
		jobs, note, err := syncDeclared(ctx, a, d, true)
		if err != nil {
			return err
		}
		for _, j := range jobs {
			if IsRunning(j.Live) && !isSuspended(j.Live) {
				return AwaitForMigration(ctx, a, j.Ref, j.Live)
			}
		}
		// A run that has neither ended nor goes on starts anew at the destination.
		maps.DeleteFunc(note.next, func(_ string, l latestRun) bool { return l.Running })
		if err := note.save(ctx); err != nil {
			return err
		}
	}
	return AwaitRecorded(ctx, a)
}

// syncDeclared returns how the declared Jobs stand, and notes in the record which have started or ended.
func syncDeclared(ctx context.Context, a *scope.Attempt, d *declared.Declaration, isMigrating bool) (jobs []*declaredJob, note *latestRuns, err error) {
	if note, err = loadLatest(ctx, a); err != nil {
		return nil, nil, err
	}
	for _, position := range d.Claimed {
		j := &declaredJob{Run: Run{Attempt: a, Judge: ByHealth, Patience: UntilStuck}, position: position, desired: d.Objects[position]}
		live, err := j.read(ctx, note)
		if err != nil {
			return nil, nil, j.Ref.Wrap(err)
		}
		// Where no record can hold the outcome for all who need it, the Job stays as the proof. An unmarked one does so
		// for as long as it can, so that an upgrade writes nothing.
		if a.HasRecord() && !j.desired.Policy.Shared {
			if log := note.logOf(j.Ref, j.ID); !j.isUnmarked || j.spec.hasTTL() || isMigrating {
				j.Log = log
			}
		}
		j.IsMeantToRun = !j.spec.isSuspended() && !isMigrating
		if j.Standing, err = j.Sync(ctx, live); err != nil {
			return nil, nil, err
		}
		if j.desired.Policy.Shared && j.State == Superseded {
			j.State = Current // One co-owner must not delete the Job.
		}
		jobs = append(jobs, j)
	}
	return jobs, note, note.save(ctx)
}

// read fills in the run, and returns the live Job.
func (j *declaredJob) read(ctx context.Context, note *latestRuns) (live *object.Live, err error) {
	a := j.Attempt
	if j.Ref, err = a.Scope.Reader().Resolve(j.desired.Content); err != nil {
		return nil, err
	}
	if j.desired.CreateOnly {
		return nil, component.Invalid("Policy.CreateOnly", "a Job runs once for each content: set the annotation %screate-only to false on it", stored.PolicyAnnotationPrefix)
	}
	if j.spec, err = NewSpec(j.desired.Content); err != nil {
		return nil, err
	}
	if latest, _ := note.known(keyOf(a, j.Ref)); latest.Run != "" && latest.Run != j.spec.ID && latest.Failure == "" {
		j.spec = j.spec.asRun(latest.Run)
	}
	if j.ID, j.IDOf = j.spec.ID, ByAnnotation(stored.JobSpecAnnotation); j.desired.Replace {
		j.Patience = None
	}
	plain := j.desired.At(j.Ref)
	_, digest, err := plain.Encode(a.Identity)
	if err != nil {
		return nil, err
	}
	live, err = a.Session.Get(ctx, j.Ref, apiclient.Labelled)
	j.isForeign = live != nil && !a.Identity.Owns(live)
	if j.isUnmarked = live != nil && a.Identity.Owns(live) && j.IDOf(live) == "" && live.Annotation(stored.DigestAnnotation) == digest; j.isUnmarked {
		j.IDOf = func(*object.Live) string { return j.ID }
	}
	return live, err
}
