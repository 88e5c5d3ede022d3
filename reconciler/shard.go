package reconciler

import (
	"fmt"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

const (
	// ShardLabel puts an owner into the shard with that name. Change the label to move the owner.
	ShardLabel = stored.ShardLabel
	// UnlabeledShard is the name of the shard that serves the owners without [ShardLabel].
	UnlabeledShard = sharding.Unlabeled
)

// Sharded returns the options for the manager of one shard: it caches only that shard's owners of the given kinds,
// and runs under the shard's own leader lease. Pass the same cluster options to [kube.FromManager].
// If they name no shard, Sharded changes nothing.
func Sharded(opts manager.Options, cluster kube.Options, owners ...client.Object) (manager.Options, error) {
	if cluster.Shard.Name == "" {
		return opts, nil
	}
	inShard, err := labels.NewRequirement(ShardLabel, selection.Equals, []string{cluster.Shard.Name})
	if cluster.Shard.Name == UnlabeledShard {
		inShard, err = labels.NewRequirement(ShardLabel, selection.DoesNotExist, nil)
	}
	if err != nil {
		return opts, fmt.Errorf("reconciler: Shard.Name: %w", err)
	}
	if err := check.Required("Shard.LeaseNamespace", cluster.Shard.LeaseNamespace); err != nil {
		return opts, fmt.Errorf("reconciler: %w", err)
	}
	opts.LeaderElection, opts.LeaderElectionNamespace = true, cluster.Shard.LeaseNamespace
	opts.LeaderElectionID = sharding.LeaseName(cluster.Name, cluster.Shard.Name)
	byObject := map[client.Object]cache.ByObject{}
	maps.Copy(byObject, opts.Cache.ByObject)
	for _, owner := range owners {
		for configured := range byObject {
			if reflect.TypeOf(configured) == reflect.TypeOf(owner) && configured.GetObjectKind().GroupVersionKind() == owner.GetObjectKind().GroupVersionKind() {
				owner = configured
			}
		}
		config := byObject[owner]
		config.Label = labels.NewSelector().Add(*inShard)
		for _, given := range []labels.Selector{opts.Cache.DefaultLabelSelector, byObject[owner].Label} {
			if given != nil {
				config.Label = given.Add(*inShard)
			}
		}
		byObject[owner] = config
	}
	opts.Cache.ByObject = byObject
	return opts, nil
}
