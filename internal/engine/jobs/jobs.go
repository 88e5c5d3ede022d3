// Package jobs decides when a declared Job runs: once for each content of its spec. Its functions are pure.
package jobs

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
)

// These are stored in clusters, so they must never change.
const (
	// RunAnnotation identifies the spec that a Job was created for.
	RunAnnotation = "deploykit.io/job-spec"
	// Note is the key of the note that holds a component's [Outcomes].
	Note = "deploykit.io/jobs"
)

const (
	ttlField        = "ttlSecondsAfterFinished"
	maxFailureBytes = 1024
)

// Is reports whether obj is a Job.
func Is(obj client.Object) bool {
	switch obj := obj.(type) {
	case *batchv1.Job:
		return obj != nil
	case *unstructured.Unstructured:
		return obj != nil && obj.Object["kind"] == object.Job.Kind && obj.GroupVersionKind().GroupKind() == object.Job
	default:
		return false
	}
}

// Job is a desired Job.
type Job struct {
	content fields.Map
	// Run identifies the spec, without the fields that do not change what runs.
	Run string
}

// New returns the desired Job for an object for which [Is] holds.
func New(obj client.Object) (Job, error) {
	content, err := fields.Encode(obj)
	if err != nil {
		return Job{}, component.Terminal(err)
	}
	spec := maps.Clone(object.MapAt(content, "spec"))
	delete(spec, ttlField)
	delete(spec, "suspend")
	encoded, err := json.Marshal(spec)
	return Job{content: content, Run: names.Digest(string(encoded))[:16]}, component.Terminal(err)
}

// Named returns a Job that has only generateName with a name that follows from its spec, and any other object as it is.
func Named(obj client.Object) client.Object {
	if !Is(obj) || obj.GetName() != "" || obj.GetGenerateName() == "" {
		return obj
	}
	job, err := New(obj)
	if err != nil {
		return obj // Applying it reports the error.
	}
	u := job.object()
	u.SetName(names.Unique(obj.GetGenerateName(), job.Run[:8], validation.DNS1123LabelMaxLength))
	u.SetGenerateName("")
	return u
}

func (j Job) object() *unstructured.Unstructured {
	u := (&unstructured.Unstructured{Object: j.content}).DeepCopy()
	u.SetGroupVersionKind(object.Job.WithVersion("v1"))
	return u
}

// HasTTL reports whether the Job asks to be deleted after it has ended.
func (j Job) HasTTL() bool { return object.MapAt(j.content, "spec")[ttlField] != nil }

// Body returns what to apply. The TTL must wait until the outcome is in the record, or the Job could be
// gone before anyone has seen how it ended.
func (j Job) Body(withTTL bool) *unstructured.Unstructured {
	u := j.object()
	object.SetAnnotation(u, RunAnnotation, j.Run)
	if !withTTL {
		delete(object.MapAt(u.Object, "spec"), ttlField)
	}
	return u
}

// HasEnded reports whether a Job has completed or failed.
func HasEnded(live *object.Live) bool {
	conditions, _ := object.MapAt(live.Content(), "status")["conditions"].([]any)
	return fields.Index(conditions, fields.Key{"type": string(batchv1.JobComplete), "status": "True"}) >= 0 ||
		fields.Index(conditions, fields.Key{"type": string(batchv1.JobFailed), "status": "True"}) >= 0
}

// IsSuspended reports whether a Job may not have pods.
func IsSuspended(live *object.Live) bool {
	return object.MapAt(live.Content(), "spec")["suspend"] == true
}

// Outcome says how a run has ended, or that it has started.
type Outcome struct {
	Run string `json:"run"`
	// Running says that no end has been seen.
	Running bool `json:"running,omitempty"`
	// Failure is empty after a success.
	Failure string `json:"failure,omitempty"`
}

// Failed returns the outcome of a run that has failed.
func Failed(run, failure string) Outcome {
	return Outcome{Run: run, Failure: strings.ToValidUTF8(failure[:min(len(failure), maxFailureBytes)], "")}
}

// Err returns the terminal error of a run that has failed, or whose Job has gone while it was running.
func (o Outcome) Err() error {
	if o.Running {
		o.Failure = "was deleted before its end was seen"
	}
	if o.Failure == "" {
		return nil
	}
	return component.Terminal(fmt.Errorf("%s; change its spec to run it again", o.Failure))
}

// Outcomes holds the latest outcome of each Job, by [Key].
type Outcomes map[string]Outcome

// Key leaves out the scope's own namespace, so that it is the same after a migration to another.
func Key(ref object.Ref, scopeNamespace string) string {
	return strings.TrimPrefix(ref.NamespacedName.String(), scopeNamespace+"/")
}

// Decode reads a note, which may be empty.
func Decode(note string) (Outcomes, error) {
	outcomes := Outcomes{}
	if note != "" && (json.Unmarshal([]byte(note), &outcomes) != nil || outcomes == nil) {
		return nil, component.Terminal(fmt.Errorf("the record's note %q is damaged: repair the note, or remove it to run the Jobs again", Note))
	}
	return outcomes, nil
}

// Encode returns the note.
func (o Outcomes) Encode() string {
	if len(o) == 0 {
		return ""
	}
	data, _ := json.Marshal(o) // It has only strings.
	return string(data)
}
