package main

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestRequestCounts(t *testing.T) {
	const owners = 5
	all := []situation{firstDeploy, idle, statusOnly, restarted, oneField, pruning, teardown}
	runners := race(t.Context(), shared(), course{owners: owners, situations: all}, 1, []contender{deploykit, flux, careful})
	ours := runners[0].costs
	assert.Equal(t, samples{owners * (6 + 1)}, ours[firstDeploy].requests)
	assert.Equal(t, samples{0}, ours[idle].requests)
	assert.Equal(t, samples{0}, ours[statusOnly].requests)
	assert.Equal(t, samples{0}, ours[restarted].writes)
	assert.Equal(t, samples{1}, ours[oneField].requests)
	assert.Equal(t, samples{4 + 1}, ours[pruning].writes)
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
	assert.LessOrEqual(t, slices.Min(ours[teardown].inARow), 10.0)
	assert.LessOrEqual(t, slices.Max(ours[teardown].requests), 22.0)
}

func TestInARowCountsOverlappingRequestsOnce(t *testing.T) {
	at := func(start, end int64) span { return span{time.Unix(start, 0), time.Unix(end, 0)} }
	assert.Zero(t, inARow(nil))
	assert.Equal(t, 1, inARow([]span{at(0, 3), at(1, 4), at(2, 5)}))
	assert.Equal(t, 3, inARow([]span{at(5, 6), at(0, 9), at(1, 2), at(3, 4)}))
}
