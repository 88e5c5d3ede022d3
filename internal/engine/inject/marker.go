package inject

import (
	"encoding/json"
	"slices"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/stored"
)

// marker is the annotation that says what a component has added to a workload.
type marker struct {
	Owner     string  `json:"owner"`
	Component string  `json:"component"`
	Added     Overlay `json:"added"`
	// MayFollow names the workload's own containers that may stay after the added ones.
	MayFollow []string `json:"mayFollow,omitempty"`
}

func markerName(id ownership.Identity) string { return stored.InjectionAnnotationPrefix + id.ID() }

func encodeMarker(id ownership.Identity, added Overlay, mayFollow []string) string {
	data, _ := json.Marshal(marker{id.Key, id.Component, added, mayFollow}) // The additions were decoded from JSON.
	return string(data)
}

// decodeMarker returns an empty marker for a damaged one.
func decodeMarker(text string) marker {
	var m marker
	if utiljson.Unmarshal([]byte(text), &m) != nil {
		return marker{}
	}
	m.Added = slices.DeleteFunc(m.Added, func(a Addition) bool { return len(a.Path) == 0 })
	return m
}

// MarkedBy returns the scope's key and the component's name in the value of an injection's annotation.
func MarkedBy(annotation string) (scope, component string) {
	m := decodeMarker(annotation)
	return m.Owner, m.Component
}

// IsMarked reports whether a workload says that the component has added to it.
func IsMarked(id ownership.Identity, workload *object.Live) bool {
	return workload.Annotation(markerName(id)) != ""
}

// IsReverted reports whether one of the component's additions has been taken out of a workload.
func IsReverted(id ownership.Identity, workload *object.Live) bool {
	template := templateOf(workload)
	return slices.ContainsFunc(decodeMarker(workload.Annotation(markerName(id))).Added, func(a Addition) bool {
		return a.Path.Get(template) == nil
	})
}
