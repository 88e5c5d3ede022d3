// Package prune removes or releases recorded objects. [Decide] is pure; a [Pruner] does the I/O.
package prune

import (
	"encoding/json"
	"maps"
	"slices"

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
	// Orphan marks an object that is to be kept only since its last Deploy, and removes its owner reference.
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
	// Declared says that Go code has given the item, and WithData that its policy keeps nothing.
	Declared, WithData bool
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
	case target.Recorded == record.Delete && !live.Terminating() && (live.Annotation(stored.KeepAnnotation) != stored.KeepAlways || IsCollected(id, live)):
		return Orphan
	default:
		return Skip
	}
}

// IsCollected reports whether the garbage collector would delete live with the scope's owner.
func IsCollected(id ownership.Identity, live *object.Live) bool {
	return slices.ContainsFunc(live.Unstructured().GetOwnerReferences(), id.Collects)
}

// beforeDelete returns the annotations to set before a deletion. Those in the record do not count, since a tenant can
// edit it. Format version 1 has only the record's, and of those Gardener's confirmation can do no harm.
func (t Target) beforeDelete(live *object.Live) (annotations map[string]string) {
	if t.Declared {
		return t.BeforeDelete
	}
	if json.Unmarshal([]byte(live.Annotation(stored.BeforeDeleteAnnotation)), &annotations) == nil {
		return annotations
	}
	annotations = maps.Clone(t.BeforeDelete)
	maps.DeleteFunc(annotations, func(name, _ string) bool { return name != "confirmation.gardener.cloud/deletion" })
	return annotations
}
