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

// advance builds the graph, takes one step on it, and prunes if that is done.
func (s step[T]) advance(ctx context.Context, scope *kube.Scope, verb func(*component.Graph, context.Context) (component.Report, error)) Result {
	graph, err := build(ctx, &s.Options, scope, s.owner)
	if err != nil {
		return unbuilt(err)
	}
	result := Result{Graph: graph}
	if !s.WithoutMigration {
		ctx = s.state(s.owner).attach(ctx, scope)
	}
	if result.Report, result.Err = verb(graph, ctx); result.Done {
		return result.withObservation(scope.Prune(ctx))
	}
	if undeclared, _ := recordops.Undeclared(ctx, engineOf(scope)); len(undeclared) > 0 && result.Message != "" { // The step has met any error too.
		result.Message += "; pruning " + strings.Join(undeclared, ", ") + " waits until all nodes are ready"
	}
	return result
}
