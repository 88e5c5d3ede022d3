package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// step does all that can be done now for the operation that the annotation asks for.
func (r *reconciler[T]) step(ctx context.Context, owner T, asked Operation) Result {
	if asked != "" && asked != Migrate && asked != Restore {
		return Result{Operation: Deploy}.after(component.Invalid("annotation "+OperationAnnotation, "%q is neither migrate nor restore", asked))
	}
	if asked != "" && r.WithoutMigration {
		return Result{Operation: Deploy}.after(component.Invalid("annotation "+OperationAnnotation, "this kind does not migrate"))
	}
	operation := cmp.Or(asked, Deploy)
	return r.timed(operation, func() Result {
		scope := r.scope(owner)
		return redact(scope, r.advance(ctx, scope, owner, operation))
	})
}

func (r *reconciler[T]) advance(ctx context.Context, scope *kube.Scope, owner T, operation Operation) (result Result) {
	var state *component.State
	var err error
	if operation == Restore {
		if state, err = r.loadState(ctx, owner); err != nil {
			return result.after(err)
		}
	}
	if result.Graph, err = build(ctx, &r.Options, scope, owner); err != nil {
		return result.after(err)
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
		return result
	}
	// Before the state is saved, since a component that has left the graph is not passive.
	if result = result.then(scope.Prune(ctx)); result.Done && operation == Migrate {
		return result.after(r.saveState(ctx, owner, result.Graph))
	}
	return result
}

// tearDown lets the graph destroy itself as far as it can be built, and leaves the rest to the record.
func (r *reconciler[T]) tearDown(ctx context.Context, owner T) (result Result) {
	scope := r.scope(owner, kube.ForTeardown())
	var err error
	if result.Graph, err = build(ctx, &r.Options, scope, owner); err == nil {
		result.Report, result.Err = result.Graph.StepDestroy(ctx)
	}
	abandon := owner.GetAnnotations()[AbandonAnnotation] == "true"
	if slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool {
		return n.Phase == component.Waiting || n.Phase == component.Failed && !abandon && !errors.Is(n.Err, component.ErrNotBuilt)
	}) {
		return redact(scope, result)
	}
	result.Nodes = nil
	return redact(scope, result.then(scope.Destroy(ctx)))
}

func build[T client.Object](ctx context.Context, opts *Options[T], scope *kube.Scope, owner T) (graph *component.Graph, err error) {
	defer func() {
		// Caught here, so that an owner which makes Build panic can still be deleted.
		if cause := recover(); cause != nil {
			graph, err = nil, fmt.Errorf("panic while building the graph: %v", cause)
		}
	}()
	// A copy, since the nodes run in parallel and the status is patched from the original.
	if graph, err = opts.Build(component.NonBlocking(ctx), scope, copyOf(owner)); err != nil {
		return nil, err
	}
	if graph == nil {
		// Taken for an empty graph, it would prune everything.
		return nil, component.Terminal(errors.New("the build function returned neither a graph nor an error"))
	}
	return graph, nil
}

// then returns the result with the outcome of a further part of the step.
func (r Result) then(seen component.Observation, err error) Result {
	if seen.RetryAfter == 0 {
		seen.RetryAfter = r.RetryAfter
	}
	r.Observation, r.Err = seen, err
	return r
}

// after is then for a part that says all by its error.
func (r Result) after(err error) Result {
	if pending, ok := errors.AsType[*component.PendingError](err); ok {
		return r.then(pending.Observation, nil)
	}
	return r.then(component.Observation{Done: err == nil}, err)
}

// redact covers what did not come from a [kube.Component]: Build's error, and the user's own components.
func redact(scope *kube.Scope, result Result) Result {
	result.Message, result.Err = scope.Redact(result.Message), scope.RedactError(result.Err)
	for i := range result.Nodes {
		node := &result.Nodes[i]
		node.Message, node.Err = scope.Redact(node.Message), scope.RedactError(node.Err)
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
