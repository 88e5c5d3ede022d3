package main

import (
	"context"
	goruntime "runtime"
	"slices"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

type targetFigures struct {
	// kilobytes and goroutines are for one target, with its owner.
	kilobytes, goroutines float64
	hubRequestsWhenIdle   int
	// rotation has a new token for each target, and then one change in each.
	idle, rotation Traffic
}

// measureTargets creates the fleet's owners.
func measureTargets(ctx context.Context, f *targetFleet) (r targetFigures) {
	n := len(f.targets)
	f.grow(ctx, 1) // The first one starts what all share.
	f.settle()
	kilobytes, goroutines := heap(), goruntime.NumGoroutine()
	inParallel(ctx, n-1, func(i int) error { return f.srv.admin.Create(ctx, f.owner(i+1)) })
	f.awaitReady(ctx, n)
	f.calm()
	r.kilobytes, r.goroutines = (heap()-kilobytes)/float64(n-1), float64(goruntime.NumGoroutine()-goroutines)/float64(n-1)

	before := f.traffic()
	f.idlePass(n)
	r.idle, r.hubRequestsWhenIdle = f.traffic().since(before), len(f.tap.Requests())

	before = f.traffic()
	f.rotateTokens(ctx)
	for i := range n {
		f.timeChange(ctx, i)
	}
	r.rotation = f.traffic().since(before)
	return r
}

// timeOthers changes each owner but the first, one at a time, and repeats that until isOver.
func timeOthers(ctx context.Context, f *targetFleet, isOver func() bool) (times samples) {
	for len(times) == 0 || !isOver() {
		for i := 1; i < len(f.targets); i++ {
			times = append(times, f.timeChange(ctx, i))
		}
	}
	return times
}

// outage is a fault of the first owner's target.
type outage struct {
	name  string
	fault Fault
	// isChanged says that the owner has work to do in the target meanwhile.
	isChanged bool
}

// measure returns the other owners' times until the first owner's status has shown the fault, and how long that took.
func (o outage) measure(ctx context.Context, f *targetFleet) (others samples, secondsUntilShown float64) {
	owner, start, shown := f.owner(0), time.Now(), make(chan time.Duration, 1)
	must(f.srv.admin.Get(ctx, client.ObjectKeyFromObject(owner), owner))
	f.targets[0].set(o.fault)
	if o.isChanged {
		owner = f.change(ctx, 0)
	}
	go func() {
		f.awaitReason(ctx, owner, "TargetUnreachable")
		shown <- time.Since(start)
	}()
	others = timeOthers(ctx, f, func() bool { return len(shown) > 0 })
	f.targets[0].set(NoFault)
	f.timeChange(ctx, 0)
	f.calm()
	return others, (<-shown).Seconds()
}

func scaleTargets(ctx context.Context, hub *server, s settings) {
	const targets = 50
	var servers []*server
	for range 2 {
		srv, stop := startServer()
		defer stop()
		servers = append(servers, srv)
	}
	f := startTargetFleet(ctx, hub, servers, targets)
	defer f.stop()

	r := measureTargets(ctx, f)
	each := func(total int) string { return figure(float64(total) / targets) }
	table("50 targets with 20 ms of latency: for each", "KB", "Goroutines", "Connections", "Watches", "Requests in an idle reconcile")
	row(figure(r.kilobytes), figure(r.goroutines), each(r.idle.OpenConnections), each(r.idle.OpenWatches), each(r.idle.Requests+r.hubRequestsWhenIdle))
	table("A new token and then one change: for each target", "Requests", "Lists", "New watches", "New connections")
	row(each(r.rotation.Requests), each(r.rotation.Lists), each(r.rotation.Watches), each(r.rotation.Connections))
	compareOutages(ctx, f, s.longRounds())
}

func compareOutages(ctx context.Context, f *targetFleet, rounds int) {
	outages := []outage{{"Hangs, and its owner is changed", Hanging, true}, {"Is silent, and its owner is idle", Silent, false}}
	var healthy samples
	others, shown := make([]samples, len(outages)), make([]samples, len(outages))
	for range rounds {
		start := time.Now()
		healthy = append(healthy, timeOthers(ctx, f, func() bool { return time.Since(start) > 15*time.Second })...)
		for i, o := range outages {
			times, seconds := o.measure(ctx, f)
			others[i], shown[i] = append(others[i], times...), append(shown[i], seconds)
		}
	}

	table("From a change of another owner to its status, in ms", "One target", "Changes", "Median", "99th percentile", "Longest", "Seconds until its own status shows it")
	report := func(name string, times samples, shown string) {
		row(name, strconv.Itoa(len(times)), figure(times.median()), figure(times.percentile(99)), figure(slices.Max(times)), shown)
	}
	report("Answers", healthy, "")
	for i, o := range outages {
		report(o.name, others[i], shown[i].String())
	}
}
