package sharding

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/stored"
)

// IsServed is false for an owner that has moved to a shard which is not running. A shard that has taken the owner
// counts for as long as its lease exists, since it may only be between two leaders.
func (l *Locks) IsServed(ctx context.Context, owner metav1.Object) bool {
	if l == nil || Contains(l.shard, owner) {
		return true
	}
	shard, isLabelled := owner.GetLabels()[stored.ShardLabel]
	if !isLabelled {
		shard = Unlabeled
	}
	if l.lockedBy(owner) == shard {
		_, err := l.leases.get(ctx, shard)
		return !apierrors.IsNotFound(err)
	}
	isOver, _ := l.leases.isOver(ctx, shard) // A lease that cannot be read is not known to be over.
	return !isOver
}
