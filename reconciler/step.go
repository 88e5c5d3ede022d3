package reconciler

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/kube"
)

// step does all that can be done now for the operation that the annotation asks for.
func (r *reconciler[T]) step(ctx context.Context, scope *kube.Scope, owner T, asked Operation, held **gate[T]) Result {
	if asked != "" && asked != Migrate && asked != Restore {
		return Result{Operation: Deploy, Scope: r.scope(owner)}.withError(component.Invalid("annotation "+OperationAnnotation, "%q is neither migrate nor restore", asked))
	}
	if asked != "" && r.WithoutMigration {
		return Result{Operation: Deploy, Scope: r.scope(owner)}.withError(component.Invalid("annotation "+OperationAnnotation, "this kind does not migrate, since the operator sets WithoutMigration"))
	}
	operation := cmp.Or(asked, Deploy)
	return r.timed(operation, func() Result {
		return redact(scope, r.oversee(ctx, scope, owner, operation, held))
	})
}

// oversee advances, with restarts held as the options say, and announces what the engine has done.
func (r *reconciler[T]) oversee(ctx context.Context, scope *kube.Scope, owner T, operation Operation, held **gate[T]) Result {
	if r.PausedAnnotation != PausedAnnotation {
		if err := scope.SetNote(ctx, PausedAnnotationNote, r.PausedAnnotation); err != nil {
			return Result{}.withError(err)
		}
	}
	if !r.Restarts.isOn() || operation == Migrate {
		return r.advance(ctx, scope, owner, operation)
	}
	g, err := r.newGate(ctx, scope, owner)
	if err != nil {
		return Result{}.withError(err)
	}
	*held = g
	result := r.advance(ctx, scope, owner, operation)
	if err := g.finish(ctx, result); err != nil && result.Err == nil {
		return result.withError(err)
	}
	return result
}

func (r *reconciler[T]) advance(ctx context.Context, scope *kube.Scope, owner T, operation Operation) (result Result) {
	var state *component.State
	var err error
	if operation == Restore {
		if state, err = r.loadState(ctx, owner); err == nil {
			err = scope.RestoreNotes(ctx, state)
		}
		if err != nil {
			return result.withError(err)
		}
	}
	if result.Graph, err = build(ctx, &r.Options, scope, owner); err != nil {
		return result.withError(err)
	}
	if _, retries := owner.GetAnnotations()[RetryAnnotation]; retries {
		if err := scope.Retry(ctx); err != nil {
			return Result{}.withError(err)
		}
	}
	switch operation {
	case Migrate:
		result.Report, result.Err = result.Graph.StepMigrate(ctx)
	case Restore:
		result.Report, result.Err = result.Graph.StepRestore(ctx, state)
	default:
		result.Report, result.Err = result.Graph.Step(ctx)
	}
	if !result.Done {
		if undeclared, _ := recordops.Undeclared(ctx, engineOf(scope)); len(undeclared) > 0 && result.Message != "" { // The step has met any error too.
			result.Message += "; pruning " + strings.Join(undeclared, ", ") + " waits until all nodes are ready"
		}
		return result
	}
	// Before the state is saved, since a component that has left the graph is not passive.
	if result = result.withObservation(scope.Prune(ctx)); result.Done && operation == Migrate {
		return result.withError(r.saveState(ctx, owner, scope, result.Graph))
	}
	return result
}

func build[T client.Object](ctx context.Context, opts *Options[T], scope *kube.Scope, owner T) (graph *component.Graph, err error) {
	// Caught here, so that an owner which makes Build panic can still be deleted.
	err = errs.Catch(ctx, func() (err error) {
		// A copy, since the nodes run in parallel and the status is patched from the original.
		graph, err = opts.Build(component.NonBlocking(ctx), scope, copyOf(owner))
		return err
	})
	if err != nil {
		return nil, err
	}
	if graph == nil {
		// Taken for an empty graph, it would prune everything.
		return nil, component.Terminal(errors.New("the build function returned neither a graph nor an error"))
	}
	return graph, nil
}

// withObservation returns the result with the outcome of a further part of the step.
func (r Result) withObservation(seen component.Observation, err error) Result {
	if seen.RetryAfter == 0 {
		seen.RetryAfter = r.RetryAfter
	}
	if seen.Done && r.Done {
		seen.Reason, seen.Message = r.Reason, r.Message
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
func redact(scope *kube.Scope, result Result) Result {
	result.Scope = scope
	result.Message, result.Err = scope.Redact(result.Message), engineOf(scope).RedactError(result.Err)
	for i := range result.Nodes {
		node := &result.Nodes[i]
		node.Message, node.Err = scope.Redact(node.Message), engineOf(scope).RedactError(node.Err)
	}
	return result
}

func (r *reconciler[T]) timed(operation Operation, step func() Result) Result {
	start := time.Now()
	result := step()
	result.Operation = operation
	recordStep(r.Name, result, time.Since(start))
	return result
}
