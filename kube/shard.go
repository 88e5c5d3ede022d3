package kube

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Shard is one process's share of an operator's owners. The cluster then watches only the objects of the scopes that
// this shard has worked on last, and shared objects. Only one shard may work on a scope at a time, which package
// reconciler sees to.
type Shard struct {
	// Name is a DNS label other than "shared". It is empty for an operator that is not sharded.
	Name string
	// LeaseNamespace holds the leader leases of all shards. Package reconciler needs it.
	LeaseNamespace string
}

func (s Shard) check() error {
	switch s.Name {
	case "":
		return nil
	case ownership.SharedShard:
		return component.Invalid("Options.Shard.Name", "%q is reserved for shared objects", s.Name)
	default:
		return check.Problems("Options.Shard.Name", s.Name, validation.IsDNS1123Label(s.Name))
	}
}

// Shard returns [Options.Shard].
func (c *Cluster) Shard() Shard { return c.options.Shard }

// selector selects the objects that this process watches.
func (c *Cluster) selector() labels.Selector {
	if c.options.Shard.Name == "" {
		return c.operatorSelector()
	}
	inShard, _ := labels.NewRequirement(ownership.ShardLabel, selection.In, []string{c.options.Shard.Name, ownership.SharedShard}) // The name has been checked.
	return c.operatorSelector().Add(*inShard)
}

func (c *Cluster) operatorSelector() labels.Selector {
	return labels.SelectorFromValidatedSet(labels.Set{ownership.OperatorLabel: c.options.Name})
}

// allConfigMaps returns the operator's ConfigMaps, in all shards.
func (c *Cluster) allConfigMaps(ctx context.Context) ([]*object.Live, error) {
	kind := object.ConfigMap.WithVersion("v1")
	if c.options.Shard.Name == "" {
		return c.cache.All(ctx, kind)
	}
	return c.cache.List(ctx, kind, "", c.operatorSelector())
}

// arrival is how far a scope has come with taking its objects over from another shard.
type arrival struct {
	mu sync.Mutex
	// found says that reads see the objects, and done that the objects have this shard's label too.
	found, done bool
}

// checkUsable comes before each use of the record. It returns what is wrong with the scope, and brings the
// scope's objects into this shard's watches, to which they would look absent.
func (s *Scope) checkUsable(ctx context.Context) error {
	if s.invalid != nil || s.id.Shard == "" || s.options.withoutRecord {
		return s.invalid
	}
	a, isDryRun := &s.arrival, runstate.IsDryRun(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.done || a.found && isDryRun {
		return nil
	}
	err := retryOnConflict(func() error { return s.arrive(ctx) })
	a.found, a.done = err == nil, err == nil && !isDryRun
	return err
}

// arrive relabels the record last, so a record with this shard's label says that all is done. It takes the old label
// off first, in case the owner moves back after a crash.
func (s *Scope) arrive(ctx context.Context) error {
	ref := s.recordConfig().Ref()
	configMap, err := s.reader.Get(ctx, ref, apiclient.Confirmed)
	if err != nil || configMap == nil || configMap.Label(ownership.ShardLabel) == s.id.Shard || !(ownership.Identity{Scope: s.id}).Owns(configMap) {
		return ref.Wrap(err)
	}
	if configMap, err = s.setShard(ctx, ref, configMap, ""); err != nil {
		return err
	}
	// The verbs report a damaged record.
	if r, err := record.Decode(configMap); err == nil {
		for _, e := range r.Components {
			id := ownership.Identity{Scope: s.id, Component: e.Name}
			if err := apiclient.InParallel(ctx, e.Objects, func(it record.Item) error { return s.relabel(ctx, id, it) }); err != nil {
				return err
			}
		}
	}
	_, err = s.setShard(ctx, ref, configMap, s.id.Shard)
	return err
}

func (s *Scope) relabel(ctx context.Context, id ownership.Identity, it record.Item) error {
	if it.Removal == record.Withdraw {
		return nil
	}
	ref, live, err := prune.Read(ctx, &s.reader, s.cluster.resolver, it, apiclient.Confirmed)
	if err != nil || live == nil || !id.Owns(live) {
		return ref.Wrap(err)
	}
	_, err = s.setShard(ctx, ref, live, id.ShardOf(id.CoOwns(live)))
	return err
}

// setShard removes the label for "". A dry run needs no write: the cache asks the server for an object that it has
// found outside its watch.
func (s *Scope) setShard(ctx context.Context, ref object.Ref, live *object.Live, shard string) (*object.Live, error) {
	if runstate.IsDryRun(ctx) {
		return live, nil
	}
	live, err := apiclient.Edit(ctx, s.cluster.writer, ref, live, func(u *unstructured.Unstructured) {
		if unstructured.RemoveNestedField(u.Object, "metadata", "labels", ownership.ShardLabel); shard != "" {
			object.SetLabel(u, ownership.ShardLabel, shard)
		}
	})
	return live, ref.Wrap(err)
}
