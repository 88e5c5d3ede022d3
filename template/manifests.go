package template

import (
	"bytes"
	"crypto/rand"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/manifest"
)

// Manifests evaluates source, a YAML or JSON file with any number of documents, as one template over data, and
// returns its objects. The name is for errors.
//
// Structure comes from the template's own text alone, which if and range can leave out or repeat. What an action
// prints is put into its key or scalar after the YAML is parsed, and needs no quoting or indenting. An action that is
// a whole unquoted scalar keeps its value's type: the number 7 stays a number, and the string "007" a string.
func Manifests(name string, source []byte, data map[string]any, opts ...Option) ([]*unstructured.Unstructured, error) {
	r, err := newRenderer(data, opts)
	if err != nil {
		return nil, err
	}
	source, err = manifest.Text(name, source)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(source)) == 0 && !r.allowEmpty {
		return nil, &renderError{where: name, cause: errors.New("the file is empty, as a truncated one is: pass template.AllowEmpty() if it is meant to have no object")}
	}
	r.holes = &holes{marker: "z" + rand.Text()[:16], tokens: map[spellings]string{}, spellings: map[string]spellings{}}
	skeleton, err := r.evaluate(string(source), elsewhere)
	if err != nil {
		return nil, &renderError{where: name, cause: err}
	}
	objects, err := manifest.ParseWith(name, []byte(skeleton), r.holes.fill)
	if r.holes.size > 2*maxOutput {
		return nil, &renderError{where: name, cause: errors.New("once expanded, larger than the limit of 8 MiB")}
	}
	for i := 0; i < len(objects) && len(r.holes.tokens) > 0 && err == nil; i++ {
		if _, err = r.holes.spell(objects[i].Object, elsewhere); err != nil {
			return nil, &renderError{where: name, cause: err}
		}
	}
	return objects, err
}
