// Package targets gives an owner's scope further scopes: in other clusters or namespaces, or under other identities.
//
// Each has a link, which connects it with the first call that needs that. The link then finds its place: it checks that
// the cluster is still the one with the objects, and under which mark the scope has them. The owner's record lists a
// target before anything is written there, and until nothing is left.
package targets

import (
	"context"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Feature is what the targets of one operator share. It implements [scope.Targets].
type Feature struct {
	pool *pool.Pool
	// client may be nil. Package kube describes it.
	client func(name string, t Target) client.Client
	// unopened stands in for a target that is not connected, and empty for one on which a scope has nothing.
	unopened, empty func() *cluster.Cluster
}

// New returns the feature for a hub.
func New(hub *cluster.Cluster, connections *pool.Pool, replacement func(name string, t Target) client.Client) *Feature {
	blank := func(looksEmpty func(context.Context) bool) func() *cluster.Cluster {
		return sync.OnceValue(func() *cluster.Cluster { return cluster.Blank(hub.Options, looksEmpty) })
	}
	return &Feature{
		pool: connections, client: replacement,
		unopened: blank(func(ctx context.Context) bool { return runstate.ModeOf(ctx).ListsPermissions }),
		empty:    blank(func(context.Context) bool { return true }),
	}
}

func featureOf(s *scope.Scope) *Feature { return s.Factory().Targets().(*Feature) } // There is no other.

// PoolOf returns the connections of a factory's targets.
func PoolOf(f *scope.Factory) *pool.Pool { return f.Targets().(*Feature).pool }

// Release implements [scope.Targets].
func (*Feature) Release(root *scope.Scope) { Release(root) }
