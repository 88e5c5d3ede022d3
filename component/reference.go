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
}

// String returns "Kind namespace/name".
func (r Reference) String() string {
	return strings.TrimSpace(r.Kind.Kind + " " + strings.TrimPrefix(r.Key.String(), "/"))
}
