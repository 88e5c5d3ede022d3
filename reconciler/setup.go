package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

const (
	firstRetry = 50 * time.Millisecond
	maxRetry   = 2 * time.Minute

	firstSlowRetry = 10 * time.Second
	maxSlowRetry   = 10 * time.Minute
)

// Setup adds a controller to the manager. Cluster is where the graphs are deployed.
func Setup[T client.Object](mgr manager.Manager, cluster *kube.Cluster, opts Options[T]) error {
	if opts.Build == nil || opts.Conditions == nil && opts.SetCondition == nil || reflect.ValueOf(&opts.For).Elem().IsZero() {
		return errors.New("reconciler: Options.For, Build and Conditions must be set")
	}
	if (opts.GetCondition == nil) != (opts.SetCondition == nil) || opts.Conditions != nil && opts.SetCondition != nil {
		return errors.New("reconciler: set either Options.Conditions, or both GetCondition and SetCondition")
	}
	opts.ConditionType, opts.PausedAnnotation = cmp.Or(opts.ConditionType, ConditionReady), cmp.Or(opts.PausedAnnotation, PausedAnnotation)
	if problems := slices.Concat(validation.IsQualifiedName(opts.ConditionType), validation.IsQualifiedName(opts.PausedAnnotation)); len(problems) > 0 {
		return fmt.Errorf("reconciler: Options.ConditionType or PausedAnnotation: %s", problems[0])
	}
	if err := opts.Restarts.check(); err != nil {
		return err
	}
	kind, err := mgr.GetClient().GroupVersionKindFor(opts.For)
	if err != nil {
		return fmt.Errorf("reconciler: Options.For: %w", err)
	}
	opts.Name = cmp.Or(opts.Name, strings.ToLower(kind.Kind))
	opts.Finalizer = cmp.Or(opts.Finalizer, "deploykit.io/"+cluster.Name())
	if opts.Controller.RateLimiter == nil {
		opts.Controller.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, maxRetry)
	}
	if err := registerMetrics(); err != nil {
		return fmt.Errorf("reconciler: %w", err)
	}

	isLocking := shardOf(cluster).Name != "" && !opts.ObserveOnly
	if isLocking {
		opts.Controller.EnableWarmup = new(false) // A source that starts before the election would confirm nothing.
	}
	r := &reconciler[T]{
		Options: opts, client: mgr.GetClient(), server: mgr.GetAPIReader(), cluster: cluster, events: mgr.GetEventRecorder(cluster.Name()),
		stateSuffix: strings.ToLower(kind.Kind) + "-state", owners: newOwners(opts.Name),
	}
	b := builder.ControllerManagedBy(mgr).Named(opts.Name).For(opts.For).WithOptions(opts.Controller).
		WatchesRawSource(cluster.Source(opts.For)).WatchesRawSource(source.Func(r.findVanished))
	if limit := opts.Restarts.MaxConcurrent; limit > 0 && !opts.ObserveOnly {
		r.turns = &turns{
			writer: r.client, server: r.server, limit: limit, timeout: cmp.Or(opts.Restarts.TurnTimeout, defaultTurnTimeout), isServed: r.isServed,
			key: client.ObjectKey{Namespace: opts.Restarts.Namespace, Name: names.Label("deploykit-turns-"+cluster.Name()+"-"+opts.Name, validation.DNS1123LabelMaxLength)},
		}
		b.WatchesRawSource(source.Func(r.turns.start))
	}
	if isLocking {
		r.locks = newLocks(cluster, opts.Name, r.server)
		b.WatchesRawSource(r.findLocked(kind))
	}
	if opts.Customize != nil {
		opts.Customize(b)
	}
	return b.Complete(r)
}

// Permissions lists the RBAC rules that the controller needs for owners like sample: for the owner, its
// events and its state, and for the graph that Build makes of it. It writes nothing, and a cluster on a
// fake client will do. Leader election is not included.
func Permissions[T client.Object](ctx context.Context, cluster *kube.Cluster, opts Options[T], sample T) (component.Permissions, error) {
	resource, err := connectionOf(cluster).Resource(sample)
	if err != nil {
		return nil, err
	}
	ctx = runstate.WithDryRun(ctx)
	graph, err := build(ctx, &opts, cluster.ScopeFor(sample, opts.Scope...), sample)
	if err != nil {
		return nil, err
	}
	needs, err := graph.Permissions(ctx)
	namespace := sample.GetNamespace()
	if opts.Restarts.MaxConcurrent > 0 {
		needs = append(needs, component.Allow(opts.Restarts.Namespace, "", "configmaps", "get", "create", "update"))
	}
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
