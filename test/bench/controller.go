package main

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// watching is what a controller caches of its owners' objects, to be woken by their changes.
type watching int

const (
	watchNothing watching = iota
	watchMetadata
	watchObjects
)

// controllerOf is the least controller around a library: no finalizer, no readiness, no status, and no interval.
func controllerOf(start func(context.Context, manager.Manager) verbs, watched watching) func(context.Context, manager.Manager) {
	return func(ctx context.Context, mgr manager.Manager) {
		deploy := start(ctx, mgr).deploy
		b := builder.ControllerManagedBy(mgr).For(&fixture.Owner{}, builder.WithPredicates(predicate.GenerationChangedPredicate{}))
		options := []builder.WatchesOption{builder.WithPredicates(predicate.Funcs{CreateFunc: func(event.CreateEvent) bool { return false }})}
		if watched == watchMetadata {
			options = append(options, builder.OnlyMetadata)
		}
		if watched != watchNothing {
			for _, kind := range stack("", "", "") {
				b.Watches(kind, &handler.EnqueueRequestForObject{}, options...) // An object has its owner's name.
			}
		}
		must(b.Complete(reconcile.Func(func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
			return reconcile.Result{}, deploy(ctx, stack(r.Namespace, r.Name, "a"))
		})))
	}
}

// grow gives the process's controller that many owners, and returns when it has nothing more to do.
func (p *process) grow(ctx context.Context, owners int) {
	declare := p.declare
	if declare == nil {
		declare = declareOwner
	}
	inParallel(ctx, owners, func(i int) error {
		declare(ctx, p.srv, p.owner(i), stack(p.namespace, nameOf(i), "a"))
		return nil
	})
	p.awaitRollouts(ctx, owners)
	settle(ctx, time.Second)
}

// settle returns when no reconcile has run for that long. No peer has a signal for having finished.
func settle(ctx context.Context, quiet time.Duration) {
	ended, since := -1, time.Now()
	until(ctx, func() bool {
		if now, running := countReconciles(); now != ended || running > 0 {
			ended, since = now, time.Now()
		}
		return time.Since(since) >= quiet
	})
}

// countReconciles is for all controllers that this program has had.
func countReconciles() (ended, running int) {
	for _, family := range need(metrics.Registry.Gather()) {
		for _, series := range family.GetMetric() {
			switch family.GetName() {
			case "controller_runtime_reconcile_total":
				ended += int(series.GetCounter().GetValue())
			case "controller_runtime_active_workers":
				running += int(series.GetGauge().GetValue())
			}
		}
	}
	return ended, running
}
