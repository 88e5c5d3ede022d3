package main

import (
	"context"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

var sharedObject = shape{build: func(_ context.Context, s *kube.Scope, _ *fixture.Owner) (*component.Graph, error) {
	return graphOf(resources.New(s, resources.Values{
		Name: "shared", Objects: []client.Object{fixture.ConfigMap("common", "key", "value")}, Policy: kube.Policy{Shared: true},
	})), nil
}}

// measureHolders also returns how many other owners are reconciled when one more joins.
func measureHolders(ctx context.Context, srv *server, holders int) (grow cost, woken int) {
	f := startFleet(ctx, srv, sharedObject)
	defer f.stop()
	grow.measure(f.tap, 1, func() { f.grow(ctx, holders) })
	f.calm()
	must(srv.admin.Create(ctx, f.owner(holders)))
	until(ctx, func() bool { return f.readyNow.Load() > 0 })
	f.settle()
	return grow, int(f.readyNow.Load()) - 1
}

func scaleHolders(ctx context.Context, srv *server, _ settings) {
	table("Owners that share one ConfigMap", "Owners", "Until all are ready, in ms", "Own CPU in ms", "Requests", "Woken by one more")
	for _, holders := range []int{250, 500, 1000} {
		grow, woken := measureHolders(ctx, srv, holders)
		row(strconv.Itoa(holders), figure(grow.milliseconds.median()), figure(grow.cpu.median()), figure(grow.requests.median()), strconv.Itoa(woken))
	}
}
