// Package shard brings a scope's objects into the watches of the shard that now serves it, to which they would look absent.
package shard

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// Takeover is how far one scope has come with that. The zero value has not begun.
type Takeover struct {
	mu sync.Mutex
	// found says that reads see the objects, and done that the objects have this shard's label too.
	found, done bool
}

// Move is what a takeover works with.
type Move struct {
	Cluster *cluster.Cluster
	Reader  apiclient.Reader
	Scope   *ownership.Scope
	Record  object.Ref
	// ReadOnly needs no write: the cache asks the server for an object that it has found outside its watch.
	ReadOnly bool
}

// Ensure comes before each use of the record.
func (t *Takeover) Ensure(ctx context.Context, m Move) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done || t.found && m.ReadOnly {
		return nil
	}
	err := apiclient.RetryOnConflict(func() error { return m.relabelAll(ctx) })
	t.found, t.done = err == nil, err == nil && !m.ReadOnly
	return err
}

// relabelAll relabels the record last, so a record with this shard's label says that all is done. It takes the old
// label off first, in case the owner moves back after a crash.
func (m Move) relabelAll(ctx context.Context) error {
	configMap, err := m.Reader.Get(ctx, m.Record, apiclient.Confirmed)
	if err != nil || configMap == nil || configMap.Label(stored.OwnerShardLabel) == m.Scope.Shard || !(ownership.Identity{Scope: m.Scope}).Owns(configMap) {
		return m.Record.Wrap(err)
	}
	if configMap, err = m.setLabel(ctx, m.Record, configMap, ""); err != nil {
		return err
	}
	// The verbs report a damaged record.
	if r, err := record.Decode(configMap); err == nil {
		for _, e := range r.Components {
			id := ownership.Identity{Scope: m.Scope, Component: e.Name}
			if err := apiclient.InParallel(ctx, e.Objects, func(it record.Item) error { return m.relabel(ctx, id, it) }); err != nil {
				return err
			}
		}
	}
	_, err = m.setLabel(ctx, m.Record, configMap, m.Scope.Shard)
	return err
}

func (m Move) relabel(ctx context.Context, id ownership.Identity, it record.Item) error {
	if it.Removal == record.Withdraw {
		return nil
	}
	ref, live, err := prune.Read(ctx, m.Reader, m.Cluster.Resolver, it, apiclient.Confirmed)
	if err != nil || live == nil || !id.Owns(live) {
		return ref.Wrap(err)
	}
	_, err = m.setLabel(ctx, ref, live, id.ShardOf(id.CoOwns(live)))
	return err
}

// setLabel removes the label for "".
func (m Move) setLabel(ctx context.Context, ref object.Ref, live *object.Live, shard string) (*object.Live, error) {
	if m.ReadOnly {
		return live, nil
	}
	live, err := apiclient.Edit(ctx, m.Cluster.Writer, ref, live, func(u *unstructured.Unstructured) {
		if unstructured.RemoveNestedField(u.Object, "metadata", "labels", stored.OwnerShardLabel); shard != "" {
			object.SetLabel(u, stored.OwnerShardLabel, shard)
		}
	})
	return live, ref.Wrap(err)
}
