package object

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unique"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/internal/stored"
)

// metadata is what a [Live] answers without being decoded.
type metadata struct {
	key                 types.NamespacedName
	uid                 types.UID
	resourceVersion     string
	terminating         bool
	labels, annotations marks
}

// marks are the engine's own labels or annotations, sorted by name.
type marks []mark

type mark struct {
	name  unique.Handle[string]
	value string
}

func marksAmong(all map[string]string) marks {
	var few [8]mark
	found := few[:0]
	for name, value := range all {
		if strings.Contains(name, stored.Domain+"/") {
			found = append(found, mark{unique.Make(name), value})
		}
	}
	slices.SortFunc(found, func(a, b mark) int { return strings.Compare(a.name.Value(), b.name.Value()) })
	return slices.Clone(found)
}

func (m marks) search(name string) (at int, found bool) {
	return slices.BinarySearchFunc(m, name, func(one mark, name string) int { return strings.Compare(one.name.Value(), name) })
}

func (m marks) withPrefix(prefix string) marks {
	first, _ := m.search(prefix)
	end, _ := m.search(prefix + "\xff")
	return m[first:end]
}

func metadataOf(u *unstructured.Unstructured) metadata {
	return metadata{
		key: types.NamespacedName{Namespace: u.GetNamespace(), Name: u.GetName()}, uid: u.GetUID(), resourceVersion: u.GetResourceVersion(),
		terminating: u.GetDeletionTimestamp() != nil, labels: marksAmong(u.GetLabels()), annotations: marksAmong(u.GetAnnotations()),
	}
}

func parseMetadata(data []byte) (metadata, error) {
	var head struct {
		Metadata *struct {
			Namespace         string            `json:"namespace"`
			Name              string            `json:"name"`
			UID               types.UID         `json:"uid"`
			ResourceVersion   string            `json:"resourceVersion"`
			DeletionTimestamp string            `json:"deletionTimestamp"`
			Labels            map[string]string `json:"labels"`
			Annotations       map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	if err := utiljson.Unmarshal(data, &head); err != nil {
		return metadata{}, err
	}
	m := head.Metadata
	if m == nil {
		return metadata{}, errors.New("metadata is missing")
	}
	return metadata{
		key: types.NamespacedName{Namespace: m.Namespace, Name: m.Name}, uid: m.UID, resourceVersion: m.ResourceVersion,
		terminating: m.DeletionTimestamp != "", labels: marksAmong(m.Labels), annotations: marksAmong(m.Annotations),
	}, nil
}

// Key returns the namespace and the name.
func (m *metadata) Key() types.NamespacedName { return m.key }

// UID returns metadata.uid.
func (m *metadata) UID() types.UID { return m.uid }

// ResourceVersion returns metadata.resourceVersion.
func (m *metadata) ResourceVersion() string { return m.resourceVersion }

// Terminating reports whether the object is being deleted.
func (m *metadata) Terminating() bool { return m.terminating }

// Marks yields the annotations that begin with one of the engine's prefixes, without that prefix.
func (m *metadata) Marks(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, one := range m.annotations.withPrefix(prefix) {
			if !yield(one.name.Value()[len(prefix):], one.value) {
				return
			}
		}
	}
}

// Annotation returns one annotation.
func (l *Live) Annotation(name string) string { return l.lookUp(l.annotations, "annotations", name) }

// Label returns one label.
func (l *Live) Label(name string) string { return l.lookUp(l.labels, "labels", name) }

func (l *Live) lookUp(own marks, field, name string) (value string) {
	if at, found := own.search(name); found {
		return own[at].value
	}
	if !strings.Contains(name, stored.Domain+"/") {
		value, _ = MapAt(l.Content(), "metadata", field)[name].(string)
	}
	return value
}

// Labels returns the labels for a selector, which may ask only about the engine's own.
func (m *metadata) Labels() labels.Labels { return &m.labels }

// Has implements [labels.Labels].
func (m marks) Has(name string) bool {
	_, found := m.search(name)
	return found
}

// Get implements [labels.Labels].
func (m marks) Get(name string) string {
	value, _ := m.Lookup(name)
	return value
}

// Lookup implements [labels.Labels].
func (m marks) Lookup(name string) (value string, found bool) {
	at, found := m.search(name)
	if !found {
		return "", false
	}
	return m[at].value, true
}
