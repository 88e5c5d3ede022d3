package reconciler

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
	"github.com/deploykit/deploykit/kube"
)

// This file keeps two shards from working on one owner.
//
// A shard works only on an owner that has its name in the lock label. It removes that label once the owner has
// left it, which is between two steps. The next shard waits for that, or for the end of the first one's lease.

// lockLabelPrefix and the names of the operator and the controller make the lock label. An annotation of the same
// name has the owner's UID, since a copy of an owner is locked by nobody. Both are stored in clusters.
const lockLabelPrefix = "shard.deploykit.io/"

// leaseRefresh is how often an owner that waits for another shard looks at that shard's lease.
const leaseRefresh = 2 * time.Second

// locks is what one controller of a shard knows about the lock labels.
type locks struct {
	kube.Shard
	label  string
	leases *leases
	// confirmed has the types.UID of each client.ObjectKey that the server has shown as this shard's since the election.
	// The manager's cache may be older than that.
	confirmed sync.Map
}

func newLocks(cluster *kube.Cluster, controller string, server client.Reader) *locks {
	return &locks{
		Shard: shardOf(cluster), label: lockLabelPrefix + names.Label(cluster.Name()+"-"+controller, validation.DNS1123LabelMaxLength),
		leases: &leases{server: server, operator: cluster.Name(), namespace: shardOf(cluster).LeaseNamespace, seen: map[string]sighting{}},
	}
}

// holder returns the shard that has locked an owner, or "".
func (l *locks) holder(owner metav1.Object) string {
	if uid, found := owner.GetAnnotations()[l.label]; found && uid != string(owner.GetUID()) {
		return ""
	}
	return owner.GetLabels()[l.label]
}

// findLocked runs after the election. It enqueues the owners that have left while the shard had no leader.
func (r *reconciler[T]) findLocked(kind schema.GroupVersionKind) source.Func {
	return func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		if _, err := r.locks.leases.get(ctx, r.locks.Name); err != nil {
			return fmt.Errorf("reconciler: read the lease of shard %s, which a manager with the options of reconciler.Sharded holds: %w", r.locks.Name, err)
		}
		locked := &metav1.PartialObjectMetadataList{}
		locked.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := r.server.List(ctx, locked, client.MatchingLabels{r.locks.label: r.locks.Name}); err != nil {
			return fmt.Errorf("reconciler: a shard must list its owners in the whole cluster: %w", err)
		}
		for i := range locked.Items {
			if owner := &locked.Items[i]; isInShard(owner, r.locks.Name) {
				r.locks.confirmed.Store(client.ObjectKeyFromObject(owner), owner.UID)
			} else {
				queue.Add(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(owner)})
			}
		}
		return nil
	}
}

// lock reports whether this shard may work on an owner that is in it.
func (r *reconciler[T]) lock(ctx context.Context, owner T) (locked bool, err error) {
	l, key := r.locks, client.ObjectKeyFromObject(owner)
	switch holder := l.holder(owner); holder {
	case l.Name:
		if uid, _ := l.confirmed.Load(key); uid == owner.GetUID() {
			return true, nil
		}
		current := copyOf(r.For)
		if err := r.server.Get(ctx, key, current); err != nil || current.GetResourceVersion() != owner.GetResourceVersion() {
			return false, client.IgnoreNotFound(err)
		}
	default:
		if holder != "" {
			if isOver, err := l.leases.isOver(ctx, holder); !isOver {
				log.FromContext(ctx).V(1).Info("Waiting for another shard to hand the owner over", "shard", holder)
				return false, err
			}
		}
		if err := r.patch(ctx, owner, func() {
			owner.SetLabels(labels.Merge(owner.GetLabels(), labels.Set{l.label: l.Name}))
			owner.SetAnnotations(labels.Merge(owner.GetAnnotations(), labels.Set{l.label: string(owner.GetUID())}))
		}); err != nil {
			return false, err
		}
		if r.turns != nil {
			r.turns.invalidate() // The owner may have taken a turn in another shard.
		}
	}
	l.confirmed.Store(key, owner.GetUID())
	return true, nil
}

// handOver lets go of an owner that has left this shard. All that the owner has deployed stays, and so does its turn.
func (r *reconciler[T]) handOver(ctx context.Context, owner T) error {
	defer r.forget(owner)
	if r.turns != nil {
		r.turns.stopWaiting(client.ObjectKeyFromObject(owner))
	}
	if r.locks == nil {
		return nil
	}
	if r.locks.confirmed.Delete(client.ObjectKeyFromObject(owner)); owner.GetLabels()[r.locks.label] != r.locks.Name {
		return nil
	}
	return client.IgnoreNotFound(r.patch(ctx, owner, func() {
		rest := owner.GetLabels()
		delete(rest, r.locks.label)
		owner.SetLabels(rest)
	}))
}

func (r *reconciler[T]) isInOtherShard(owner T) bool {
	shard := shardOf(r.cluster).Name
	return shard != "" && !isInShard(owner, shard)
}
