package reconciler

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/detach"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
	"github.com/deploykit/deploykit/reconciler/internal/status"
)

const (
	firstRetry = 50 * time.Millisecond
	maxRetry   = 2 * time.Minute
)

// Setup adds a controller to the manager. Cluster is where the graphs are deployed. Setup refuses options that cannot
// work beside the manager's other controllers of the same kind; see [Options.Handles].
func Setup[T client.Object](mgr manager.Manager, cluster *kube.Cluster, opts Options[T]) error {
	if opts.Build == nil || opts.Conditions == nil && opts.SetCondition == nil || reflect.ValueOf(&opts.For).Elem().IsZero() {
		return errors.New("reconciler: Options.For, Build and Conditions must be set")
	}
	if (opts.GetCondition == nil) != (opts.SetCondition == nil) || opts.Conditions != nil && opts.SetCondition != nil {
		return errors.New("reconciler: set either Options.Conditions, or both GetCondition and SetCondition")
	}
	kind, err := mgr.GetClient().GroupVersionKindFor(opts.For)
	if err != nil {
		return fmt.Errorf("reconciler: Options.For: %w", err)
	}
	d := define(cluster, opts, kind.Kind)
	if problems := slices.Concat(validation.IsQualifiedName(d.ConditionType), validation.IsQualifiedName(d.PausedAnnotation)); len(problems) > 0 {
		return fmt.Errorf("reconciler: Options.ConditionType or PausedAnnotation: %s", problems[0])
	}
	r, err := newRunner(mgr, d, kind.GroupKind())
	if err != nil {
		return err
	}
	shard := shardOf(cluster)
	c := &ownerController[T]{
		runner: r, shard: shard.Name,
		status: reporter[T]{r, status.Conditions[T]{List: opts.Conditions, Getter: opts.GetCondition, Setter: opts.SetCondition}},
	}
	r.isNew = func(owner T) bool { return c.status.ready(owner).Status == "" }
	r.lastCondition = c.status.ready

	b := builder.ControllerManagedBy(mgr).Named(d.Name).For(opts.For, builder.WithPredicates(c.keepsBackOff())).
		WatchesRawSource((&Stepper[T]{r}).Source()).WatchesRawSource(source.Func(c.findVanished))
	if shard.Name != "" && !opts.ObserveOnly {
		// An owner that comes from another shard may have taken a turn there.
		c.locks = sharding.NewLocks(cluster.Name(), d.Name, shard, r.owners, r.turns.Invalidate)
		r.turns.UseLocks(c.locks)
		b.WatchesRawSource(c.locks.Source(kind))
		opts.Controller.EnableWarmup = new(false) // A source that starts before the election would confirm nothing.
	}
	if opts.Controller.RateLimiter == nil {
		opts.Controller.RateLimiter = workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, maxRetry)
	}
	detaching := &detach.Reconciler{
		Inner: c, IsWaiting: awaitsTarget(cluster, kind.GroupKind()),
		Backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, maxRetry),
	}
	if b.WithOptions(opts.Controller).WatchesRawSource(detaching); opts.Customize != nil {
		opts.Customize(b)
	}
	if err = b.Complete(detaching); err != nil {
		r.member.Leave()
	}
	return err
}
