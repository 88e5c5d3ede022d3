package reconciler

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/kube"
)

func engineOf(s *kube.Scope) *scope.Scope { return (*scope.Scope)(s) }

func connectionOf(c *kube.Cluster) *cluster.Cluster { return (*scope.Factory)(c).Cluster() }

func shardOf(c *kube.Cluster) kube.Shard {
	return kube.Shard{Name: connectionOf(c).Shard, LeaseNamespace: connectionOf(c).LeaseNamespace}
}

func resume(s *kube.Scope, backlog *cache.Backlog) (done func()) {
	return engineOf(s).Cluster().Cache.Resume(engineOf(s).Key().ScopeKey, backlog)
}

func withRecordFinalizer(s *scope.Settings) { s.RecordFinalizer = true }

func protectable(s *scope.Settings) { s.Protectable = true }

// abandonExceptTargets leaves no object in another cluster behind, which only the owner's annotation may do.
func abandonExceptTargets(s *scope.Settings) { s.AbandonExternal = true }

// targetPatience is how long a worker waits for a request to a target.
const targetPatience = 75 * time.Millisecond

func awaitsTarget(c *kube.Cluster, kind schema.GroupKind) func(reconcile.Request) bool {
	return func(request reconcile.Request) bool {
		return targets.PoolOf((*scope.Factory)(c)).IsAwaited(pool.Owner{Kind: kind, NamespacedName: request.NamespacedName}, targetPatience)
	}
}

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
