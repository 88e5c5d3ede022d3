package component

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// Reference names an object. The zero value names none.
type Reference struct {
	Kind schema.GroupVersionKind
	// Key has no namespace for a cluster-scoped object.
	Key types.NamespacedName
	// Target is empty for an object of the owner's own scope.
	Target string
}

// String returns "Kind namespace/name", and the target if there is one.
func (r Reference) String() string {
	text := strings.TrimSpace(r.Kind.Kind + " " + strings.TrimPrefix(r.Key.String(), "/"))
	if r.Target != "" {
		text += " in target " + r.Target
	}
	return text
}
