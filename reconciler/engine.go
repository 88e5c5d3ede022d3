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
