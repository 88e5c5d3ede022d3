package delay

import (
	"sync/atomic"
	"time"
)

// Earliest is the shortest of the delays that were asked for. It is safe for concurrent use.
type Earliest struct{ nanoseconds atomic.Int64 }

// Ask adds a delay. One that is not above zero does not count.
func (e *Earliest) Ask(d time.Duration) {
	for d > 0 {
		current := e.Get()
		if e.nanoseconds.CompareAndSwap(int64(current), int64(Earlier(current, d))) {
			return
		}
	}
}

// Get returns zero if nobody has asked.
func (e *Earliest) Get() time.Duration { return time.Duration(e.nanoseconds.Load()) }
