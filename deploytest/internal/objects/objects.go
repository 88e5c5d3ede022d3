// Package objects has what both suites know about any object: where a request writes it, which of its text differs
// from run to run, and how to get rid of it. It shares no code with the engine.
package objects

import (
	"context"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Map is a JSON object.
type Map = map[string]any

// RecordKey has the content of a record, or the first part of a large one.
const RecordKey = "record.json"

// MinSecretLength is the length from which a value does not turn up in a text by chance.
const MinSecretLength = 8

var (
	requestPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?`)
	// volatile matches UIDs, times, digests and state ids. A short digest is that of a workload's configuration.
	volatile = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z|\b[0-9a-f]{32}\b|\b[A-Z2-7]{26}\b|=[0-9a-f]{16}(@\d+)?\b`)
)

// Place is a resource in a namespace or the cluster. With a name, it is one object there.
type Place struct {
	Resource        schema.GroupVersionResource
	Namespace, Name string
}

// PlaceOf returns the place that a request's path names.
func PlaceOf(path string) (_ Place, found bool) {
	part := requestPath.FindStringSubmatch(path)
	if part == nil {
		return Place{}, false
	}
	return Place{Resource: schema.GroupVersionResource{Group: part[1], Version: part[2], Resource: part[4]}, Namespace: part[3], Name: part[5]}, true
}

// ListOptions selects the objects in the place.
func (p Place) ListOptions() metav1.ListOptions {
	if p.Name == "" {
		return metav1.ListOptions{}
	}
	return metav1.ListOptions{FieldSelector: "metadata.name=" + p.Name}
}

// Steady puts a star in place of all text that differs from one run to the next. The author's pattern may be nil.
func Steady(text string, authors *regexp.Regexp) string {
	if authors != nil {
		text = authors.ReplaceAllString(text, "*")
	}
	return volatile.ReplaceAllString(text, "*")
}

// IsRecord reports whether u is a scope's record.
func IsRecord(u *unstructured.Unstructured) bool {
	_, found, _ := unstructured.NestedString(u.Object, "data", RecordKey)
	return found
}

// RecordParts returns the keys of a record that have entries, with their JSON.
func RecordParts(u *unstructured.Unstructured) map[string]string {
	data, _, _ := unstructured.NestedStringMap(u.Object, "data")
	maps.DeleteFunc(data, func(key, _ string) bool { return key != RecordKey && !strings.HasPrefix(key, "record-") })
	return data
}

// IsBackup reports whether u stands for backups outside the cluster.
func IsBackup(u *unstructured.Unstructured) bool {
	return u.GetKind() == "BackupEntry" || u.GetKind() == "BackupBucket"
}

// IsStorage reports whether deleting u loses what is in it, going by its kind.
func IsStorage(u *unstructured.Unstructured) bool {
	return slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"}, u.GetKind())
}

// SecretValues returns the decoded values of a Secret, and nil for any other kind.
func SecretValues(u *unstructured.Unstructured) map[string]string {
	if u.GetKind() != "Secret" {
		return nil
	}
	values, _, _ := unstructured.NestedStringMap(u.Object, "data")
	for key, encoded := range values {
		plain, _ := base64.StdEncoding.DecodeString(encoded) // The server has encoded it.
		values[key] = string(plain)
	}
	return values
}

// Reveals reports whether text has a secret value, plain or in base64.
func Reveals(text, value string) bool {
	return len(value) >= MinSecretLength && (strings.Contains(text, value) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(value))))
}

// Discard deletes an object, whatever guards it.
func Discard(ctx context.Context, api dynamic.ResourceInterface, u *unstructured.Unstructured) error {
	const unguard = `{"metadata":{"finalizers":null,"annotations":{"confirmation.gardener.cloud/deletion":"true"}}}`
	if len(u.GetFinalizers()) > 0 || strings.Contains(u.GetAPIVersion(), "gardener.cloud") {
		if _, err := api.Patch(ctx, u.GetName(), types.MergePatchType, []byte(unguard), metav1.PatchOptions{}); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return client.IgnoreNotFound(api.Delete(ctx, u.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}
