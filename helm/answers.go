package helm

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// maxAnswerBytes leaves a larger object to be looked up again.
const maxAnswerBytes = 32 << 10

var serverToken = regexp.MustCompile(`^[0-9a-f-]*$`)

// findings are what is stored of a render's lookups. All else is looked up again.
type findings struct {
	// Answers are only for the Secrets and ConfigMaps beside the chart's Secret, since whoever can edit an answer can
	// edit those too.
	Answers []answer `json:"answers,omitempty"`
	// Absent names the other objects that were not found. It counts only for those that the release has made since.
	Absent []string `json:"absent,omitempty"`
}

// answer is the result of a lookup.
type answer struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Object is empty for an absent one.
	Object json.RawMessage `json:"object,omitempty"`
}

func (a answer) isSameCall(other answer) bool { return a.Kind == other.Kind && a.Name == other.Name }

func isConfiguration(kind schema.GroupKind) bool {
	return kind == object.Secret || kind == object.ConfigMap
}

func hasAnswers(ref object.Ref, releaseNamespace string) bool {
	return ref.Namespace == releaseNamespace && isConfiguration(ref.GroupKind())
}

// add takes nil for an absent object.
func (f *findings) add(ref object.Ref, found *unstructured.Unstructured, releaseNamespace string) {
	if !hasAnswers(ref, releaseNamespace) {
		if found == nil && !slices.Contains(f.Absent, ref.String()) {
			f.Absent = append(f.Absent, ref.String())
		}
		return
	}
	a := answer{Kind: ref.Kind, Name: ref.Name}
	if found != nil {
		a.Object, _ = json.Marshal(found) // It was JSON.
	}
	if len(a.Object) <= maxAnswerBytes && !slices.ContainsFunc(f.Answers, a.isSameCall) {
		f.Answers = append(f.Answers, a)
	}
}

// recall returns the stored result of a lookup, unless the server could not have given that.
func (f *findings) recall(ref object.Ref, releaseNamespace string) (_ *unstructured.Unstructured, isAnswered bool) {
	i := slices.IndexFunc(f.Answers, answer{Kind: ref.Kind, Name: ref.Name}.isSameCall)
	if i < 0 || !hasAnswers(ref, releaseNamespace) {
		return nil, false
	}
	if len(f.Answers[i].Object) == 0 {
		return nil, true
	}
	return asServed(ref, f.Answers[i].Object)
}

// asServed decodes a Secret or ConfigMap, and reports whether the server could have given that.
func asServed(ref object.Ref, encoded []byte) (_ *unstructured.Unstructured, isValid bool) {
	var typed client.Object = &corev1.ConfigMap{}
	if ref.GroupKind() == object.Secret {
		typed = &corev1.Secret{}
	}
	if json.Unmarshal(encoded, typed) != nil {
		return nil, false
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	delete(content, "metadata")
	delete(content, "stringData")
	obj := &unstructured.Unstructured{Object: content}
	if err != nil || !hasValidNames(typed, content) {
		return nil, false
	}
	obj.SetGroupVersionKind(ref.GroupVersionKind)
	obj.SetNamespace(ref.Namespace)
	obj.SetName(ref.Name)
	obj.SetLabels(typed.GetLabels())
	obj.SetAnnotations(typed.GetAnnotations())
	obj.SetUID(typed.GetUID())
	obj.SetResourceVersion(typed.GetResourceVersion())
	obj.SetCreationTimestamp(typed.GetCreationTimestamp())
	return obj, true
}

// without returns the findings but for those of some objects.
func (f *findings) without(refs []object.Ref) findings {
	rest := findings{Answers: slices.Clone(f.Answers), Absent: slices.Clone(f.Absent)}
	for _, ref := range refs {
		rest.Answers = slices.DeleteFunc(rest.Answers, answer{Kind: ref.Kind, Name: ref.Name}.isSameCall)
		rest.Absent = slices.DeleteFunc(rest.Absent, func(name string) bool { return name == ref.String() })
	}
	return rest
}

func hasValidNames(obj metav1.Object, content map[string]any) bool {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(object.MapAt(content, "data"))), maps.Keys(object.MapAt(content, "binaryData")))
	return serverToken.MatchString(string(obj.GetUID())+obj.GetResourceVersion()) &&
		len(metavalidation.ValidateLabels(obj.GetLabels(), nil)) == 0 &&
		!slices.ContainsFunc(keys, func(key string) bool { return len(validation.IsConfigMapKey(key)) > 0 }) &&
		!slices.ContainsFunc(slices.Collect(maps.Keys(obj.GetAnnotations())), func(key string) bool { return len(metavalidation.ValidateLabelName(key, nil)) > 0 })
}
