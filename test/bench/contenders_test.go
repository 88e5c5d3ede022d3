package main

import (
	"encoding/xml"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRequestCounts(t *testing.T) {
	const owners = 5
	all := []situation{firstDeploy, idle, statusOnly, restarted, oneField, pruning, teardown}
	runners := race(t.Context(), shared(), course{owners: owners, situations: all}, 1, []contender{deploykit, flux, careful})
	ours := runners[0].costs
	assert.Equal(t, samples{owners * (6 + 1)}, ours[firstDeploy].requests)
	assert.Equal(t, samples{0}, ours[idle].requests)
	assert.Less(t, ours[idle].allocations.median(), 110.0*owners)
	assert.Equal(t, samples{0}, ours[statusOnly].requests)
	assert.Equal(t, samples{0}, ours[restarted].writes)
	assert.Equal(t, samples{1}, ours[oneField].requests)
	assert.Equal(t, samples{4 + 1}, ours[pruning].writes)
	assert.LessOrEqual(t, ours[pruning].requests.median(), 4+1+8.0, "the writes, and the guards' lists")
	assert.Equal(t, samples{(owners-1)*(6+1) + 2 + 1}, ours[teardown].writes)
	assert.Equal(t, samples{0}, runners[1].costs[idle].writes, "Flux must not write an inventory that is unchanged")
	assert.Equal(t, samples{0}, runners[2].costs[restarted].writes, "the careful peer must really be careful")
}

// distant returns the server with proxies in front.
func distant(t *testing.T) *server {
	srv := shared()
	address, stop := serveProxies(srv.config)
	t.Cleanup(stop)
	srv.proxies = dialProxies(address)
	return srv
}

func TestRoundTripsInARow(t *testing.T) {
	// On a busy machine, requests that are sent together may fail to overlap. Hence the long latency, and the best of two.
	alone := course{1, 100 * time.Millisecond, []situation{firstDeploy, oneField, teardown}}
	ours := race(t.Context(), distant(t), alone, 2, []contender{deploykit})[0].costs
	assert.LessOrEqual(t, slices.Min(ours[firstDeploy].inARow), 1+3.0, "the record, and three stages")
	assert.Equal(t, samples{1, 1}, ours[oneField].inARow)
	assert.LessOrEqual(t, slices.Min(ours[teardown].inARow), 6.0)
	assert.LessOrEqual(t, slices.Max(ours[teardown].requests), 15.0)
}

func TestAnEditIsRepairedInOneRoundTrip(t *testing.T) {
	srv := shared()
	r := measureRepairs(t.Context(), deploykit, newSite(t.Context(), srv, srv.config), 3)
	assert.LessOrEqual(t, slices.Max(r.requests), 2.0, "the write, and an event")
	assert.Equal(t, 1.0, slices.Min(r.inARow))
}

func TestARestartWatchesEachKindOnceAndWritesNothing(t *testing.T) {
	const owners = 20
	srv := shared()
	at := newSite(t.Context(), srv, srv.config)
	populate(t.Context(), deploykit, at, owners)
	f := measureFootprint(t.Context(), deploykit, at, owners)
	assert.Equal(t, 6+1, f.Watches)
	assert.Less(t, f.Requests, owners)
	assert.Zero(t, f.Writes)
}

func TestACrashLeaksNothingAndRepeatsNoJob(t *testing.T) {
	for _, then := range []sequel{ownerDeleted, ttlExpires, jobsDeleted} {
		d := crashAtEachWrite(t.Context(), shared(), deploykit, then)
		if then == jobsDeleted { // A Job that is deleted before its end was seen has an unknown outcome, which is an error.
			d.stuck = 0
		}
		assert.Greater(t, d.crashes, 10, "each version writes five objects, and the record")
		assert.Equal(t, damage{crashes: d.crashes}, d, then)
	}
}

func TestDamageIsSeen(t *testing.T) {
	srv, lastObject := shared(), len(release("", 1))
	crash := func(then sequel) damage {
		return crashOnce(t.Context(), flux, newSite(t.Context(), srv, srv.config), 1, lastObject, then)
	}
	assert.Equal(t, damage{crashes: 1, leaked: lastObject}, crash(ownerDeleted), "Flux has no inventory yet")
	assert.Equal(t, damage{crashes: 1, repeated: 1}, crash(ttlExpires))
}

func TestInARowCountsOverlappingRequestsOnce(t *testing.T) {
	at := func(start, end int64) span { return span{time.Unix(start, 0), time.Unix(end, 0)} }
	assert.Zero(t, inARow(nil))
	assert.Equal(t, 1, inARow([]span{at(0, 3), at(1, 4), at(2, 5)}))
	assert.Equal(t, 3, inARow([]span{at(5, 6), at(0, 9), at(1, 2), at(3, 4)}))
}

func TestTheChartIsWellFormed(t *testing.T) {
	var chart barChart
	chart.add("A & B", "ms", deploykit, 0)
	chart.add("A & B", "ms", flux, 2)
	chart.add("A & B", "ms", bareApply, 1)
	var drawn struct {
		Bars []struct {
			Width float64 `xml:"width,attr"`
		} `xml:"g>rect"`
	}
	require.NoError(t, xml.Unmarshal(chart.svg(), &drawn))
	require.Len(t, drawn.Bars, 2, "a contender without an inventory is not drawn")
	assert.Zero(t, drawn.Bars[0].Width)
	assert.EqualValues(t, longestBar, drawn.Bars[1].Width)
}
