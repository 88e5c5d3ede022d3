package backupentrytest

import (
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
)

// Behavior says how operations end. With the zero value they succeed at once.
type Behavior struct {
	// Hold keeps an operation Processing. The deletion of a core BackupEntry stays
	// Pending instead, as in its grace period, until force-deletion is set.
	Hold bool
	// Error fails an operation, with this description in lastError.
	Error string
	// Codes are the codes in lastError. They fail an operation even without Error.
	Codes []v1beta1.ErrorCode
}

func (b Behavior) fails() bool {
	return b.Error != "" || len(b.Codes) > 0
}

type script struct {
	Behavior
	revision int
}

// Script sets how operations end on the objects of that name, of any kind and in
// any namespace. A held operation goes on under the new script.
//
// A failed one is tried again only on a new request: a "reconcile" annotation, or
// a new timestamp or generation while its cause remains. A failed deletion is
// also tried again on a new script.
func (c *Controller) Script(name string, b Behavior) {
	b.Codes = slices.Clone(b.Codes)
	c.mu.Lock()
	c.scripts[name] = script{b, c.scripts[name].revision + 1}
	c.mu.Unlock()

	for k, store := range c.stores {
		for _, obj := range store.List() {
			if key := keyOf(k, obj); key.Name == name {
				c.queue.Add(key)
			}
		}
	}
}

// Operations returns the operations that have succeeded on objects of that name,
// oldest first: "Reconcile" (the first one too), "Migrate", "Restore" and
// "Delete". Delete means that the backups are gone, so deleting a migrated
// extension entry does not add it.
func (c *Controller) Operations(name string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.operations[name])
}

func (c *Controller) script(name string) script {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scripts[name]
}
