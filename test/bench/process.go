package main

import (
	"context"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// process is a contender from one start to its end. Each has a manager, whose cache watches only what is read from it.
type process struct {
	contender
	site
	verbs
	tap      *deploytest.Tap
	timeline timeline
	manager  manager.Manager
	stop     func()
}

func newProcess(c contender, at site) *process {
	p, timed := &process{contender: c, site: at}, rest.CopyConfig(at.config)
	timed.Wrap(p.timeline.wrap)
	p.tap = deploytest.NewTap(timed)
	return p
}

// run starts the process without a controller, for the benchmark to call its verbs.
func (p *process) run(ctx context.Context) *process {
	lifetime := p.startManager(ctx, nil) // A cache of one namespace would make each read dearer.
	p.verbs = p.start(lifetime, p.manager).withWaits()
	return p
}

// runController starts the process as an operator of its namespace.
func (p *process) runController(ctx context.Context) *process {
	lifetime := p.startManager(ctx, map[string]cache.Config{p.namespace: {}})
	p.control(lifetime, p.manager)
	return p
}

func (p *process) startManager(ctx context.Context, namespaces map[string]cache.Config) (lifetime context.Context) {
	p.manager = need(manager.New(p.tap.Config(), manager.Options{
		Scheme: p.srv.admin.Scheme(), Metrics: metricsserver.Options{BindAddress: "0"},
		Cache:      cache.Options{DefaultNamespaces: namespaces, DefaultTransform: cache.TransformStripManagedFields()},
		Controller: config.Controller{SkipNameValidation: new(true), MaxConcurrentReconciles: workers},
	}))
	lifetime, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { must(p.manager.Start(lifetime)) })
	p.stop = func() {
		cancel()
		running.Wait()
	}
	<-p.manager.Elected()
	return lifetime
}

// tell declares an owner's objects, and returns when the process's cache is up to date, as it is when a controller is woken.
func (p *process) tell(ctx context.Context, owner client.ObjectKey, objects []client.Object) {
	if p.declare == nil {
		return
	}
	for _, stored := range p.declare(ctx, p.srv, owner, objects) {
		until(ctx, func() bool {
			cached := stored.DeepCopyObject().(client.Object)
			err := p.manager.GetCache().Get(ctx, client.ObjectKeyFromObject(stored), cached)
			must(client.IgnoreNotFound(err))
			return err == nil && cached.GetResourceVersion() == stored.GetResourceVersion()
		})
	}
}

// declareOwner makes sure of an owner. It stays for a teardown, as a finalizer would have it.
func declareOwner(ctx context.Context, srv *server, key client.ObjectKey, _ []client.Object) []client.Object {
	owner := &fixture.Owner{ObjectMeta: fixture.Meta(key.Namespace, key.Name)}
	err := srv.admin.Get(ctx, key, owner)
	if apierrors.IsNotFound(err) {
		err = srv.admin.Create(ctx, owner)
	}
	must(err)
	return []client.Object{owner}
}
