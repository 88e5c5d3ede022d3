package main

import (
	"context"
	goruntime "runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	"github.com/deploykit/deploykit/internal/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

func scaleGraph(ctx context.Context, srv *server, s settings) {
	table("Building and stepping a graph of trivial nodes, each after the two before it", "Nodes", "Time in ms", "µs per node")
	for _, size := range []int{100, 1000, 10_000, 100_000} {
		var c cost
		for range s.rounds {
			c.measure(deploytest.NewTap(srv.config), 1, func() {
				g := component.NewGraph()
				var last, lastButOne *component.Node
				for i := range size {
					last, lastButOne = g.Add(strconv.Itoa(i), component.Funcs{}, last, lastButOne), last
				}
				need(g.Step(ctx))
			})
		}
		row(strconv.Itoa(size), c.milliseconds.String(), figure(1000*c.milliseconds.median()/float64(size)))
	}
}

// fleet is an operator on reconciler, whose owners each have the stack.
type fleet struct {
	srv       *server
	tap       *deploytest.Tap
	namespace string
	wake      chan event.GenericEvent
	steps     atomic.Int64
	ready     sync.Map
	readyNow  atomic.Int64
}

func startFleet(ctx context.Context, srv *server) *fleet {
	f := &fleet{srv: srv, tap: deploytest.NewTap(srv.config), namespace: srv.namespace(ctx), wake: make(chan event.GenericEvent)}
	mgr := need(manager.New(f.tap.Config(), manager.Options{
		Scheme: srv.admin.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{f.namespace: {}}},
	}))
	must(reconciler.Setup(mgr, need(kube.FromManager(mgr, kube.Options{Name: f.namespace})), reconciler.Options[*fixture.Owner]{
		For:        &fixture.Owner{},
		Conditions: func(o *fixture.Owner) *[]metav1.Condition { return &o.Status.Conditions },
		Build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("stack", resources.New(s, resources.Values{Name: "stack", Objects: stack(o.Namespace, o.Name, "a")}))
			return g, nil
		},
		UpdateStatus: func(_ context.Context, o *fixture.Owner, result reconciler.Result) error {
			if result.Done {
				if _, known := f.ready.Swap(o.UID, true); !known {
					f.readyNow.Add(1)
				}
			}
			f.steps.Add(1)
			return nil
		},
		Controller: controller.Options{MaxConcurrentReconciles: workers, SkipNameValidation: new(true)},
		Customize: func(b *builder.Builder) {
			b.WatchesRawSource(source.Channel(f.wake, &handler.EnqueueRequestForObject{}))
		},
	}))
	go func() { must(mgr.Start(ctx)) }()
	return f
}

func (f *fleet) owner(i int) *fixture.Owner {
	return &fixture.Owner{ObjectMeta: fixture.Meta(f.namespace, "app-"+strconv.Itoa(i))}
}

func (f *fleet) grow(ctx context.Context, owners int) {
	inParallel(ctx, owners, func(i int) error { return f.srv.admin.Create(ctx, f.owner(i)) })
	until(ctx, func() bool { return f.readyNow.Load() == int64(owners) })
}

// calm returns once a second and a half has passed without a step, and forgets what only the benchmark holds.
func (f *fleet) calm() {
	for seen := int64(-1); seen != f.steps.Load(); time.Sleep(1500 * time.Millisecond) {
		seen = f.steps.Load()
	}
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

func scaleOwners(ctx context.Context, srv *server, s settings) {
	// The same at every size, since a short sample may end before the collector has run.
	const idleSteps = 20_000
	type figures struct {
		grow, idle  cost
		held, after samples
	}
	results := make([]figures, len(s.owners))
	for range s.rounds {
		for i, owners := range s.owners {
			lifetime, stop := context.WithCancel(ctx)
			f, r := startFleet(lifetime, srv), &results[i]
			f.grow(ctx, 1) // To start the watches.
			f.shrink(ctx, 1)
			empty := heap()
			r.grow.measure(f.tap, 1, func() { f.grow(ctx, owners) })
			f.calm()
			r.idle.measure(f.tap, idleSteps/owners, func() { f.idlePass(owners) })
			f.calm()
			r.held = append(r.held, (heap()-empty)/float64(owners))
			f.shrink(ctx, owners)
			r.after = append(r.after, (heap()-empty)/float64(owners))
			stop()
		}
	}
	table("Owners under `reconciler`", "Owners", "Until all are ready, in ms", "Idle pass in ms", "Its requests", "KB per owner", "KB per owner after their deletion")
	for i, r := range results {
		row(strconv.Itoa(s.owners[i]), r.grow.milliseconds.String(), r.idle.milliseconds.String(), figure(r.idle.requests.median()), r.held.String(), r.after.String())
	}
}

func ignoreForeign(ctx context.Context, srv *server, s settings) {
	const foreign, size = 5000, 10_000
	namespace := srv.namespace(ctx)
	measure := func() (held samples) {
		for range s.rounds + 1 {
			lifetime, stop := context.WithCancel(ctx)
			deploy := startOurs(lifetime, srv, deploytest.NewTap(srv.config))
			pass(lifetime, deploy, namespace, s.scopes, "a")
			must(deploy(lifetime, []client.Object{&corev1.Secret{ObjectMeta: fixture.Meta(namespace, "ours")}}))
			held = append(held, heap())
			goruntime.KeepAlive(deploy)
			stop()
		}
		return held[1:] // The first round writes.
	}
	without := measure()
	inParallel(ctx, foreign, func(i int) error {
		metadata, data := fixture.Meta(namespace, "foreign-"+strconv.Itoa(i)), map[string]string{"data": strings.Repeat("x", size)}
		if i%2 == 0 {
			return srv.admin.Create(ctx, &corev1.Secret{ObjectMeta: metadata, StringData: data})
		}
		return srv.admin.Create(ctx, &corev1.ConfigMap{ObjectMeta: metadata, Data: data})
	})
	with := measure()
	table("5,000 foreign Secrets and ConfigMaps of 10 KB in our namespace", "", "The process's heap in KB", "Ratio")
	row("Without", without.String(), "1")
	row("With", with.String(), figure(with.median()/without.median()))
}
