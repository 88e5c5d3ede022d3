package recreate

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// adoptedKinds has what the controller of each kind of workload adopts.
var adoptedKinds = map[schema.GroupVersionKind]schema.GroupVersionKind{
	statefulSet: object.Pod.WithVersion("v1"),
	appsv1.SchemeGroupVersion.WithKind("DaemonSet"):  object.Pod.WithVersion("v1"),
	appsv1.SchemeGroupVersion.WithKind("ReplicaSet"): object.Pod.WithVersion("v1"),
	appsv1.SchemeGroupVersion.WithKind("Deployment"): appsv1.SchemeGroupVersion.WithKind("ReplicaSet"),
}

func isWorkload(ref object.Ref) bool {
	_, adopts := adoptedKinds[ref.GroupVersionKind]
	return adopts
}

// awaitAdoption is pending while a new workload has yet to adopt what its predecessor has left. If the workload were
// deleted before that, those dependants would run for ever. The adoption changes its status, which ends a wait.
func awaitAdoption(ctx context.Context, reader apiclient.Reader, ref object.Ref, live *object.Live) error {
	kind, adopts := adoptedKinds[ref.GroupVersionKind]
	if !adopts || hasAdopted(live.Unstructured()) {
		return nil
	}
	selector, err := object.Selector(live.Content())
	if err != nil || selector == nil {
		return err
	}
	found, err := reader.List(ctx, kind, client.InNamespace(ref.Namespace), client.MatchingLabelsSelector{Selector: selector})
	if apierrors.IsForbidden(err) { // Only the status can tell then.
		return awaitObservation(ref, live.Unstructured())
	} else if err != nil {
		return err
	}
	for i := range found.Items {
		if dependant := &found.Items[i]; isAdoptable(ref, dependant) {
			return component.Pending("Adopting", fmt.Sprintf("%s has been created again, and its controller has yet to adopt %s %s", ref, kind.Kind, dependant.GetName()))
		}
	}
	return nil
}

func awaitObservation(ref object.Ref, workload *unstructured.Unstructured) error {
	if isObserved(workload) {
		return nil
	}
	return component.Pending("Adopting", ref.String()+" has been created again, and its controller has yet to see it")
}

// hasAdopted goes by the status. A controller adopts before it reports, but that of a StatefulSet also reports when
// its own cache still shows the pods with their former owner.
func hasAdopted(workload *unstructured.Unstructured) bool {
	return isObserved(workload) &&
		(workload.GroupVersionKind() != statefulSet || count(workload, "status", "replicas") >= count(workload, "spec", "replicas"))
}

func isObserved(workload *unstructured.Unstructured) bool {
	return count(workload, "status", "observedGeneration") > 0
}

func isAdoptable(workload object.Ref, dependant *unstructured.Unstructured) bool {
	if workload.GroupVersionKind == statefulSet {
		if _, isMember := ordinalOf(workload.Name, dependant.GetName()); !isMember {
			return false
		}
	}
	return dependant.GetDeletionTimestamp() == nil && metav1.GetControllerOf(dependant) == nil
}

func count(workload *unstructured.Unstructured, path ...string) int64 {
	n, _, _ := unstructured.NestedInt64(workload.Object, path...)
	return n
}
