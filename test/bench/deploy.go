package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// course is what the contenders are taken through.
type course struct {
	owners     int
	latency    time.Duration
	situations []situation
}

func (c course) String() string {
	owners := fmt.Sprint(c.owners, " owners")
	if c.owners == 1 {
		owners = "one owner"
	}
	return owners + describeLatency(c.latency)
}

// isDrawn keeps the chart to a page.
func (c course) isDrawn(in situation) bool {
	return in == firstDeploy || c.owners > 1 && c.latency == 0 && (in == idle || in == pruning || in == teardown)
}

func describeLatency(latency time.Duration) string {
	if latency == 0 {
		return ""
	}
	return fmt.Sprintf(", %.0f ms away", milliseconds(latency))
}

// race interleaves the contenders, each round starting with another.
func race(ctx context.Context, srv *server, c course, rounds int, field []contender) (runners []*runner) {
	config := srv.withLatency(ctx, c.latency)
	for _, contender := range field {
		r := &runner{contender, map[situation]*passCost{}}
		for _, s := range c.situations {
			if r.keepsInventory || s != pruning && s != teardown {
				r.costs[s] = &passCost{}
			}
		}
		if len(r.costs) > 0 {
			r.prepare(ctx, srv)
			runners = append(runners, r)
		}
	}
	for round := range rounds {
		for i := range runners {
			runners[(round+i)%len(runners)].round(ctx, newSite(ctx, srv, config), c.owners)
		}
	}
	return runners
}

func (c contender) prepare(ctx context.Context, srv *server) {
	if c.install != nil {
		c.install(ctx, srv)
	}
}

func compareDeploys(ctx context.Context, srv *server, s settings) {
	compare(ctx, srv, s, course{s.scopes, 0, []situation{firstDeploy, idle, statusOnly, restarted, oneField, pruning, teardown}})
}

func compareWithLatency(ctx context.Context, srv *server, s settings) {
	s.rounds = s.longRounds()
	compare(ctx, srv, s, course{s.scopes, farAway, []situation{firstDeploy, pruning, teardown}})
}

func compareAlone(ctx context.Context, srv *server, s settings) {
	for _, latency := range []time.Duration{0, farAway} {
		compare(ctx, srv, s, course{1, latency, []situation{firstDeploy, oneField, teardown}})
	}
}

func compare(ctx context.Context, srv *server, s settings, c course) {
	title := func(in situation) string { return fmt.Sprintf("%s: %s", in, c) }
	c.situations = slices.DeleteFunc(c.situations, func(in situation) bool { return !s.rows.MatchString(title(in)) })
	runners := race(ctx, srv, c, s.rounds, choose(s.contenders, contenders()))
	for _, in := range c.situations {
		table(title(in), "", "Requests", "Writes", "Round trips in a row", "Time in ms", "Time ÷ the first's", "Own CPU in ms", "Allocations")
		var first float64
		for _, r := range runners {
			cost := r.costs[in]
			if cost == nil {
				continue
			}
			took := cost.milliseconds.median()
			first = cmp.Or(first, took)
			row(r.name, figure(cost.requests.median()), figure(cost.writes.median()), figure(cost.inARow.median()), cost.milliseconds.String(),
				figure(took/first), figure(cost.cpu.median()), figure(cost.allocations.median()))
			if c.isDrawn(in) {
				s.chart.add(title(in), "ms", r.contender, took)
			}
		}
	}
}
