package scope

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// DeclaredContent returns an object as the component applies it. It is nil if the component does not declare the
// object, or leaves its content to a hook.
func (a *Attempt) DeclaredContent(ref object.Ref) client.Object {
	if a.Component == nil || a.Component.objects.ByHook {
		return nil
	}
	objects := a.Component.objects.Known().Objects
	for i := range objects {
		if at, err := objects[i].Resolve(&a.Scope.reader.Locator); err == nil && at.ID() == ref.ID() {
			return objects[i].Content
		}
	}
	return nil
}
