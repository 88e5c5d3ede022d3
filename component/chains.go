package component

import (
	"context"
	"slices"
	"sync"
)

// performAll runs a task on the goroutine of one that it must wait for anyway. To start a goroutine and grow its stack
// takes as long as an idle node's own work.
func (r *run) performAll(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	var own *task
	for _, head := range r.chain() {
		if own == nil {
			own = head
		} else {
			wg.Go(func() { r.performChain(ctx, head, &wg) })
		}
	}
	r.performChain(ctx, own, &wg)
}

// chain links the tasks, and returns the first of each chain.
func (r *run) chain() (heads []*task) {
	for i := range r.tasks {
		if t := &r.tasks[i]; !r.appendToChain(t) {
			heads = append(heads, t)
		}
	}
	return heads
}

// appendToChain looks only at the first edge that can block. Behind any other, the task would be late to say that it
// is blocked, and those with an initial dependency on it wait for that.
func (r *run) appendToChain(t *task) bool {
	i := slices.IndexFunc(t.after, func(e edge) bool { return !e.passed })
	if i < 0 || t.after[i].weak || r.tasks[t.after[i].node.index].next != nil {
		return false
	}
	r.tasks[t.after[i].node.index].next = t
	return true
}

func (r *run) performChain(ctx context.Context, t *task, wg *sync.WaitGroup) {
	defer func() {
		if t != nil { // A node has ended the goroutine, as a test's FailNow does. Others wait for the rest.
			wg.Go(func() { r.performChain(ctx, t.next, wg) })
		}
	}()
	for ; t != nil; t = t.next {
		r.perform(ctx, t)
	}
}
