package reconciler

import (
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
)

// The bounds of the delay after a terminal error, whose cause may be mended where no watch sees it.
const (
	firstSlowRetry = 10 * time.Second
	maxSlowRetry   = 10 * time.Minute
)

// Requeue turns the results of a graph's Step into those of a Reconcile method, for a controller of your own.
//
//   - If the step is done or waiting, Requeue asks for the report's RetryAfter, if there is one. A
//     [component.PendingError] counts as waiting.
//   - If a failure can be retried, Requeue returns the error, so that the controller backs off.
//   - If every failure is terminal or is a [component.RetryAfterError], Requeue logs the error and asks for a
//     reconcile at the time given, or in ten minutes after a terminal error.
//
// You can add errors of your own to err with [errors.Join], such as that of a status update.
func Requeue(ctx context.Context, report component.Report, err error) (reconcile.Result, error) {
	result := Result{Report: report}
	result.Nodes = slices.Clone(report.Nodes)
	for _, part := range unjoin(err) {
		if !slices.ContainsFunc(report.Nodes, func(n component.NodeStatus) bool { return errors.Is(part, n.Err) }) {
			// The error is no node's, so the report knows nothing of it.
			status := component.StatusOf(part)
			result.Nodes, result.RetryAfter = append(result.Nodes, status), delay.Earlier(result.RetryAfter, status.RetryAfter)
		}
	}
	if slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return n.Err != nil }) {
		result.Err = err
	}
	return result.requeue(ctx, maxSlowRetry)
}

// unjoin returns the errors that err has joined, or err alone.
func unjoin(err error) (parts []error) {
	switch e := err.(type) { //nolint:errorlint // A join further down is within one failure.
	case nil:
		return nil
	case interface{ Unwrap() []error }:
		for _, part := range e.Unwrap() {
			parts = append(parts, unjoin(part)...)
		}
		return parts
	default:
		return []error{err}
	}
}

// requeue retries a terminal error after slowRetry.
func (r Result) requeue(ctx context.Context, slowRetry time.Duration) (reconcile.Result, error) {
	if needsBackOff(r) {
		return reconcile.Result{}, r.Err
	}
	if r.Err != nil {
		log.FromContext(ctx).Error(r.Err, "Step failed, and will be retried later")
		if hasTerminalFailure(r) {
			r.RetryAfter = delay.Earlier(r.RetryAfter, slowRetry)
		}
	}
	return reconcile.Result{RequeueAfter: r.RetryAfter}, nil
}

// needsBackOff is false if every failure is terminal, or has said when to try again.
func needsBackOff(result Result) bool {
	if result.Err == nil || component.IsTerminal(result.Err) || result.awaitsBuild {
		return false
	}
	failed := slices.DeleteFunc(slices.Clone(result.Nodes), func(n component.NodeStatus) bool { return n.Err == nil })
	return len(failed) == 0 || slices.ContainsFunc(failed, func(n component.NodeStatus) bool {
		return n.RetryAfter == 0 && !component.IsTerminal(n.Err)
	})
}

func hasTerminalFailure(result Result) bool {
	return component.IsTerminal(result.Err) || slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return component.IsTerminal(n.Err) })
}
