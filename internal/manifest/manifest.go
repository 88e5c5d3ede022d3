// Package manifest is the one decoder for YAML and JSON as people save them. It reads Kubernetes objects, and any
// other document as a value, as JSON or as a syntax tree.
//
// Its errors are terminal, name the file and the document, and never quote a value, since a document may be a Secret.
package manifest

import (
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The limits hold for one file.
const (
	maxBytes   = 8 << 20
	maxValues  = 500_000
	maxDepth   = 100
	maxObjects = 10_000
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", maxBytes>>20)

// Parse returns the objects of a YAML or JSON file with any number of documents, in order, with lists flattened.
// The name is for errors.
func Parse(name string, data []byte) ([]*unstructured.Unstructured, error) {
	return ParseWith(name, data, nil)
}

// Substitute may replace a key or a scalar with a string, bool, int64 or float64. Plain says that the scalar has no
// quotes, block style or tag, and is false for keys; otherwise the replacement must be a string.
type Substitute func(text string, plain bool) (value any, replaced bool)

// ParseWith is Parse with scalars replaced once the structure is settled, so that a replacement cannot alter it.
func ParseWith(name string, data []byte, substitute Substitute) ([]*unstructured.Unstructured, error) {
	file, err := parse(name, data, substitute)
	return file.objects, err
}

func parse(name string, data []byte, substitute Substitute) (parsedFile, error) {
	text, err := Text(name, data)
	if err != nil {
		return parsedFile{}, err
	}
	if tooDense(text) {
		return parsedFile{}, &parseError{file: name, cause: errTooManyValues}
	}
	var objects []*unstructured.Unstructured
	c := converter{substitute: substitute}
	number := 0
	for node, err := range documents(text) {
		number++
		var content any
		if err == nil {
			content, err = c.value(node, 0)
		}
		if err == nil && content != nil {
			objects, err = appendObjects(objects, content)
		}
		if err != nil {
			return parsedFile{}, &parseError{file: name, document: number, cause: err}
		}
	}
	return parsedFile{objects: objects, bytes: c.bytes + c.values*bytesPerValue}, nil
}

// Text returns data as UTF-8 without a byte order mark.
func Text(name string, data []byte) ([]byte, error) {
	if len(data) > maxBytes {
		return nil, &parseError{file: name, cause: errTooLarge}
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &parseError{file: name, cause: errors.New("not UTF-8 or UTF-16 text")}
	}
	return text, nil
}

type parseError struct {
	file     string
	document int // from 1; 0 for the whole file
	cause    error
}

func (e *parseError) Error() string {
	if e.document == 0 {
		return fmt.Sprintf("%s: %v", e.file, e.cause)
	}
	return fmt.Sprintf("%s: document %d: %v", e.file, e.document, e.cause)
}

func (e *parseError) Unwrap() error  { return e.cause }
func (e *parseError) Terminal() bool { return true }
