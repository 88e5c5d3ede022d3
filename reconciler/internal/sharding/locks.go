// Package sharding keeps two shards from working on one owner.
//
// A shard works only on an owner that has its name in the lock label. It removes that label once the owner has
// left it, which is between two steps. The next shard waits for that, or for the end of the first one's lease.
package sharding

import (
	"context"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
)

const (
	// Unlabeled is the shard of the owners without [stored.ShardLabel].
	Unlabeled = "unlabeled"

	// LeaseRefresh is how often an owner that waits for another shard looks at that shard's lease.
	LeaseRefresh = 2 * time.Second
)

// LeaseName is stored in clusters, and so must never change.
func LeaseName(operator, shard string) string {
	return names.Unique(operator+"-"+shard, names.Digest(operator, shard)[:8], validation.DNS1123LabelMaxLength)
}

// Contains agrees with the selector of the shard's cache. The shard "" of an operator that is not sharded has all owners.
func Contains(shard string, owner metav1.Object) bool {
	name, isLabelled := owner.GetLabels()[stored.ShardLabel]
	if shard == Unlabeled {
		return !isLabelled
	}
	return shard == "" || name == shard
}

// Locks is what one controller of a shard knows about the lock labels. A nil *Locks takes no locks.
type Locks struct {
	shard, label string
	owners       *owners.Client
	leases       *leases
	// taken is called when an owner has come into this shard.
	taken func()
	// confirmed has the types.UID of each client.ObjectKey that the server has shown as this shard's since the election,
	// and since the owner has last left. The manager's cache may be older than either.
	confirmed sync.Map
}

// NewLocks returns the locks of a controller. It calls taken whenever an owner has come into the shard.
func NewLocks(operator, controller string, shard kube.Shard, c *owners.Client, taken func()) *Locks {
	return &Locks{
		shard: shard.Name, label: stored.ShardLockLabelPrefix + names.Label(operator+"-"+controller, validation.DNS1123LabelMaxLength), owners: c, taken: taken,
		leases: &leases{server: c.Server, operator: operator, namespace: shard.LeaseNamespace, seen: map[string]sighting{}},
	}
}

// lockedBy returns the shard that has locked an owner, or "".
func (l *Locks) lockedBy(owner metav1.Object) string {
	if uid, found := owner.GetAnnotations()[l.label]; found && uid != string(owner.GetUID()) {
		return ""
	}
	return owner.GetLabels()[l.label]
}

// Source runs after the election. It enqueues the owners that have left while the shard had no leader.
func (l *Locks) Source(kind schema.GroupVersionKind) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		if _, err := l.leases.get(ctx, l.shard); err != nil {
			return fmt.Errorf("reconciler: read the lease of shard %s, which a manager with the options of reconciler.Sharded holds: %w", l.shard, err)
		}
		locked := &metav1.PartialObjectMetadataList{}
		locked.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := l.owners.Server.List(ctx, locked, client.MatchingLabels{l.label: l.shard}); err != nil {
			return fmt.Errorf("reconciler: a shard must list its owners in the whole cluster: %w", err)
		}
		for i := range locked.Items {
			if owner := &locked.Items[i]; Contains(l.shard, owner) {
				l.confirmed.Store(client.ObjectKeyFromObject(owner), owner.UID)
			} else {
				queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(owner)})
			}
		}
		return nil
	}
}

// Lock reports whether this shard may work on an owner that is in it.
func (l *Locks) Lock(ctx context.Context, owner client.Object) (locked bool, err error) {
	if l == nil {
		return true, nil
	}
	key := client.ObjectKeyFromObject(owner)
	switch shard := l.lockedBy(owner); shard {
	case l.shard:
		if uid, _ := l.confirmed.Load(key); uid == owner.GetUID() {
			return true, nil
		}
		current := owners.Copy(l.owners.Empty)
		if err := l.owners.Server.Get(ctx, key, current); err != nil || current.GetResourceVersion() != owner.GetResourceVersion() {
			return false, client.IgnoreNotFound(err)
		}
	default:
		if shard != "" {
			if isOver, err := l.leases.isOver(ctx, shard); !isOver {
				log.FromContext(ctx).V(1).Info("Waiting for another shard to hand the owner over", "shard", shard)
				return false, err
			}
		}
		if err := l.owners.Patch(ctx, owner, func() {
			owner.SetLabels(labels.Merge(owner.GetLabels(), labels.Set{l.label: l.shard}))
			owner.SetAnnotations(labels.Merge(owner.GetAnnotations(), labels.Set{l.label: string(owner.GetUID())}))
		}); err != nil {
			return false, err
		}
		l.taken()
	}
	l.confirmed.Store(key, owner.GetUID())
	return true, nil
}

// Unlock removes this shard's lock from an owner that has left it.
func (l *Locks) Unlock(ctx context.Context, owner client.Object) error {
	if l.Forget(client.ObjectKeyFromObject(owner)); l == nil || owner.GetLabels()[l.label] != l.shard {
		return nil
	}
	return client.IgnoreNotFound(l.owners.Patch(ctx, owner, func() {
		rest := owner.GetLabels()
		delete(rest, l.label)
		owner.SetLabels(rest)
	}))
}

// Forget makes the next Lock of an owner ask the server.
func (l *Locks) Forget(owner client.ObjectKey) {
	if l != nil {
		l.confirmed.Delete(owner)
	}
}
