package runs

import (
	"bytes"
	"encoding/json"
	"maps"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// Spec is a declared Job. Its functions are pure.
type Spec struct {
	content fields.Map
	// ID identifies the spec, without the fields that do not change what runs. It is stored, and so must never change.
	ID string
}

// NewSpec returns the spec of a typed or unstructured Job.
func NewSpec(job client.Object) (Spec, error) {
	content, err := fields.Encode(job)
	if err != nil {
		return Spec{}, component.Terminal(err)
	}
	spec := maps.Clone(object.MapAt(content, "spec"))
	delete(spec, ttlField)
	delete(spec, "suspend")
	encoded, err := json.Marshal(spec)
	return Spec{content: content, ID: names.Digest(string(encoded))[:16]}, component.Terminal(err)
}

// asRun returns the spec of the run with that ID, if that is s without its escapes for the kubelet, and otherwise s.
// The templates of format version 1 escaped no value, and their Jobs must not run again.
func (s Spec) asRun(id string) Spec {
	encoded, _ := json.Marshal(s.content) // NewSpec has marshalled it.
	var earlier unstructured.Unstructured
	if utiljson.Unmarshal(bytes.ReplaceAll(encoded, []byte("$$"), []byte("$")), &earlier.Object) == nil {
		if spec, err := NewSpec(&earlier); err == nil && spec.ID == id {
			return spec
		}
	}
	return s
}

func isJob(obj client.Object) bool {
	switch obj := obj.(type) {
	case *batchv1.Job:
		return obj != nil
	case *unstructured.Unstructured:
		return obj != nil && obj.Object["kind"] == object.Job.Kind && obj.GroupVersionKind().GroupKind() == object.Job
	default:
		return false
	}
}

// named gives a Job that has only generateName a name that follows from its spec.
func named(job client.Object) client.Object {
	if job.GetName() != "" || job.GetGenerateName() == "" {
		return job
	}
	spec, err := NewSpec(job)
	if err != nil {
		return job // Applying it reports the error.
	}
	u := spec.object()
	u.SetName(names.Unique(job.GetGenerateName(), spec.ID[:8], validation.DNS1123LabelMaxLength))
	u.SetGenerateName("")
	return u
}

func (s Spec) object() *unstructured.Unstructured {
	u := (&unstructured.Unstructured{Object: s.content}).DeepCopy()
	u.SetGroupVersionKind(object.Job.WithVersion("v1"))
	return u
}

func (s Spec) hasTTL() bool { return object.MapAt(s.content, "spec")[ttlField] != nil }

// body returns what to apply.
func (s Spec) body(withTTL bool) *unstructured.Unstructured {
	u := s.object()
	object.SetAnnotation(u, stored.JobSpecAnnotation, s.ID)
	if !withTTL {
		delete(object.MapAt(u.Object, "spec"), ttlField)
	}
	return u
}

func (s Spec) isSuspended() bool { return object.MapAt(s.content, "spec")["suspend"] == true }
