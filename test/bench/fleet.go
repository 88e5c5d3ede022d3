package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// shape is what each owner of a fleet deploys.
type shape struct {
	name string
	// foreign, if set, returns the objects of other people that an owner needs.
	foreign func(namespace, name string) []client.Object
	build   func(context.Context, *kube.Scope, *fixture.Owner) (*component.Graph, error)
	// hasDefaultWorkers leaves their number to reconciler.
	hasDefaultWorkers bool
	// restarts gets the fleet's namespace.
	restarts  reconciler.Restarts[*fixture.Owner]
	afterStep func(context.Context, *fixture.Owner, reconciler.Result)
}

// fleet is an operator on reconciler.
type fleet struct {
	shape
	srv       *server
	namespace string
	network   network
	meter     meter
	tap       *deploytest.Tap
	stop      func()
	wake      chan event.GenericEvent
	steps     atomic.Int64
	ready     sync.Map
	readyNow  atomic.Int64
}

func startFleet(ctx context.Context, srv *server, s shape) *fleet {
	f := &fleet{shape: s, srv: srv, namespace: srv.namespace(ctx), wake: make(chan event.GenericEvent)}
	f.start(ctx)
	return f
}

func (f *fleet) start(ctx context.Context) {
	config := rest.CopyConfig(f.srv.config)
	config.Dial = f.network.dial
	config.Wrap(f.meter.wrap)
	f.tap, f.restarts.Namespace = deploytest.NewTap(config), f.namespace
	mgr := need(manager.New(f.tap.Config(), manager.Options{
		Scheme: f.srv.admin.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{f.namespace: {}}},
	}))
	options := controller.Options{SkipNameValidation: new(true)}
	if !f.hasDefaultWorkers {
		options.MaxConcurrentReconciles = workers
	}
	must(reconciler.Setup(mgr, need(kube.FromManager(mgr, kube.Options{Name: f.namespace})), reconciler.Options[*fixture.Owner]{
		For:        &fixture.Owner{},
		Conditions: func(o *fixture.Owner) *[]metav1.Condition { return &o.Status.Conditions },
		Build:      f.build,
		Restarts:   f.restarts,
		UpdateStatus: func(ctx context.Context, o *fixture.Owner, result reconciler.Result) error {
			if f.afterStep != nil {
				f.afterStep(ctx, o, result)
			}
			if result.Done {
				if _, known := f.ready.Swap(o.UID, true); !known {
					f.readyNow.Add(1)
				}
			}
			f.steps.Add(1)
			return nil
		},
		Controller: options,
		Customize: func(b *builder.Builder) {
			b.WatchesRawSource(source.Channel(f.wake, &handler.EnqueueRequestForObject{}))
		},
	}))
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { must(mgr.Start(ctx)) })
	f.stop = func() {
		cancel()
		running.Wait()
	}
}

func nameOf(i int) string { return "app-" + strconv.Itoa(i) }

func (f *fleet) owner(i int) *fixture.Owner {
	return &fixture.Owner{ObjectMeta: fixture.Meta(f.namespace, nameOf(i))}
}

func (f *fleet) createForeign(ctx context.Context, owners int) {
	if f.foreign == nil {
		return
	}
	inParallel(ctx, owners, func(i int) (err error) {
		for _, obj := range f.foreign(f.namespace, nameOf(i)) {
			err = errors.Join(err, f.srv.admin.Create(ctx, obj))
		}
		return err
	})
}

func (f *fleet) grow(ctx context.Context, owners int) {
	inParallel(ctx, owners, func(i int) error { return f.srv.admin.Create(ctx, f.owner(i)) })
	f.awaitReady(ctx, owners)
}

func (f *fleet) awaitReady(ctx context.Context, owners int) {
	until(ctx, func() bool { return f.readyNow.Load() == int64(owners) })
}

// settle returns once a second and a half has passed without a step.
func (f *fleet) settle() {
	for seen := int64(-1); seen != f.steps.Load(); time.Sleep(1500 * time.Millisecond) {
		seen = f.steps.Load()
	}
}

// calm settles, and forgets what only the benchmark holds.
func (f *fleet) calm() {
	f.settle()
	f.ready.Clear()
	f.readyNow.Store(0)
	f.tap.Reset()
}

func (f *fleet) idlePass(owners int) {
	done := f.steps.Load() + int64(owners)
	for i := range owners {
		f.wake <- event.GenericEvent{Object: f.owner(i)}
	}
	for f.steps.Load() < done {
		time.Sleep(100 * time.Microsecond)
	}
}

func (f *fleet) shrink(ctx context.Context, owners int) {
	inParallel(ctx, owners, func(i int) error { return f.srv.admin.Delete(ctx, f.owner(i)) })
	until(ctx, func() bool {
		var left fixture.OwnerList
		must(f.srv.admin.List(ctx, &left, client.InNamespace(f.namespace), client.Limit(1)))
		return len(left.Items) == 0
	})
	f.calm()
}

func (f *fleet) count(matches func(deploytest.Request) bool) int {
	return len(slices.DeleteFunc(f.tap.Requests(), func(r deploytest.Request) bool { return !matches(r) }))
}
