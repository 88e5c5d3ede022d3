package cache

import (
	"sync/atomic"
	"time"
)

// Backlog is the readers whose work was due at one moment, as all owners' is when a controller starts. Their first reads
// may share a list that is sent later, which is as if they had all taken their turn right then.
type Backlog struct {
	since   time.Time
	readers int
	resumed atomic.Int64
}

// NewBacklog returns a backlog of that many readers, as of now.
func NewBacklog(readers int) *Backlog { return &Backlog{since: time.Now(), readers: readers} }

// expectedReads estimates from the reads so far how many more are to come. It counts at most one for each reader, since
// the first few readers need not be typical.
func (b *Backlog) expectedReads(soFar int) int {
	resumed := max(int(b.resumed.Load()), 1)
	return max(b.readers-resumed, 0) * min(soFar, resumed) / resumed
}

// Resume counts a reader as part of a backlog, until done is called. Nothing that has happened since the backlog was made
// may be the reason for its reads.
func (c *Cache[K]) Resume(reader K, b *Backlog) (done func()) {
	b.resumed.Add(1)
	c.backlogs.Store(reader, b)
	return func() { c.backlogs.CompareAndDelete(reader, b) }
}

func (c *Cache[K]) backlogOf(reader K) *Backlog {
	stored, _ := c.backlogs.Load(reader)
	b, _ := stored.(*Backlog)
	return b
}
