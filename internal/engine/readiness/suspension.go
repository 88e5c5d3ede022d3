package readiness

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
)

// isSuspendedAsAsked reports whether a suspended object is so because the scope's code has asked for that. What
// anyone else has suspended may never do what the code has asked for.
func (c Checker) isSuspendedAsAsked(ref object.Ref, live *object.Live) bool {
	if !c.Identity.Owns(live) {
		return false
	}
	custom := c.Rule(ref)
	isSuspended := func(content fields.Map) bool {
		u := (&unstructured.Unstructured{Object: content}).DeepCopy()
		u.SetGroupVersionKind(ref.GroupVersionKind)
		delete(u.Object, "status")
		return health.Checks{ref.GroupKind(): custom}.Check(u).State == health.Suspended
	}
	if isSuspended(c.askedFor(ref, live)) {
		return true
	}
	// A user's rule may go by the status alone. Then the cause is in the spec, and counts if nobody else has written there.
	others := live.Managers().Without(ownership.IsEngine).Fields(fields.Anyone)
	_, othersHaveWritten := others.Children.Get(fields.Field("spec"))
	return custom != nil && !othersHaveWritten && !isSuspended(live.Content())
}

// askedFor returns the content that the scope's code has given an object. It prefers the declaration, since a value
// that a webhook has changed still counts as the writer's in managedFields.
func (c Checker) askedFor(ref object.Ref, live *object.Live) fields.Map {
	if c.Declared != nil {
		if declared := c.Declared(ref); declared != nil {
			content, _ := fields.Encode(declared) // An object that does not encode asks for nothing.
			return content
		}
	}
	if len(live.Managers()) == 0 {
		return live.Content() // The fake client does not say who has written what.
	}
	return live.Managers().Share(ownership.IsEngine, live.Content())
}
