package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/internal/delay"
	engine "github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
	"github.com/deploykit/deploykit/reconciler/internal/restarts"
	"github.com/deploykit/deploykit/reconciler/internal/status"
)

// runner does what surrounds a step, both for the controller of [Setup] and for a [Stepper].
type runner[T client.Object] struct {
	*definition[T]
	owners   *owners.Client
	member   *peers.Member
	turns    *restarts.Turns
	recorder events.EventRecorder
	metrics  *status.Metrics
	// isNew says that an owner has had no step yet.
	isNew func(T) bool
	// lastCondition returns the condition from before the step. It is nil for a Stepper.
	lastCondition func(T) metav1.Condition
}

// work is the part of a step that differs between operations.
type work func(context.Context, *kube.Scope) Result

// newRunner joins the group of the kind's controllers.
func newRunner[T client.Object](mgr manager.Manager, d *definition[T], kind schema.GroupKind) (*runner[T], error) {
	if err := d.Restarts.check(); err != nil {
		return nil, err
	}
	if d.StepTimeout < 0 {
		return nil, errors.New("reconciler: StepTimeout must not be negative")
	}
	if err := status.RegisterMetrics(); err != nil {
		return nil, fmt.Errorf("reconciler: %w", err)
	}
	r := &runner[T]{
		definition: d, owners: &owners.Client{Cached: mgr.GetClient(), Server: mgr.GetAPIReader(), Empty: d.For}, member: d.member(mgr.GetClient()),
		recorder: mgr.GetEventRecorder(d.cluster.Name()), metrics: &status.Metrics{Controller: d.Name},
		isNew: func(T) bool { return false },
	}
	d.isProtectable = r.member.IsProtectable
	if !d.ObserveOnly {
		r.turns = d.Restarts.newTurns(d.cluster.Name(), d.Name, r.owners, d.isProtectable)
	}
	if err := r.member.Join(peers.GroupKey{Manager: mgr.Elected(), Kind: kind}); err != nil {
		return nil, fmt.Errorf("reconciler: %w", err)
	}
	return r, nil
}

func (r *runner[T]) events(owner T) status.Events {
	return status.Events{Recorder: r.recorder, Owner: owner}
}

// run calls do with a new scope. Call end when nothing more is read through that scope: it ends the watches on what
// only earlier steps have read.
func (r *runner[T]) run(ctx context.Context, owner T, view *peers.View, operation Operation, do work) (result Result, end func()) {
	var changes status.Changes
	var gate *restarts.Gate
	options := []kube.ScopeOption{kube.WithListener(changes.Add)}
	switch {
	case operation == Destroy:
		options = []kube.ScopeOption{kube.ForTeardown()}
	case operation != Migrate && r.Restarts.isOn():
		gate = r.Restarts.newGate(owner, r.turns, r.events(owner))
		if operation != Hibernate {
			options = append(options, gate.Install)
		}
	}
	if operation == Deploy && r.wasReady(owner) {
		options = append(options, func(s *engine.Settings) { s.WasReady = true })
	}
	if operation == Destroy || operation == Migrate || operation == Hibernate {
		r.giveUpTurn(ctx, owner)
	}
	scope, start := r.scope(owner, options...), time.Now()
	ctx, step := lead(ctx, scope)
	ctx = engineOf(scope).WithRedactedLog(ctx)
	// Caught here, so that the panic's value is redacted too.
	if err := errs.Catch(ctx, func() error { result = r.gated(ctx, owner, scope, gate, operation, r.limited(do)); return nil }); err != nil {
		result = unbuilt(err)
	}
	result.Operation = operation
	if operation != Destroy && !engineOf(scope).Settings().WithoutRecord {
		if err := r.describe(ctx, owner, scope, view, result); err != nil && result.Err == nil {
			result = result.withError(err)
		}
	}
	result = redact(ctx, scope, result)
	r.events(owner).RecordChanges(&changes)
	r.metrics.ObserveStep(string(operation), result.Nodes, time.Since(start))
	return result, step.End
}

// limited gives do its time limit. What is noted afterwards is outside that.
func (r *runner[T]) limited(do work) work {
	return func(ctx context.Context, scope *kube.Scope) Result {
		ctx, stop := r.limit(ctx)
		defer stop()
		result := do(ctx, scope)
		if timeout, isOver := errors.AsType[stepTimeoutError](context.Cause(ctx)); isOver && !result.Done {
			if result.Message == "" && result.Err != nil {
				result.Message = result.Err.Error()
			}
			result.Reason, result.Message = ReasonStepTimeout, timeout.Error()+": "+result.Message
			result.Err, result.RetryAfter = cmp.Or[error](result.Err, timeout), delay.Earlier(result.RetryAfter, conflictRetry)
		}
		return result
	}
}

func (r *runner[T]) wasReady(owner T) bool {
	if r.lastCondition == nil {
		return false
	}
	last := r.lastCondition(owner)
	return last.Status == metav1.ConditionTrue && last.ObservedGeneration == owner.GetGeneration()
}

// gated calls do between the beginning and the end of the gate, which may be nil.
func (r *runner[T]) gated(ctx context.Context, owner T, scope *kube.Scope, gate *restarts.Gate, operation Operation, do work) Result {
	if r.PausedAnnotation != PausedAnnotation {
		if err := scope.SetNote(ctx, stored.PausedAnnotationNote, r.PausedAnnotation); err != nil {
			return unbuilt(err)
		}
	}
	if gate == nil {
		return do(ctx, scope)
	}
	if err := gate.Begin(ctx, scope, r.isNew(owner)); err != nil {
		return unbuilt(err)
	}
	result := do(ctx, scope)
	if operation == Hibernate { // What is held stays so, and a first deployment goes on afterwards.
		return result
	}
	if err := gate.Finish(ctx, result.Report, result.Err); err != nil && result.Err == nil {
		return result.withError(err)
	}
	return result
}

// describe stores what [Describe] cannot tell from the owner.
func (r *runner[T]) describe(ctx context.Context, owner T, scope *kube.Scope, view *peers.View, result Result) error {
	next := storedDescription{State: stateAfter(result)}
	if r.ConditionType == "" && !result.Done { // There is no condition to tell it.
		next.State = cmp.Or(next.State, StateProgressing)
	}
	if r.ConditionType != ConditionReady {
		next.ConditionType = r.ConditionType
	}
	if result.Operation == Migrate || result.Operation == Restore {
		next.StateSecret = secretKey(view.Role().StateSecret)
		for _, other := range view.OtherStateSecrets() {
			next.OtherStateSecrets = append(next.OtherStateSecrets, secretKey(other))
		}
	}
	last := metav1.Condition{Status: metav1.ConditionTrue}
	if r.lastCondition != nil {
		last = r.lastCondition(owner)
	}
	return next.store(ctx, scope, last, result.Done && result.Operation == Deploy)
}

func requestOf(owner client.Object, annotation string) (peers.Request, bool) {
	value, found := owner.GetAnnotations()[annotation]
	request := peers.Request{Annotation: annotation, Value: value}
	if annotation != RetryAnnotation { // The others are done when the owner is ready, which a new spec undoes.
		request.Generation = owner.GetGeneration()
	}
	return request, found
}

// noteRequests tells the other controllers which annotations this one is done with, and returns those that can go.
// If there are any, result asks for another step, since a predicate may hide their removal.
func noteRequests(owner client.Object, view *peers.View, result *Result) (removable []peers.Request) {
	var done []peers.Request
	retry, _ := requestOf(owner, RetryAnnotation)
	hasRestarted := result.Done && result.Operation != Hibernate
	for annotation, isDone := range map[string]bool{
		OperationAnnotation: result.Done && result.Operation == Restore,
		ApproveAnnotation:   hasRestarted, RestartNowAnnotation: hasRestarted,
		RetryAnnotation: view.IsDone(retry),
	} {
		if request, isAsked := requestOf(owner, annotation); isAsked && isDone {
			done = append(done, request)
		}
	}
	if removable = view.SetDone(done); len(removable) > 0 {
		result.RetryAfter = delay.Earlier(result.RetryAfter, conflictRetry)
	}
	return removable
}

// removeRequests removes annotations that every controller of the owner is done with.
func (r *runner[T]) removeRequests(ctx context.Context, owner T, view *peers.View, removable []peers.Request) error {
	if len(removable) == 0 {
		return nil
	}
	err := r.owners.Patch(ctx, owner, func() {
		annotations := owner.GetAnnotations()
		for _, request := range removable {
			delete(annotations, request.Annotation)
		}
		owner.SetAnnotations(annotations)
	})
	if err == nil {
		view.Removed(removable)
	}
	return err
}

func (r *runner[T]) endTurn(ctx context.Context, owner T) error {
	return r.turns.End(ctx, client.ObjectKeyFromObject(owner), r.scope(owner).Now())
}

// forget frees what is held in memory for an owner.
func (r *runner[T]) forget(owner client.ObjectKey) {
	r.member.Forget(owner)
	r.owners.Forget(owner)
	r.metrics.Count(owner, "")
}
