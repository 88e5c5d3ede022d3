package consumers

import (
	"maps"
	"sync"
	"time"

	"github.com/deploykit/deploykit/internal/engine/ownership"
)

const (
	// objectsPerRotation is how much of a listing each waiting rotation is worth. A larger namespace waits for more of them.
	objectsPerRotation = 16
	// These say how long after one listing the next is sent, however few rotations wait. It is worth waiting longer while
	// further ones are expected.
	waitPerObject          = 10 * time.Millisecond
	waitPerObjectForOthers = 250 * time.Millisecond
	maxWait                = 5 * time.Minute
	// maxListingAge is how long a rotation has to come back for its listing.
	maxListingAge = time.Minute
	// maxSilence is how long a rotation, or a whole namespace, is remembered after it has last asked.
	maxSilence = 2 * maxWait
)

// queue lets the rotations of a namespace share listings, whose cost would otherwise grow with the square of their number.
//
// A rotation gets only a listing that was sent after it has asked, for the same version of its Secret. That is the evidence
// that a list of its own would have given at that moment, and to end a phase later than that harms no consumer.
type queue struct {
	mu      sync.Mutex
	tickets map[rotation]ticket
	// expected has the rotations that wait for a known consumer, and when each has last looked.
	expected map[rotation]time.Time
	// uncovered counts the tickets that were taken since the last listing was sent.
	uncovered int
	last      sending
	underWay  int
	// size is that of the newest listing. The listing itself is kept only for as long as a ticket may need it.
	size   int
	newest *listing
	served sending
	// expiry calls forget when nobody has asked for long.
	expiry *time.Timer
	forget func()
}

// rotation is one Secret of one scope.
type rotation struct {
	scope  ownership.ScopeKey
	secret string
}

type ticket struct {
	secretVersion string
	// after is the number of the last listing that was sent too early.
	after int
	at    time.Time
}

// sending says when a listing was sent, and by whom. The numbers start at 1.
type sending struct {
	number int
	at     time.Time
	// byClock is by the cluster's clock, which a test may have stopped or may move ahead.
	byClock time.Time
	by      ownership.ScopeKey
}

func (s sending) age(byClock time.Time) time.Duration {
	return max(time.Since(s.at), byClock.Sub(s.byClock))
}

// answer has a listing, or how long to wait for one. With neither, the caller sends one, and passes it to [queue.deliver].
type answer struct {
	listing *listing
	wait    time.Duration
	sending sending
}

func newQueue(forget func()) *queue {
	return &queue{tickets: map[rotation]ticket{}, expected: map[rotation]time.Time{}, forget: forget}
}

// expect notes that a rotation will ask sooner or later.
func (q *queue) expect(r rotation) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.keepAlive()
	if _, hasAsked := q.tickets[r]; !hasAsked {
		q.expected[r] = time.Now()
	}
}

func (q *queue) keepAlive() {
	if q.expiry == nil {
		q.expiry = time.AfterFunc(maxSilence, q.forget)
	}
	q.expiry.Reset(maxSilence)
}

func (q *queue) ask(r rotation, secretVersion string, now time.Time) answer {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.keepAlive()
	delete(q.expected, r)
	t, hasTicket := q.tickets[r]
	switch isValid := hasTicket && t.secretVersion == secretVersion; {
	case isValid && t.after < q.served.number && q.newest != nil && q.served.age(now) < maxListingAge:
		l := q.newest
		q.removeTicket(r)
		return answer{listing: l}
	case isValid && t.after < q.last.number && q.underWay > 0:
		return answer{wait: pollInterval} // In case that listing fails.
	case !hasTicket || t.after < q.last.number:
		q.uncovered++
	}
	q.tickets[r] = ticket{secretVersion, q.last.number, time.Now()}
	perObject, isAlone := waitPerObject, q.uncovered == 1 && q.last.by == r.scope
	if len(q.expected) > 0 {
		perObject = waitPerObjectForOthers
	}
	wait := min(time.Duration(q.size)*perObject, maxWait) - q.last.age(now)
	if wait > 0 && q.uncovered*objectsPerRotation < q.size && !isAlone {
		return answer{wait: wait}
	}
	q.removeTicket(r)
	q.last, q.uncovered = sending{q.last.number + 1, time.Now(), now, r.scope}, 0
	q.underWay++
	return answer{sending: q.last}
}

func (q *queue) removeTicket(r rotation) {
	if delete(q.tickets, r); len(q.tickets) == 0 {
		q.newest = nil
	}
}

// deliver returns the scopes that have been waiting for a listing. That is nil if it has failed.
func (q *queue) deliver(s sending, l *listing) (waiting []ownership.ScopeKey) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.underWay--; l == nil || s.number < q.served.number {
		return nil
	}
	maps.DeleteFunc(q.tickets, func(_ rotation, t ticket) bool { return time.Since(t.at) > maxSilence })
	maps.DeleteFunc(q.expected, func(_ rotation, at time.Time) bool { return time.Since(at) > maxSilence })
	for r, t := range q.tickets {
		if t.after >= q.served.number && t.after < s.number {
			waiting = append(waiting, r.scope)
		}
	}
	if q.served, q.size, q.newest = s, l.size, nil; len(q.tickets) > 0 {
		q.newest = l
		time.AfterFunc(maxListingAge, func() { q.release(s) })
	}
	return waiting
}

// release frees a listing for which some rotation has not come back.
func (q *queue) release(s sending) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.served.number == s.number {
		q.newest = nil
	}
}
