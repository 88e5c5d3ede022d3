package main

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// measureRollouts returns how many lists one owner sends while its Deployments become ready one by one.
func measureRollouts(ctx context.Context, srv *server, deployments int) (lists int) {
	f := startFleet(ctx, srv, shape{build: func(_ context.Context, s *kube.Scope, _ *fixture.Owner) (*component.Graph, error) {
		g := component.NewGraph()
		for i := range deployments {
			g.Add(nameOf(i), resources.New(s, resources.Values{Name: nameOf(i), Objects: []client.Object{fixture.Deployment("", nameOf(i))}}))
		}
		return g, nil
	}})
	defer f.stop()
	for i := range deployments {
		srv.script(f.namespace, nameOf(i), deploytest.Behavior{Running: true})
	}
	owner := f.owner(0)
	must(srv.admin.Create(ctx, owner))
	until(ctx, func() bool { return f.steps.Load() > 0 })
	f.calm()
	for i := range deployments {
		steps := f.steps.Load()
		srv.script(f.namespace, nameOf(i), deploytest.Behavior{})
		until(ctx, func() bool { return f.steps.Load() > steps })
		time.Sleep(100 * time.Millisecond) // The pace of the rollouts.
	}
	f.awaitReady(ctx, 1)
	return f.count(func(r deploytest.Request) bool { return r.Method == http.MethodGet && !r.Watch })
}

func scaleRollouts(ctx context.Context, srv *server, _ settings) {
	table("Deployments of one owner become ready one by one", "Deployments", "Lists")
	for _, deployments := range []int{10, 20, 40} {
		row(strconv.Itoa(deployments), strconv.Itoa(measureRollouts(ctx, srv, deployments)))
	}
}
