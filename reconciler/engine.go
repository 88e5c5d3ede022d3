package reconciler

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

func engineOf(s *kube.Scope) *scope.Scope { return (*scope.Scope)(s) }

func connectionOf(c *kube.Cluster) *cluster.Cluster { return (*scope.Factory)(c).Cluster() }

func shardOf(c *kube.Cluster) kube.Shard {
	return kube.Shard{Name: connectionOf(c).Shard, LeaseNamespace: connectionOf(c).LeaseNamespace}
}

func withRecordFinalizer(s *scope.Settings) { s.RecordFinalizer = true }

func lead(ctx context.Context, s *kube.Scope) (context.Context, *scope.Step) {
	return scope.Lead(ctx, engineOf(s))
}

func isNamespaceDeleted(ctx context.Context, s *kube.Scope) bool {
	return scope.IsNamespaceDeleted(ctx, engineOf(s))
}

func expectedDestroys(ctx context.Context, s *kube.Scope) ([]string, error) {
	return scope.ExpectedDestroys(ctx, engineOf(s))
}

func ensureWitness(ctx context.Context, s *kube.Scope) error {
	return scope.EnsureWitness(ctx, engineOf(s))
}
