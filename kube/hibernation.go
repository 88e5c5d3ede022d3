package kube

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hibernation"
)

// Hibernate suspends the component's CronJobs, lets its Jobs end, and stops its workloads, except those that are shared.
// It returns nil once their pods have gone, and deletes no data. The next Deploy starts them with the replicas that they had.
func (c *Component) Hibernate(ctx context.Context) error {
	return hibernation.Component(ctx, c.engine())
}

// Hibernate takes the place of the graph's Step, and of [Scope.Prune], while the owner is to hibernate. It does not block.
//
// It stops the nodes in reverse order. By the record, it also stops the components of the scope and of its targets that
// have left the graph, cannot be built, or are hidden in a type that is no [component.Hibernator]. The graph is nil if
// it cannot be built.
func (s *Scope) Hibernate(ctx context.Context, graph *component.Graph) (component.Report, error) {
	return hibernation.Step(ctx, s.engine(), graph)
}
