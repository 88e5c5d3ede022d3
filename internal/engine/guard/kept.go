package guard

import (
	"context"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps what the pods of a kept object need. Nothing will remove those pods, so a wait would never end.

// maxOwnerDepth leads from a pod through a ReplicaSet and a Deployment to a custom resource, and one further.
const maxOwnerDepth = 4

// keepFor returns a [gate.KeptError] if user, or one of its owners up to depth, is an object that the scope has left in place.
func (g InUse) keepFor(ctx context.Context, w gate.Write, user *object.Live, depth int) error {
	ref, mark := refOf(user), user.Annotation(stored.KeepAnnotation)
	if w.Identity.Owns(user) && (mark == stored.KeepNeeded || mark == stored.KeepAlways && !g.IsWanted(ref.ID())) {
		return gate.Kept(ref.String() + " is kept, and its pods use the object")
	}
	controller := metav1.GetControllerOfNoCopy(user.Unstructured())
	if owners := user.Unstructured().GetOwnerReferences(); controller == nil && len(owners) > 0 {
		controller = &owners[0]
	}
	if depth == 0 || controller == nil || w.Identity.Collects(*controller) {
		return nil
	}
	ref.GroupVersionKind, ref.Name = schema.FromAPIVersionAndKind(controller.APIVersion, controller.Kind), controller.Name
	// Not from the survey, since the owner may have been marked in this pass. If it cannot be read, the wait names the user.
	if owner, _ := g.Survey.Server.Fetch(ctx, ref); owner != nil {
		return g.keepFor(ctx, w, owner, depth-1)
	}
	return nil
}

func haveSameOwners(a, b *object.Live) bool {
	owners := a.Unstructured().GetOwnerReferences()
	return len(owners) > 0 && refOf(a).Kind == refOf(b).Kind && refOf(a).GroupKind() == object.Pod && reflect.DeepEqual(owners, b.Unstructured().GetOwnerReferences())
}
