package reconciler

import (
	"fmt"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
)

const (
	// ShardLabel puts an owner into the shard with that name. Change the label to move the owner.
	ShardLabel = "deploykit.io/shard"
	// UnlabeledShard is the name of the shard that serves the owners without [ShardLabel].
	UnlabeledShard = "unlabeled"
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
	opts.LeaderElectionID = leaseName(cluster.Name, cluster.Shard.Name)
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

// leaseName is stored in clusters, and so must never change.
func leaseName(operator, shard string) string {
	return names.Unique(operator+"-"+shard, names.Digest(operator, shard)[:8], validation.DNS1123LabelMaxLength)
}

// isInShard agrees with the selector of [Sharded].
func isInShard(owner metav1.Object, shard string) bool {
	name, isLabelled := owner.GetLabels()[ShardLabel]
	if shard == UnlabeledShard {
		return !isLabelled
	}
	return name == shard
}
