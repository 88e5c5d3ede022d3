package reconciler

import (
	"context"

	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// Permissions lists the RBAC rules that the controller needs for owners like sample: for the owner, its
// events and its state, and for the graph that Build makes of it. It writes nothing, and a cluster on a
// fake client will do. Leader election is not included.
func Permissions[T client.Object](ctx context.Context, cluster *kube.Cluster, opts Options[T], sample T) (component.Permissions, error) {
	resource, err := connectionOf(cluster).Resource(sample)
	if err != nil {
		return nil, err
	}
	ctx = runstate.ForPermissions(ctx)
	graph, err := build(ctx, &opts, cluster.ScopeFor(sample, opts.Scope...), sample)
	if err != nil {
		return nil, err
	}
	needs, err := graph.Permissions(ctx)
	namespace := sample.GetNamespace()
	needs = append(needs, opts.Restarts.permissions(needs)...)
	if shard := shardOf(cluster); shard.Name != "" {
		needs = append(needs, component.Allow(shard.LeaseNamespace, coordinationv1.GroupName, "leases", "get"),
			component.Allow("", resource.Group, resource.Resource, "list"))
	}
	if !opts.WithoutMigration {
		needs = append(needs, component.Allow(namespace, "", "secrets", "get", "list", "watch", "create", "patch"))
	}
	return append(needs,
		component.Allow(namespace, resource.Group, resource.Resource, "get", "list", "watch", "patch"),
		component.Allow(namespace, resource.Group, resource.Resource+"/status", "patch"),
		component.Allow(namespace, "events.k8s.io", "events", "create", "patch"),
		component.Allow(namespace, "", "configmaps", "get", "list", "watch", "create", "patch", "delete"),
	), err
}
