// Package runs runs a Job once, and keeps its outcome in the record. It serves package job, the Jobs among any
// component's objects, and a chart's hooks. Each of those has a [Log] in a format of its own.
package runs

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// earlierRunRetry is how soon to look again at the pods of an earlier run, which are not watched.
const earlierRunRetry = 30 * time.Second

const ttlField = "ttlSecondsAfterFinished"

// TTLPath is where a Job has its TTL.
var TTLPath = []string{"spec", ttlField}

// Log keeps outcomes, by the IDs of their runs.
type Log interface {
	// Get returns the zero value for a run that has not started.
	Get(ctx context.Context, id string) (Outcome, error)
	// Set forgets the run for the zero value.
	Set(ctx context.Context, id string, outcome Outcome) error
}

// Patience says how long a run waits for an earlier one that has the same object.
type Patience int

// The kinds of patience. UntilStuck ends when the earlier run is suspended, or its pods cannot run.
const (
	None Patience = iota
	UntilStuck
	UntilEnded
)

// Run is one run of a Job, or of a chart's pod.
type Run struct {
	Attempt *scope.Attempt
	Ref     object.Ref
	ID      string
	// IDOf returns the ID of the run that an object is.
	IDOf func(*object.Live) string
	// Log is nil if only the object shows how the run stands.
	Log      Log
	Judge    Judge
	Patience Patience
	// IsMeantToRun releases a held Job, and logs one as running that someone has suspended, since they may resume it unseen.
	IsMeantToRun bool
	// TTL is given to the Job only once its outcome is in the log. Otherwise it could be gone before anyone has seen that.
	TTL *int64
}

// ByAnnotation returns a [Run.IDOf].
func ByAnnotation(name string) func(*object.Live) string {
	return func(live *object.Live) string { return live.Annotation(name) }
}

// State says what has become of a run's object.
type State string

// The states.
const (
	// Due: the run has not started, and the name is free.
	Due State = "due"
	// Current: the object is this run.
	Current State = "current"
	// Superseded: the object is another run, and has to go first.
	Superseded State = "superseded"
	// Over: the run has started before, and its object is gone or going.
	Over State = "over"
)

// Standing is how a run stands.
type Standing struct {
	State   State
	Outcome Outcome
	// Live is nil unless the scope has an object of that name.
	Live *object.Live
}

// Decide is pure. IsThisRun says that live is the run whose outcome is logged.
func Decide(live *object.Live, isThisRun bool, logged Outcome) Standing {
	s := Standing{State: Superseded, Outcome: logged, Live: live}
	if logged.Phase == Running && !isThisRun {
		s.Outcome = Outcome{Phase: Unknown}
	}
	switch {
	case logged.HasStarted() && (live == nil || live.Terminating()):
		s.State = Over
	case live == nil:
		s.State = Due
	case isThisRun:
		s.State = Current
	}
	return s
}

// Sync brings the log and the object in line with each other, as far as the attempt may write, and returns how the
// run stands. Live is whatever has the run's name.
func (r *Run) Sync(ctx context.Context, live *object.Live) (_ Standing, err error) {
	if live != nil && !r.Attempt.Identity.Owns(live) {
		live = nil
	}
	switch givenUp, err := r.isGivenUp(ctx, live); {
	case err != nil:
		return Standing{}, err
	case givenUp:
		return Standing{State: Superseded, Live: live}, nil
	}
	isThisRun := live != nil && r.IDOf(live) == r.ID
	var outcome Outcome
	if r.Log != nil && live != nil {
		if live, outcome, err = r.follow(ctx, live); err != nil {
			return Standing{}, r.Ref.Wrap(err)
		}
	}
	if r.Log != nil && !isThisRun {
		outcome, err = r.Log.Get(ctx, r.ID)
	}
	return Decide(live, isThisRun, outcome), err
}

// follow logs how the run stands that live is, which may be an earlier one.
func (r *Run) follow(ctx context.Context, live *object.Live) (*object.Live, Outcome, error) {
	id := r.IDOf(live)
	logged, err := r.Log.Get(ctx, id)
	outcome := logged
	switch {
	case errors.Is(err, errNotKept):
		return live, Outcome{}, nil
	case err != nil, live.Terminating() && !logged.HasStarted(): // The run is being replaced.
		return live, logged, err
	case isHeld(live) && logged.Phase == Running && r.IsMeantToRun:
		live, err = r.edit(ctx, live, release)
		return live, logged, err
	case isHeld(live), logged.IsFinal():
	case hasEnded(live):
		outcome = r.Judge(ctx, r.Attempt, r.Ref, live)
	case !isSuspended(live) || r.IsMeantToRun:
		outcome.Phase = Running
	}
	if outcome != logged {
		err = scope.WriteOrPutOff(r.Attempt, func() error { return r.Log.Set(ctx, id, outcome) })
	}
	if err == nil && outcome.IsFinal() && hasEnded(live) {
		live, err = r.GiveTTL(ctx, live)
	}
	return live, outcome, err
}

// errNotKept is a log's answer about an earlier run, if it has room only for the wanted one.
var errNotKept = errors.New("the log does not keep this run")

// GiveTTL sets the run's TTL on a Job that has ended.
func (r *Run) GiveTTL(ctx context.Context, live *object.Live) (*object.Live, error) {
	if r.TTL == nil || object.MapAt(live.Content(), "spec")[ttlField] == *r.TTL {
		return live, nil
	}
	return r.edit(ctx, live, func(job *unstructured.Unstructured) { object.MapAt(job.Object, "spec")[ttlField] = *r.TTL })
}

func (r *Run) edit(ctx context.Context, live *object.Live, change func(*unstructured.Unstructured)) (*object.Live, error) {
	err := scope.WriteOrPutOff(r.Attempt, func() (err error) {
		live, err = apiclient.Edit(ctx, &r.Attempt.Writer, r.Ref, live, change)
		return err
	})
	return live, err
}

// AwaitEarlier is pending while an earlier run may not be stopped.
func (r *Run) AwaitEarlier(ctx context.Context, s Standing) error {
	if s.State != Superseded || !IsRunning(s.Live) || r.Patience == None || r.Patience == UntilStuck && !isAtWork(ctx, r.Attempt, s.Live) {
		return nil
	}
	seen := component.Observation{
		Reason: "EarlierRun", Message: r.Ref.String() + " has changed, and its earlier run has not ended: wait, delete the Job, or set Policy.Replace",
	}
	if r.Patience == UntilStuck || lacksReadyPod(s.Live) {
		seen.RetryAfter = earlierRunRetry
	}
	return &component.PendingError{Observation: seen}
}

// Start deletes what the scope has under the run's name, calls create, and logs that the run has started.
func (r *Run) Start(ctx context.Context, s Standing, create func() error) error {
	if err := r.makeRoom(ctx, s); err != nil {
		return err
	}
	if err := create(); err != nil {
		return err
	}
	return r.Commit(ctx)
}

func (r *Run) makeRoom(ctx context.Context, s Standing) error {
	if s.Live == nil {
		return nil
	}
	if err := r.remove(ctx, r.ID, s.Live); err != nil {
		return err
	}
	// Drops a retry's mark now, since the fake client would give the next Job the same UID.
	_, err := r.isGivenUp(ctx, nil)
	return err
}

// Withdraw deletes a Job for which [CannotStart] holds, as if its run had never been asked for.
func (r *Run) Withdraw(ctx context.Context, live *object.Live) error {
	return r.remove(ctx, r.IDOf(live), live)
}

// remove forgets a run before it deletes the Job: a run that the log knows, and whose Job is gone, has an unknown
// outcome for good.
func (r *Run) remove(ctx context.Context, id string, live *object.Live) error {
	if r.Log != nil {
		if err := r.Log.Set(ctx, id, Outcome{}); err != nil {
			return err
		}
	}
	remaining, err := r.Attempt.Pruner().Delete(ctx, r.Ref, live, nil)
	if remaining != nil {
		return object.AwaitDeletion(r.Ref, remaining)
	}
	return r.Ref.Wrap(err)
}

// Commit logs that the run's object exists, and releases it if it is held.
func (r *Run) Commit(ctx context.Context) error {
	live, err := r.Attempt.Session.Get(ctx, r.Ref, apiclient.Labelled)
	if err == nil && live != nil && isHeld(live) && r.IDOf(live) == r.ID && r.Log != nil {
		err = r.Log.Set(ctx, r.ID, Outcome{Phase: Running})
	}
	if err == nil {
		_, err = r.Sync(ctx, live)
	}
	return err
}
