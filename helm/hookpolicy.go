package helm

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// This file says what a hook's delete policy leaves alone. A chart's values can often annotate any object as a hook.

const hookAnnotation = "helm.sh/hook"

func isHook(obj *unstructured.Unstructured) bool { return obj.GetAnnotations()[hookAnnotation] != "" }

// isKeptFromHooks is false for a Job or a pod, which can run again only if it is deleted.
func isKeptFromHooks(obj *unstructured.Unstructured, p kube.Policy) bool {
	return keeps(p, obj) && !isAwaited(obj)
}

// wasRegular reports whether something other than a hook has made the live object. That does not matter for a Job,
// which any change replaces.
func (r *runner) wasRegular(live *unstructured.Unstructured, presence kube.Presence) bool {
	if presence == kube.Absent || live.GroupVersionKind().GroupKind() == object.Job {
		return false
	}
	// A patch can give a regular object the annotation of a hook, but not the name of another component.
	annotations := live.GetAnnotations()
	return annotations[hookAnnotation] == "" || presence == kube.Ours && annotations[stored.ComponentAnnotation] == (*scope.Component)(r.objects).Name()
}

// keepRegular changes a hook's object so that wasRegular still holds once it is applied.
func keepRegular(obj *unstructured.Unstructured) { object.RemoveAnnotation(obj, hookAnnotation) }
