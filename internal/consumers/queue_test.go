package consumers

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// stopped is the time of a cluster whose clock stands still.
var stopped time.Time

func rotationOf(owner int) rotation {
	return rotation{ownership.ScopeKey{NamespacedName: types.NamespacedName{Name: strconv.Itoa(owner)}}, "ca"}
}

// send requires that it is an owner's turn to list.
func send(t *testing.T, q *queue, owner int) sending {
	t.Helper()
	next := q.ask(rotationOf(owner), "1", stopped)
	require.Positive(t, next.sending.number)
	return next.sending
}

func requireWait(t *testing.T, q *queue, owner int, version string) time.Duration {
	t.Helper()
	next := q.ask(rotationOf(owner), version, stopped)
	require.Equal(t, answer{wait: next.wait}, next)
	require.Positive(t, next.wait)
	return next.wait
}

// listedQueue is that of a namespace which owner 0 has just listed.
func listedQueue(t *testing.T, size int) *queue {
	q := newQueue(func() {})
	q.deliver(send(t, q, 0), &listing{size: size})
	return q
}

func TestNobodyWaitsInASmallNamespaceOrAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		send(t, listedQueue(t, objectsPerRotation), 1)
		send(t, listedQueue(t, 100_000), 0)
	})
}

func TestEachRotationPaysForAFixedNumberOfObjects(t *testing.T) {
	for _, owners := range []int{100, 1000, 10_000} {
		synctest.Test(t, func(t *testing.T) {
			size := 4 * owners
			q, listed, served := listedQueue(t, size), 0, 0
			for owner := 1; owner <= owners; owner++ {
				if next := q.ask(rotationOf(owner), "1", stopped); next.wait == 0 {
					l := &listing{size: size}
					listed, served = listed+size, served+1
					for _, scope := range q.deliver(next.sending, l) {
						require.Same(t, l, q.ask(rotation{scope, "ca"}, "1", stopped).listing)
						served++
					}
				}
			}
			assert.Equal(t, owners, served)
			assert.Equal(t, owners*objectsPerRotation, listed)
			assert.Nil(t, q.newest, "no ticket needs it")
		})
	}
}

func TestAFewRotationsWaitInProportionToTheNamespace(t *testing.T) {
	for size, wait := range map[int]time.Duration{1000: 10 * time.Second, 1_000_000: maxWait} {
		synctest.Test(t, func(t *testing.T) {
			q := listedQueue(t, size)
			for range 100 { // Asking again does not count.
				require.Equal(t, wait, requireWait(t, q, 1, "1"))
			}
			time.Sleep(wait)
			send(t, q, 1)
		})
	}
}

func TestARotationWaitsLongerWhileOthersAreExpected(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 1000
		q := listedQueue(t, size)
		q.expect(rotationOf(1))
		q.expect(rotationOf(2))
		assert.Equal(t, size*waitPerObjectForOthers, requireWait(t, q, 1, "1"))
		time.Sleep(requireWait(t, q, 2, "1"))
		assert.Equal(t, []ownership.ScopeKey{rotationOf(1).scope}, q.deliver(send(t, q, 2), &listing{size: size}))
		assert.Equal(t, size*waitPerObject, requireWait(t, q, 3, "1"))
	})
}

func TestTheClustersClockEndsAWaitToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := listedQueue(t, 1000)
		assert.Positive(t, q.ask(rotationOf(1), "1", stopped.Add(requireWait(t, q, 1, "1"))).sending.number)
	})
}

func TestAListingIsEvidenceOnlyIfItWasSentAfterTheQuestion(t *testing.T) {
	const size = 1000
	for name, tc := range map[string]struct {
		// Owner 1 asks before or while owner 2 lists, and comes back later with a version of its Secret.
		asksLate, fails, asksTwice bool
		later                      time.Duration
		version                    string
		isServed                   bool
	}{
		"sent after the question":   {version: "1", isServed: true},
		"sent before the question":  {version: "1", asksLate: true},
		"the Secret has changed":    {version: "2"},
		"too old":                   {version: "1", later: maxListingAge},
		"used for an earlier phase": {version: "1", asksTwice: true},
		"failed":                    {version: "1", fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q, l := listedQueue(t, size), &listing{size: size}
				requireWait(t, q, 3, "1") // Its ticket keeps the listing.
				if !tc.asksLate {
					requireWait(t, q, 1, "1")
				}
				time.Sleep(size * waitPerObject)
				s := send(t, q, 2)
				requireWait(t, q, 1, "1")
				if tc.fails {
					l = nil
				}
				q.deliver(s, l)
				time.Sleep(tc.later)
				if tc.asksTwice {
					require.NotNil(t, q.ask(rotationOf(1), "1", stopped).listing)
				}
				next := q.ask(rotationOf(1), tc.version, stopped)
				if assert.Equal(t, tc.isServed, next.listing != nil); next.wait > 0 {
					time.Sleep(next.wait)
					assert.Positive(t, q.ask(rotationOf(1), tc.version, stopped).sending.number, "the wait has an end")
				}
			})
		})
	}
}

func TestAQueueFreesWhatNobodyComesBackFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		forgotten := make(chan struct{})
		q := newQueue(func() { close(forgotten) })
		q.deliver(send(t, q, 0), &listing{size: 2 * objectsPerRotation})
		requireWait(t, q, 1, "1")
		q.deliver(send(t, q, 2), &listing{})
		require.NotNil(t, q.newest)
		time.Sleep(maxListingAge)
		synctest.Wait()
		assert.Nil(t, q.newest)
		<-forgotten
	})
}
