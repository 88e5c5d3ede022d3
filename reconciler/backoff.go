package reconciler

import (
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/deploykit/deploykit/reconciler/internal/owners"
)

// keepsBackOff drops the event for a status that only words the same failure anew. An error that differs each time, as
// by a request's ID, would otherwise start the next step at once.
func (c *ownerController[T]) keepsBackOff() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		before, _ := e.ObjectOld.(T)
		after, isOwner := e.ObjectNew.(T)
		if _, hasFailed := c.failed.Load(client.ObjectKeyFromObject(e.ObjectNew)); !hasFailed || !isOwner {
			return true
		}
		return c.status.ready(before).Message == c.status.ready(after).Message || !equality.Semantic.DeepEqual(c.withoutMessages(before), c.withoutMessages(after))
	}}
}

func (c *ownerController[T]) withoutMessages(owner T) T {
	owner = owners.Copy(owner)
	ready := c.status.ready(owner)
	ready.Message = "-"
	c.status.conditions.Set(owner, ready)
	if c.Nodes != nil {
		*c.Nodes(owner) = nil
	}
	owner.SetResourceVersion("")
	owner.SetManagedFields(nil)
	return owner
}
