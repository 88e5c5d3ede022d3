package main

import (
	"context"
	"crypto/rand"
	goruntime "runtime"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

func graphOf(c component.Deployer) *component.Graph {
	g := component.NewGraph()
	g.Add("only", c)
	return g
}

var sixObjects = shape{name: "Six objects", build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
	return graphOf(resources.New(s, resources.Values{Name: "stack", Objects: stack(o.Namespace, o.Name, "a")})), nil
}}

var secretAndSidecar = shape{
	name: "A Secret and a sidecar",
	foreign: func(namespace, name string) []client.Object {
		return []client.Object{
			&corev1.Secret{ObjectMeta: fixture.Meta(namespace, name), StringData: map[string]string{"bucket": name, "password": rand.Text()}},
			fixture.Deployment(namespace, name),
		}
	},
	build: func(ctx context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
		var secret corev1.Secret
		err := s.Get(ctx, client.ObjectKey{Name: o.Name}, &secret)
		backup := corev1.Container{Name: "backup", Image: "backup:1", Args: []string{string(secret.Data["bucket"])}, SecurityContext: sidecar.Restricted()}
		return graphOf(sidecar.New(s, sidecar.Values{
			Target: sidecar.Workload{Kind: "Deployment", Name: o.Name}, Ensurer: sidecar.Additions{Containers: []corev1.Container{backup}},
		})), err
	},
}

type ownerFigures struct {
	grow, idle, restart        cost
	kilobytes                  float64
	watches, goroutines, dials int
}

// measureOwners leaves the owners where they are: deleting them would take as long as all the rest.
func measureOwners(ctx context.Context, srv *server, s shape, owners, idleSteps, rounds int, outage time.Duration) (r ownerFigures) {
	f := startFleet(ctx, srv, s)
	f.createForeign(ctx, owners)
	f.grow(ctx, 1) // To start the watches.
	f.shrink(ctx, 1)
	empty := heap()
	r.grow.measure(f.tap, 1, func() { f.grow(ctx, owners) })
	f.calm()
	for range rounds {
		r.idle.measure(f.tap, idleSteps/owners, func() { f.idlePass(owners) })
	}
	f.calm()
	r.kilobytes, r.goroutines = (heap()-empty)/float64(owners), goruntime.NumGoroutine()

	f.stop()
	f.start(ctx)
	defer f.stop()
	r.restart.measure(f.tap, 1, func() { f.awaitReady(ctx, owners) })
	r.watches = f.count(func(r deploytest.Request) bool { return r.Watch })
	f.calm()
	r.dials = f.network.outage(outage)
	return r
}

func scaleOwners(ctx context.Context, s settings) {
	// The same at every size, since a short sample may end before the collector has run.
	const idleSteps = 20_000
	table("Owners under `reconciler`", "Each has", "Owners", "ms per owner until ready", "Of that, own CPU", "µs per idle reconcile", "Its requests",
		"KB per owner", "Watches", "Goroutines", "Requests at a restart", "Its writes", "Its ms", "Dials in an outage of 10 s")
	for _, shape := range []shape{sixObjects, secretAndSidecar} {
		// The small fleet runs twice, which shows how far the machine's speed has drifted meanwhile.
		for _, owners := range []int{s.owners[0], s.owners[1], s.owners[0]} {
			srv, stop := startServer() // So that no size pays for what another has left.
			r, n := measureOwners(ctx, srv, shape, owners, idleSteps, s.rounds, 10*time.Second), float64(owners)
			stop()
			row(shape.name, strconv.Itoa(owners), figure(r.grow.milliseconds.median()/n), figure(r.grow.cpu.median()/n),
				r.idle.milliseconds.times(1000/n).String(), figure(r.idle.requests.median()), figure(r.kilobytes), strconv.Itoa(r.watches), strconv.Itoa(r.goroutines),
				figure(r.restart.requests.median()), figure(r.restart.writes.median()), figure(r.restart.milliseconds.median()), strconv.Itoa(r.dials))
		}
	}
}
