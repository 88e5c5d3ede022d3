package reconciler

import (
	"context"
	"slices"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// Operation is what a step was for.
type Operation string

// The operations.
const (
	Deploy    Operation = "deploy"
	Migrate   Operation = "migrate"
	Restore   Operation = "restore"
	Destroy   Operation = "destroy"
	Hibernate Operation = "hibernate"
)

// Result is the outcome of a step.
type Result struct {
	Operation Operation
	// Scope is that of the step. What UpdateStatus reads through it costs no request, and a change to it enqueues the owner.
	Scope *kube.Scope
	// Graph is nil if it could not be built. Its method Component leads to the components.
	Graph *component.Graph
	// Report is done if the whole operation is, pruning and the saving of state included.
	component.Report
	Err error

	// awaitsBuild says that a teardown will try at a steady pace to build the graph, whatever the back-off has come to.
	awaitsBuild bool
	// isUnbuilt says that the step has ended before there was a graph, and awaitsState that this was for want of a state.
	isUnbuilt, awaitsState bool
}

// Failed reports whether the operation cannot succeed as it is: every failure is terminal, and no node is still at work.
func (r Result) Failed() bool {
	return component.IsTerminal(r.Err) && !slices.ContainsFunc(r.Nodes, func(n component.NodeStatus) bool { return n.Phase == component.Waiting })
}

func retryAfter(d time.Duration) Result {
	return Result{Report: component.Report{Observation: component.Observation{RetryAfter: d}}}
}

// unbuilt is the result of a step that err has stopped before there was a graph.
func unbuilt(err error) Result { return Result{isUnbuilt: true}.withError(err) }

// withObservation returns the result with the outcome of a further part of the step.
func (r Result) withObservation(seen component.Observation, err error) Result {
	if seen.RetryAfter == 0 {
		seen.RetryAfter = r.RetryAfter
	}
	if seen.Done && r.Done {
		seen.Reason, seen.Message, seen.Warning = r.Reason, r.Message, r.Warning
	}
	r.Observation, r.Err = seen, err
	return r
}

// withError records err in the result: nil means done, a PendingError means waiting, and any other error means failed.
func (r Result) withError(err error) Result {
	if pending, ok := component.AsPending(err); ok {
		return r.withObservation(pending.Observation, nil)
	}
	return r.withObservation(component.Observation{Done: err == nil}, err)
}

// redact gives the result its scope, which covers what did not come from a [kube.Component]: Build's error, and the user's own components.
func redact(ctx context.Context, scope *kube.Scope, result Result) Result {
	result.Scope = scope
	result.Report, result.Err = engineOf(scope).CleanReport(ctx, result.Report), engineOf(scope).CleanError(ctx, result.Err)
	return result
}
