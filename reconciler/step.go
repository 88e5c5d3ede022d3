package reconciler

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/kube"
)

// step does all that can be done now for a deployment, a migration or a restore of one owner.
type step[T client.Object] struct {
	*definition[T]
	owner T
}

func (s step[T]) deploy(ctx context.Context, scope *kube.Scope) Result {
	return s.advance(ctx, scope, (*component.Graph).Step)
}

func (s step[T]) migrate(ctx context.Context, scope *kube.Scope) Result {
	// Pruning comes before the state is saved, since a component that has left the graph is not passive.
	result := s.advance(ctx, scope, (*component.Graph).StepMigrate)
	if !result.Done {
		return result
	}
	return result.withError(s.state(s.owner).saver(scope, result.Graph).Deploy(component.NonBlocking(ctx)))
}

func (s step[T]) restore(ctx context.Context, scope *kube.Scope) Result {
	store := s.state(s.owner)
	state, err := store.load(ctx, scope)
	if err == nil && state == nil {
		return Result{isUnbuilt: true, awaitsState: true}.withError(store.awaited())
	}
	if err == nil {
		err = scope.RestoreNotes(ctx, state)
	}
	if err != nil {
		return unbuilt(err)
	}
	return s.advance(ctx, scope, func(g *component.Graph, ctx context.Context) (component.Report, error) {
		return g.StepRestore(ctx, state)
	})
}

// advance builds the graph, takes one step on it, and prunes if that is done.
func (s step[T]) advance(ctx context.Context, scope *kube.Scope, verb func(*component.Graph, context.Context) (component.Report, error)) Result {
	graph, err := build(ctx, &s.Options, scope, s.owner)
	if err != nil {
		return unbuilt(err)
	}
	result := Result{Graph: graph}
	if result.Report, result.Err = verb(graph, ctx); result.Done {
		return result.withObservation(scope.Prune(ctx))
	}
	if undeclared, _ := recordops.Undeclared(ctx, engineOf(scope)); len(undeclared) > 0 && result.Message != "" { // The step has met any error too.
		result.Message += "; pruning " + strings.Join(undeclared, ", ") + " waits until all nodes are ready"
	}
	return result
}
