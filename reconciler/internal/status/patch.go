package status

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
)

// Patch sends the fields of the status that differ from before. It is locked on the resource version, since a list
// is sent whole and may have the conditions of others.
//
// Patch adds zero values to the patch for as long as the server misses required fields. An owner's Go type
// cannot tell an absent field from a zero one, so the difference from before never has such a field. Sending all
// zero values at once would not do, since the schema of an optional field may forbid its zero value.
func Patch(ctx context.Context, c *owners.Client, before, owner client.Object) error {
	data, err := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}).Data(owner)
	if err != nil {
		return err
	}
	for {
		refusal := c.PatchStatus(ctx, owner, data)
		sent := data
		for _, path := range missingFields(refusal) {
			data = withZeroValue(owner, data, path)
		}
		if bytes.Equal(sent, data) {
			return refusal
		}
	}
}

// missingFields returns the paths of the required fields for whose lack the server has refused a write.
func missingFields(err error) []string {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || refusal.ErrStatus.Details == nil {
		return nil
	}
	var paths []string
	for _, cause := range refusal.ErrStatus.Details.Causes {
		if cause.Type == metav1.CauseTypeFieldValueRequired {
			paths = append(paths, cause.Field)
		}
	}
	return paths
}

// withZeroValue returns the patch with the zero value at path that means the same to the owner's Go type as no
// value. If there is none, as for a field that the type lacks, it returns the patch as it is.
func withZeroValue(owner client.Object, patch []byte, path string) []byte {
	var content fields.Map
	meant := owners.Copy(owner)
	if cmp.Or(utiljson.Unmarshal(patch, &content), json.Unmarshal(patch, meant)) != nil {
		return patch
	}
	parent, name := locateField(content, path)
	if parent == nil || parent[name] != nil {
		return patch
	}
	for _, zero := range []string{`0`, `""`, `false`, `[]`, `{}`, `"0s"`} {
		parent[name] = json.RawMessage(zero)
		filled, err := json.Marshal(content)
		decoder, decoded := json.NewDecoder(bytes.NewReader(filled)), owners.Copy(owner)
		decoder.DisallowUnknownFields()
		if err == nil && decoder.Decode(decoded) == nil && equality.Semantic.DeepEqual(meant, decoded) {
			return filled
		}
	}
	return patch
}

// locateField returns the map in content that is to hold the field at a path such as "status.members[0].roles",
// and the field's name. It adds missing maps on the way, and returns nil for an item that content lacks.
func locateField(content fields.Map, path string) (parent fields.Map, name string) {
	// The server does not quote a key with dots in it, so the keys that exist go first.
	for key, child := range content {
		if child, isMap := child.(fields.Map); isMap && strings.HasPrefix(path, key+".") {
			return locateField(child, strings.TrimPrefix(path, key+"."))
		}
		items, _ := child.([]any)
		for i, item := range items {
			if rest, found := strings.CutPrefix(path, fmt.Sprintf("%s[%d].", key, i)); found {
				child, _ := item.(fields.Map)
				return locateField(child, rest)
			}
		}
	}
	key, rest, nested := strings.Cut(path, ".")
	if content == nil || strings.Contains(key, "[") {
		return nil, ""
	}
	if !nested {
		return content, key
	}
	child := fields.Map{}
	content[key] = child
	return locateField(child, rest)
}
