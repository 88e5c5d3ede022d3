// Package snapshots reads VolumeSnapshots as unstructured objects, so that no user has to link their Go types.
package snapshots

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/stored"
)

// Kind is that of a VolumeSnapshot.
var Kind = schema.GroupVersionKind{Group: "snapshot.storage.k8s.io", Version: "v1", Kind: "VolumeSnapshot"}

// Blank returns a snapshot with nothing but its name.
func Blank(namespace, name string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(Kind)
	u.SetNamespace(namespace)
	u.SetName(name)
	return u
}

// RestoreSize returns the least size of a claim that is filled from a snapshot, or zero if the driver does not say.
func RestoreSize(snapshot *unstructured.Unstructured) resource.Quantity {
	value, _, _ := unstructured.NestedFieldNoCopy(snapshot.Object, "status", "restoreSize")
	size, _ := resource.ParseQuantity(fmt.Sprint(value))
	return size
}

// Taken returns the snapshots that a component's notes remember as taken, oldest first.
func Taken(notes map[string]string) []string {
	return strings.Fields(notes[stored.EarlierSnapshotsNote] + " " + notes[stored.SnapshotTakenNote])
}
