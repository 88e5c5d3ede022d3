package cache

import "github.com/deploykit/deploykit/internal/engine/object"

// Watched is an object whose changes a reader is told of.
type Watched struct {
	Ref object.Ref
	// From reads the object again without a further watch.
	From Source
	// IsStored is false for an object that is absent, or whose watch has failed.
	IsStored bool
}

// WatchedBy returns what a reader has read in a namespace, in this reconcile or an earlier one. An object comes once for
// each watch that covers it. WatchedBy sends no request.
func (c *Cache[K]) WatchedBy(key K, namespace string) (found []Watched) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for r := range c.readsOf(key) {
		if r.object.Namespace != namespace {
			continue
		}
		w := Watched{Ref: object.Ref{GroupVersionKind: r.from.kind, NamespacedName: r.object}, From: Named}
		if r.from.isByLabel() {
			w.From = Labelled
		}
		if i := c.informers[r.from.selection]; i != nil {
			live, _ := i.get(r.object)
			w.IsStored = live != nil
		}
		found = append(found, w)
	}
	return found
}
