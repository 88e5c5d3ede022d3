// Package prune removes or releases recorded objects. [Decide] is pure; a [Pruner] does the I/O.
package prune

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// Action is what pruning does to an object.
type Action string

// The actions.
const (
	Skip   Action = "skip"
	Delete Action = "delete"
	// Orphan removes the owner reference from an object that is to be kept only since its last Deploy.
	Orphan Action = "orphan"
	// Release takes the component off the co-owners of a shared object that stays.
	Release Action = "release"
	// Uninject takes the component's additions out of someone else's workload.
	Uninject Action = "uninject"
)

// Target is an object that a component no longer wants.
type Target struct {
	record.Item
	// Recorded is the removal that the record has for the object, or empty. Item.Removal is newer.
	Recorded record.Removal
}

// Decide returns what to do to live, which is nil if the object is absent. WantedElsewhere says that
// another component of the scope has taken the object over, or is about to.
func Decide(id ownership.Identity, target Target, live *object.Live, wantedElsewhere bool) Action {
	switch {
	case live == nil:
		return Skip
	case target.Removal == record.Withdraw:
		return Uninject
	case id.CoOwns(live):
		if target.Removal == record.Keep || live.Annotation(stored.AdoptedAnnotation) != "" || len(id.OtherCoOwners(live)) > 0 {
			return Release
		}
		return Delete
	case !id.Owns(live), wantedElsewhere:
		return Skip
	case target.Removal == record.Delete:
		return Delete
	case target.Recorded == record.Delete && metav1.GetControllerOf(live.Unstructured()) != nil && id.OtherController(live.Unstructured()) == nil:
		return Orphan
	default:
		return Skip
	}
}
