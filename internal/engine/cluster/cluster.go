// Package cluster puts together what one operator process needs of one API server: the connection, the cache and the writer.
package cluster

import (
	"context"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/connection"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/stored"
)

// Options are those of package kube, checked and with their defaults.
type Options struct {
	Name, RecordNamespace     string
	Shard, LeaseNamespace     string
	Scheme                    *runtime.Scheme
	Health                    health.Checks
	WaitTimeout, PollInterval time.Duration
	Clock                     clock.PassiveClock
}

// Cluster lives as long as the process, and is safe for concurrent use.
type Cluster struct {
	Options
	Capabilities apiclient.Capabilities
	Connection   *connection.Connection
	Resolver     *object.Resolver
	Cache        *cache.Cache[ownership.ScopeKey]
	Writer       apiclient.Writer
	DryRunner    apiclient.DryRunner
	Reverts      revert.Tracker
	// SharedWrites is nil if there is no cache to read the latest version from.
	SharedWrites *apiclient.Queue
	// Recreations has, by component ID, the copy of each object that this process is creating again.
	Recreations sync.Map
	// RefusedCompanions has, by namespace, the time at which the server has refused an anchor or a witness.
	RefusedCompanions sync.Map
	// ConsumerQueues has the rotations that wait to share a list of a namespace. Package consumers has the types.
	ConsumerQueues sync.Map

	census census
}

// Watching returns a cluster whose watches run until ctx ends.
func Watching(ctx context.Context, conn *connection.Connection, opts Options, logger logr.Logger) (_ *Cluster, err error) {
	c, config := start(conn, opts)
	config.Log = logger.WithName("deploykit")
	c.Capabilities, c.SharedWrites = apiclient.Capabilities{Watch: true, DryRun: true, ManagedFields: true}, apiclient.NewQueue()
	if c.Cache, err = cache.New[ownership.ScopeKey](ctx, config); err != nil {
		return nil, err
	}
	return c.withWriters(), nil
}

// Direct returns a cluster without watches.
func Direct(conn *connection.Connection, opts Options) *Cluster {
	c, config := start(conn, opts)
	c.Capabilities.DryRun, c.Cache = !c.Resolver.Guesses(), cache.Direct[ownership.ScopeKey](config)
	return c.withWriters()
}

func start(conn *connection.Connection, opts Options) (*Cluster, cache.Config) {
	c := &Cluster{Options: opts, Connection: conn, Resolver: object.NewResolver(opts.Scheme, conn), Reverts: revert.Tracker{Clock: opts.Clock}}
	return c, cache.Config{Get: conn.Objects().Get, List: conn.Objects().List, Server: conn.Raw(), Kinds: c.Resolver, Selector: c.Selector(), Operator: opts.Name}
}

func (c *Cluster) withWriters() *Cluster {
	conn := c.Connection
	c.Writer = &apiclient.ServerWriter{Objects: conn.Objects(), Cache: c.Cache, Resolver: c.Resolver, Manager: ownership.Manager(c.Name)}
	c.DryRunner = &apiclient.ServerDryRunner{Client: conn.Client, Cache: c.Cache, Capabilities: c.Capabilities}
	return c
}

// Selector selects the objects that this process watches.
func (c *Cluster) Selector() labels.Selector {
	if c.Shard == "" {
		return c.operatorSelector()
	}
	inShard, _ := labels.NewRequirement(stored.OwnerShardLabel, selection.In, []string{c.Shard, stored.SharedShard}) // The name has been checked.
	return c.operatorSelector().Add(*inShard)
}

func (c *Cluster) operatorSelector() labels.Selector {
	return labels.SelectorFromValidatedSet(labels.Set{stored.OperatorLabel: c.Name})
}

// AllConfigMaps returns the operator's ConfigMaps, in all shards. The records are among them.
func (c *Cluster) AllConfigMaps(ctx context.Context) ([]*object.Live, error) {
	kind := object.ConfigMap.WithVersion("v1")
	if c.Shard == "" {
		return c.Cache.All(ctx, kind)
	}
	return c.Cache.List(ctx, kind, "", c.operatorSelector())
}

// Resource returns the name by which RBAC rules know obj's kind.
func (c *Cluster) Resource(obj runtime.Object) (schema.GroupResource, error) {
	kind, err := c.Resolver.KindOf(obj)
	return c.Resolver.Resource(kind), err
}

// Source enqueues the owners of owner's kind, or for nil those of the scopes without an owner object.
func (c *Cluster) Source(owner client.Object) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		var kind schema.GroupVersionKind
		if owner != nil {
			var err error
			if kind, err = c.Resolver.KindOf(owner); err != nil {
				return err
			}
		}
		context.AfterFunc(ctx, c.Cache.SubscribeAll(func(key ownership.ScopeKey) {
			if key.OwnerKind == kind.GroupKind() {
				queue.Add(reconcile.Request{NamespacedName: key.NamespacedName})
			}
		}))
		return nil
	})
}
