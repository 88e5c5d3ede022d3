package main

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const (
	firstDeploy = "First deploy"
	statusOnly  = "Nothing changed but the status"
	idle        = "Nothing changed"
	restarted   = "Nothing changed, first pass after a restart"
	oneField    = "One field changed"
)

var situations = []string{firstDeploy, idle, statusOnly, restarted, oneField}

// runner is a contender's process.
type runner struct {
	contender
	tap    *deploytest.Tap
	deploy deployFunc
	costs  map[string]*cost
}

func pass(ctx context.Context, deploy deployFunc, namespace string, scopes int, firstSetting string) {
	inParallel(ctx, scopes, func(i int) error {
		setting := "a"
		if i == 0 {
			setting = firstSetting
		}
		return deploy(ctx, stack(namespace, nameOf(i), setting))
	})
}

// round takes the runner through every situation, in a new namespace.
func (r *runner) round(ctx context.Context, srv *server, scopes int) {
	namespace := srv.namespace(ctx)
	same := func() { pass(ctx, r.deploy, namespace, scopes, "a") }
	r.costs[firstDeploy].measure(r.tap, 1, same)
	until(ctx, func() bool {
		var all appsv1.DeploymentList
		must(srv.admin.List(ctx, &all, client.InNamespace(namespace)))
		return !slices.ContainsFunc(all.Items, func(d appsv1.Deployment) bool { return d.Status.ReadyReplicas == 0 })
	})
	r.costs[statusOnly].measure(r.tap, 1, same)

	// A pass without requests is too short to time alone.
	calls := 1
	if len(r.tap.Requests()) == 0 {
		calls = 50
	}
	r.costs[idle].measure(r.tap, calls, same)

	second, stop := context.WithCancel(ctx)
	tap := deploytest.NewTap(srv.config)
	r.costs[restarted].measure(tap, 1, func() { pass(second, r.start(second, srv, tap), namespace, scopes, "a") })
	stop()
	r.costs[oneField].measure(r.tap, 1, func() { pass(ctx, r.deploy, namespace, scopes, "b") })

	// So that no round has more in the caches than another.
	must(srv.admin.Delete(ctx, &corev1.Namespace{ObjectMeta: fixture.Meta("", namespace)}))
	until(ctx, func() bool {
		return apierrors.IsNotFound(srv.admin.Get(ctx, client.ObjectKey{Name: namespace}, &corev1.Namespace{}))
	})
}

func (r *runner) reset() {
	r.costs = map[string]*cost{}
	for _, situation := range situations {
		r.costs[situation] = &cost{}
	}
}

// race interleaves the contenders, each round starting with another.
func race(ctx context.Context, srv *server, s settings, field []contender) []*runner {
	var runners []*runner
	for _, c := range field {
		r := &runner{contender: c, tap: deploytest.NewTap(srv.config)}
		r.deploy = c.start(ctx, srv, r.tap)
		r.reset()
		r.round(ctx, srv, 1) // To start the watches, and warm the connections.
		r.reset()
		runners = append(runners, r)
	}
	for round := range s.rounds {
		for i := range runners {
			runners[(round+i)%len(runners)].round(ctx, srv, s.scopes)
		}
	}
	return runners
}

func compareDeploys(ctx context.Context, srv *server, s settings) {
	runners := race(ctx, srv, s, contenders)
	for _, situation := range situations {
		table(situation, "", "Requests", "Writes", "Time in ms", "Time ÷ deploykit's", "Allocations")
		for _, r := range runners {
			c, ours := r.costs[situation], runners[0].costs[situation]
			row(r.name, figure(c.requests.median()), figure(c.writes.median()), c.milliseconds.String(),
				figure(c.milliseconds.median()/ours.milliseconds.median()), figure(c.allocations.median()))
		}
	}
}
