package cel

import (
	"encoding/base64"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// This file keeps a rule, which may be a tenant's, from telling what an object holds.

// maskedValue is what a rule sees of a Secret's value that is not empty.
var maskedValue = base64.StdEncoding.EncodeToString([]byte("(hidden)"))

// variablesOf masks the values of a Secret. Even a true or false would give them away, one rule after the other.
func variablesOf(obj *unstructured.Unstructured) map[string]any {
	if obj.GroupVersionKind().GroupKind() != corev1.SchemeGroupVersion.WithKind("Secret").GroupKind() {
		return obj.Object
	}
	masked := obj.DeepCopy().Object
	unstructured.RemoveNestedField(masked, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	for _, field := range []string{"data", "stringData"} {
		values, _ := masked[field].(map[string]any)
		for key, value := range values {
			if value != "" {
				values[key] = maskedValue
			}
		}
	}
	return masked
}

// knownCause matches the words of an evaluation's error that are the same for any object.
var knownCause = regexp.MustCompile(`no such (key|attribute(\(s\))?|overload)|index out of bounds|out of range|type conversion error|` +
	`(division|modulus) by zero|integer overflow|invalid RFC 3339 timestamp|illegal base64 data|error parsing regexp|unknown time zone|` +
	`join takes a list of strings|(cost |memory )?limit`)

// describe words an evaluation's error without anything from the object. A rule can cut and encode a text before it
// makes an error quote that, so no search for known values would find it.
func (t test) describe(err error) string {
	cause := knownCause.FindString(err.Error())
	switch _, detail, _ := strings.Cut(err.Error(), cause+": "); {
	case cause == "":
		return "a function has refused its argument"
	case strings.HasSuffix(cause, "limit"):
		return "it exceeds the " + cause
	case detail != "" && strings.Contains(t.source, detail):
		return cause + ": " + detail
	default:
		return cause
	}
}
