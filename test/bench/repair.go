package main

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// repairCost has a sample for each edit. The round trips are those sent before the repair is seen.
type repairCost struct{ milliseconds, requests, inARow samples }

// measureRepairs edits the ConfigMap of each owner once. A contender that watches runs as a controller.
// For any other, the owner's pass starts as soon as the edit is answered, as if its interval had just ended.
func measureRepairs(ctx context.Context, c contender, at site, owners int) (r repairCost) {
	c.prepare(ctx, at.srv)
	p := newProcess(c, at)
	deploy := func(i int) error { return p.deploy(ctx, stack(at.namespace, nameOf(i), "a")) }
	if c.watchesEdits {
		p.runController(ctx).grow(ctx, owners)
	} else {
		p.run(ctx)
		inParallel(ctx, owners, func(i int) error {
			p.tell(ctx, at.owner(i), stack(at.namespace, nameOf(i), "a"))
			return deploy(i)
		})
		at.awaitRollouts(ctx, owners)
	}
	defer p.stop()

	for i := range owners {
		p.tap.Reset()
		p.timeline.take()
		seen := at.expectRepair(ctx, nameOf(i))
		start, edited := time.Now(), &corev1.ConfigMap{ObjectMeta: fixture.Meta(at.namespace, nameOf(i))}
		must(at.srv.admin.Patch(ctx, edited, client.RawPatch(types.MergePatchType, []byte(`{"data":{"setting":"edited"}}`))))
		// A pass on a cache may come too early to see the edit.
		for !c.watchesEdits && edited.Data["setting"] != "a" {
			must(deploy(i))
			must(at.srv.admin.Get(ctx, at.owner(i), edited))
		}
		end := <-seen
		settle(ctx, 150*time.Millisecond)
		r.milliseconds, r.requests = append(r.milliseconds, milliseconds(end.Sub(start))), append(r.requests, float64(len(p.tap.Requests())))
		r.inARow = append(r.inARow, float64(inARow(sentBefore(end, p.timeline.take()))))
	}
	return r
}

// expectRepair says when a ConfigMap is next written with its proper setting.
func (s site) expectRepair(ctx context.Context, name string) <-chan time.Time {
	all := &corev1.ConfigMapList{ListMeta: metav1.ListMeta{ResourceVersion: s.list(ctx, &corev1.ConfigMap{}).ResourceVersion}}
	events, seen := s.watch(ctx, all), make(chan time.Time, 1)
	go func() {
		awaitEvent(ctx, events, func(_ watch.EventType, obj client.Object) bool {
			return obj.GetName() == name && obj.(*corev1.ConfigMap).Data["setting"] == "a"
		})
		seen <- time.Now()
	}()
	return seen
}

func compareRepairs(ctx context.Context, srv *server, s settings) {
	for _, latency := range []time.Duration{0, farAway} {
		title := "From an edit to its repair" + describeLatency(latency)
		if !s.rows.MatchString(title) {
			continue
		}
		config := srv.withLatency(ctx, latency)
		table(title, "", "Starts", "Requests", "Round trips in a row", "Time in ms")
		for _, c := range choose(s.contenders, contenders()) {
			r, starts := measureRepairs(ctx, c, newSite(ctx, srv, config), 3*s.rounds), "on its interval, which is left out"
			if c.watchesEdits {
				starts = "at once"
			}
			row(c.name, starts, figure(r.requests.median()), figure(r.inARow.median()), r.milliseconds.String())
			s.chart.add(title, "ms, without any interval", c, r.milliseconds.median())
		}
	}
}
