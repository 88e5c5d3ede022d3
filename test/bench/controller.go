package main

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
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
