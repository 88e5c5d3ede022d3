package backupentrytest

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// updates follows the writes to each object. Gardener's API server strips "reconcile" only from an update that changes
// no spec, and an object does not show which kind of update it had last.
type updates struct {
	mu     sync.Mutex
	latest map[objectKey]update
}

type update struct {
	resourceVersion string
	changedSpec     bool
}

// note takes in an event. For a new object, old and obj are the same.
func (u *updates) note(key objectKey, old, obj client.Object) {
	u.mu.Lock()
	defer u.mu.Unlock()
	onlyStatus := maps.Equal(old.GetAnnotations(), obj.GetAnnotations()) && maps.Equal(old.GetLabels(), obj.GetLabels()) &&
		slices.Equal(old.GetFinalizers(), obj.GetFinalizers()) && reflect.DeepEqual(old.GetOwnerReferences(), obj.GetOwnerReferences())
	if u.latest == nil {
		u.latest = map[objectKey]update{}
	}
	changedSpec := obj.GetGeneration() > old.GetGeneration() || old != obj && onlyStatus && u.latest[key].changedSpec
	u.latest[key] = update{obj.GetResourceVersion(), changedSpec}
}

// leftAnnotation reports whether the server would have left "reconcile" on s, and whether that is known yet.
// It would not if the finalizer is still to be added, since that is an update too.
func (u *updates) leftAnnotation(key objectKey, s subject) (left, isCurrent bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	latest := u.latest[key]
	return latest.changedSpec && controllerutil.ContainsFinalizer(s, key.kind.finalizer), latest.resourceVersion == s.GetResourceVersion()
}
