package main

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// situation is what a contender meets in a pass over its owners.
type situation string

// The situations, in the order of a round.
const (
	firstDeploy situation = "First deploy"
	statusOnly  situation = "Nothing changed but the status"
	idle        situation = "Nothing changed"
	restarted   situation = "Nothing changed, first pass after a restart"
	oneField    situation = "One field changed"
	pruning     situation = "Pruning a tenth"
	teardown    situation = "Teardown"
)

// passCost is a cost with the round trips in a row.
type passCost struct {
	cost
	inARow samples
}

// runner is a contender with its costs.
type runner struct {
	contender
	costs map[situation]*passCost
}

func pass(ctx context.Context, deploy deployFunc, namespace string, scopes int, firstSetting string) {
	inParallel(ctx, scopes, func(i int) error { return deploy(ctx, stackOf(namespace, i, firstSetting)) })
}

func stackOf(namespace string, i int, firstSetting string) []client.Object {
	if i == 0 {
		return stack(namespace, nameOf(i), firstSetting)
	}
	return stack(namespace, nameOf(i), "a")
}

// round takes a new process through the situations that the runner has costs for. No other contender runs meanwhile.
func (r *runner) round(ctx context.Context, at site, owners int) {
	p := newProcess(r.contender, at).run(ctx)
	defer at.remove(ctx)
	defer p.stop()
	p.warmUp(ctx)
	desired := make([][]client.Object, owners)
	// tellAll also brings the cache up to date with the process's last pass.
	tellAll := func() {
		inParallel(ctx, owners, func(i int) error { p.tell(ctx, at.owner(i), desired[i]); return nil })
	}
	for i := range desired {
		desired[i] = stackOf(at.namespace, i, "a")
	}
	same := func() { pass(ctx, p.deploy, at.namespace, owners, "a") }

	tellAll()
	if !r.measure(firstDeploy, p, 1, same) {
		same()
	}
	at.awaitRollouts(ctx, owners)
	tellAll()
	if !r.measure(statusOnly, p, 1, same) && r.costs[idle] != nil {
		p.tap.Reset()
		same()
	}
	// A pass without requests is too short to time alone.
	calls := 1
	if len(p.tap.Requests()) == 0 {
		calls = 50
	}
	tellAll()
	r.measure(idle, p, calls, same)

	second := newProcess(r.contender, at)
	if r.measure(restarted, second, 1, func() { pass(ctx, second.run(ctx).deploy, at.namespace, owners, "a") }) {
		second.stop()
	}
	if r.costs[oneField] != nil {
		desired[0] = stackOf(at.namespace, 0, "b")
		tellAll()
		r.measure(oneField, p, 1, func() { pass(ctx, p.deploy, at.namespace, owners, "b") })
	}
	if r.costs[pruning] != nil {
		shrunk, dropped := dropATenth(desired)
		tellAll()
		gone := at.expectGone(ctx, dropped)
		r.measure(pruning, p, 1, func() {
			inParallel(ctx, shrunk, func(i int) error { return p.deploy(ctx, desired[i]) })
			gone()
			inParallel(ctx, shrunk, func(i int) error { return p.waitDeployed(ctx, desired[i]) })
		})
	}
	if r.keepsInventory {
		gone := at.expectGone(ctx, slices.Concat(desired...))
		clear(desired)
		tellAll()
		removeAll := func() {
			inParallel(ctx, owners, func(i int) error { return p.teardown(ctx, at.owner(i)) })
			gone()
			inParallel(ctx, owners, func(i int) error { return p.waitGone(ctx, at.owner(i)) })
		}
		if !r.measure(teardown, p, 1, removeAll) {
			removeAll() // A finalizer would keep the namespace.
		}
	}
}

// dropATenth leaves three in twenty owners only their ServiceAccount and their Deployment. They are the first owners.
func dropATenth(desired [][]client.Object) (shrunk int, dropped []client.Object) {
	shrunk = max(len(desired)*3/20, 1)
	for i, objects := range desired[:shrunk] {
		desired[i], dropped = []client.Object{objects[0], objects[5]}, append(dropped, objects[1:5]...)
	}
	return shrunk, dropped
}

// measure does the work only if the situation is asked for.
func (r *runner) measure(s situation, p *process, calls int, work func()) (isDone bool) {
	c := r.costs[s]
	if c == nil {
		return false
	}
	p.timeline.take()
	c.measure(p.tap, calls, work)
	c.inARow = append(c.inARow, float64(inARow(p.timeline.take()))/float64(calls))
	return true
}

// warmUp has the process discover the kinds and start its watches.
func (p *process) warmUp(ctx context.Context) {
	objects := stack(p.namespace, "warm-up", "a")
	owner := ownerOf(objects)
	p.tell(ctx, owner, objects)
	must(p.deploy(ctx, objects))
	gone := p.expectGone(ctx, objects)
	if p.keepsInventory {
		p.tell(ctx, owner, nil)
		must(p.teardown(ctx, owner))
	} else {
		for _, obj := range objects {
			must(p.srv.admin.Delete(ctx, obj))
		}
	}
	gone()
	must(p.waitGone(ctx, owner))
}
