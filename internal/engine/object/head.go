package object

import (
	"bytes"
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/deploykit/deploykit/internal/fields"
)

// Head returns [Live.Unstructured], or for a large object only its kind and metadata. It is for a caller that needs no more.
func (l *Live) Head() *unstructured.Unstructured {
	const large = 32 << 10
	if len(l.json) < large {
		return l.Unstructured()
	}
	// ParseLive has seen that this is a JSON object with metadata. A server sends that before the data of a built-in kind.
	decoder := json.NewDecoder(bytes.NewReader(l.json))
	_, _ = decoder.Token()
	var metadata fields.Map
	for metadata == nil && decoder.More() {
		var value json.RawMessage
		if key, _ := decoder.Token(); decoder.Decode(&value) != nil {
			break
		} else if key == "metadata" {
			_ = utiljson.Unmarshal(value, &metadata)
		}
	}
	delete(metadata, "managedFields")
	head := &unstructured.Unstructured{Object: fields.Map{"metadata": metadata}}
	head.SetGroupVersionKind(l.kind.Value())
	return head
}
