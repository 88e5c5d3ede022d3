package sharding

import (
	"context"
	"fmt"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// leases tells whether other shards have a leader. Like leader election itself, it goes by this process's clock
// alone: a lease is over when it has not changed for its duration.
type leases struct {
	server              client.Reader
	operator, namespace string

	mu   sync.Mutex
	seen map[string]sighting
}

// sighting is one version of a shard's lease.
type sighting struct {
	resourceVersion string
	first, last     time.Time
	isOver          bool
}

func (l *leases) get(ctx context.Context, shard string) (*coordinationv1.Lease, error) {
	lease := &coordinationv1.Lease{}
	return lease, l.server.Get(ctx, client.ObjectKey{Namespace: l.namespace, Name: LeaseName(l.operator, shard)}, lease)
}

// isOver answers "no" from memory for a moment, since many owners may ask. It always asks the server before a "yes".
func (l *leases) isOver(ctx context.Context, shard string) (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	seen, asked := l.seen[shard], time.Now()
	if !seen.isOver && asked.Sub(seen.last) < LeaseRefresh/2 {
		return false, nil
	}
	lease, err := l.get(ctx, shard)
	if client.IgnoreNotFound(err) != nil {
		return false, fmt.Errorf("read the lease of shard %s: %w", shard, err)
	}
	if seen.last = time.Now(); lease.ResourceVersion != seen.resourceVersion {
		seen.resourceVersion, seen.first = lease.ResourceVersion, seen.last
	}
	duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
	seen.isOver = ptr.Deref(lease.Spec.HolderIdentity, "") == "" || asked.Sub(seen.first) > duration
	l.seen[shard] = seen
	return seen.isOver, nil
}
