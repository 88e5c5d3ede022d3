package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/stored"
)

// ComponentStatus is how a recorded component stands.
type ComponentStatus struct {
	Name string
	// Migrated says that the component is passive, and External that it has effects outside Kubernetes.
	Migrated, External bool
	Objects            []ObjectStatus
	// Members is set for a StatefulSet that has them.
	Members []MemberStatus
}

// ObjectStatus is how a recorded object stands. Its Reason may also be NotFound, NotOurs or Unreadable.
type ObjectStatus struct {
	Kind schema.GroupVersionKind
	Key  types.NamespacedName
	// Kept says that the object outlives its component, and Injected that it is someone else's workload.
	Kept, Injected bool
	health.Status
}

// Status returns the health of all that the record lists, without the values of Secrets. It needs no component to be
// declared, and so knows none of the components' own health rules. It lists the pods of a workload that is not healthy.
// An object without the scope's mark is NotOurs in the record's namespace, and NotFound anywhere else.
func (s *Scope) Status(ctx context.Context) (all []ComponentStatus, err error) {
	recorded, err := recordops.Status(ctx, s.engine())
	for _, c := range recorded {
		status := ComponentStatus{Name: c.Name, Migrated: c.Migrated, External: c.External}
		for i, it := range c.Objects {
			status.Objects = append(status.Objects, ObjectStatus{
				Kind: it.Ref().GroupVersionKind, Key: it.Ref().NamespacedName, Kept: it.Removal == record.Keep, Injected: it.Removal == record.Withdraw, Status: c.Health[i],
			})
		}
		report, _ := stored.MembersNote.Decode(c.Notes[string(stored.MembersNote)]) // The next pass replaces a damaged note.
		for _, m := range report.Members {
			status.Members = append(status.Members, MemberStatus(m))
		}
		all = append(all, status)
	}
	return all, err
}
