package scope

import (
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// This file has the objects that Deploy leaves out, since the server does not serve their kinds.

func skip(a *Attempt, ref object.Ref) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.deployed.skipped = append(a.deployed.skipped, ref)
}

// keepSkipped spares skipped objects from pruning. They may exist all the same: in another version, or behind
// an API service that is down.
func keepSkipped(ctx context.Context, a *Attempt) error {
	if len(a.deployed.skipped) == 0 {
		return nil
	}
	e, err := a.Entry().Get(ctx)
	a.deployed.applied = append(a.deployed.applied, itemsOf(a.deployed.skipped, e.Objects)...)
	return err
}

// skippedBy returns the objects that Deploy leaves out. For those that a hook has applied, it goes by the latest Deploy.
func skippedBy(c *Component) (refs []object.Ref) {
	if latest := c.progress.deployed.Load(); latest != nil && c.definition.Deploy != nil {
		return latest.skipped
	}
	objects := c.objects.Known().Objects
	for i := range objects {
		if d := &objects[i]; d.IfServed {
			if ref, err := d.Resolve(&c.scope.reader.Locator); object.IsKindNotServed(err) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

// itemsOf returns the items for skipped objects. A namespace may be missing, since only the server knows a kind's scope.
func itemsOf(skipped []object.Ref, items []record.Item) []record.Item {
	return slices.DeleteFunc(slices.Clone(items), func(it record.Item) bool {
		recorded := it.Ref()
		return !slices.ContainsFunc(skipped, func(ref object.Ref) bool {
			return ref.GroupKind() == recorded.GroupKind() && ref.Name == recorded.Name
		})
	})
}

func describeSkipped(refs []object.Ref) (reason, message string) {
	if len(refs) == 0 {
		return "", ""
	}
	message = fmt.Sprintf("skipped %s, since the server does not serve that kind in %s", refs[0], refs[0].GroupVersion())
	if len(refs) > 1 {
		message += fmt.Sprintf(", and %d more", len(refs)-1)
	}
	return "Skipped", message
}
