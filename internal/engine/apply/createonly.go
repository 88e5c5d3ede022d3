package apply

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
)

var (
	// identityFields are the top-level fields that are not content.
	identityFields = []string{"apiVersion", "kind", "metadata", "status"}
	// metadataContent is the metadata that does not say which object it is, or whose.
	metadataContent = []string{"labels", "annotations", "finalizers"}
)

func (o *Object) hasCreateOnly() bool { return o.CreateOnly || len(o.CreateOnlyFields) > 0 }

// createOnlyPatterns returns the fields that only a create sets, of an object that has these versions.
func (o *Object) createOnlyPatterns(versions ...fields.Map) (patterns []fields.Pattern, err error) {
	for _, path := range o.CreateOnlyFields {
		p, err := fields.ParsePattern(path)
		switch {
		case err != nil:
			return nil, component.Invalid("Policy.CreateOnlyFields", "%w", err)
		case p[0].Field == "stringData" && o.Ref.GroupKind() == object.Secret:
			p[0].Field = "data"
		case p[0].Field == "metadata" && len(p) > 1 && slices.Contains(metadataContent, p[1].Field):
		case slices.Contains(identityFields, p[0].Field):
			return nil, component.Invalid("Policy.CreateOnlyFields", "%q is not content: of the metadata, only labels, annotations and finalizers are", path)
		}
		patterns = append(patterns, p)
	}
	if !o.CreateOnly {
		return patterns, nil
	}
	for _, name := range metadataContent {
		patterns = append(patterns, fields.Pattern{{Field: "metadata"}, {Field: name}})
	}
	for _, content := range versions {
		for name := range content {
			if !slices.Contains(identityFields, name) {
				patterns = append(patterns, fields.Pattern{{Field: name}})
			}
		}
	}
	return patterns, nil
}

// withoutCreateOnly returns the part of body whose change calls for a write.
func (o *Object) withoutCreateOnly(body *unstructured.Unstructured) (fields.Map, error) {
	if !o.hasCreateOnly() {
		return body.Object, nil
	}
	patterns, err := o.createOnlyPatterns(body.Object)
	rest := body.DeepCopy().Object
	for _, p := range patterns {
		p.Remove(rest)
	}
	return rest, err
}

// preserveCreateOnly makes the body leave the create-only fields of the live object as they are.
func (w *Write) preserveCreateOnly(can apiclient.Capabilities) {
	if !w.hasCreateOnly() {
		return
	}
	w.creationBody = w.Body.DeepCopy()
	var owners fields.Owners
	if managers := w.Live.Managers(); !can.HidesManagers(w.Live) && len(managers) > 0 {
		// What the write takes over from other managers would be removed too, were it not sent.
		owners.Applier, owners.Anyone = managers.Fields(fields.Either(w.ours(), w.inherited(), isRestorer)), managers.Fields(fields.Anyone)
	}
	patterns, _ := w.createOnlyPatterns(w.Body.Object, w.Live.Content()) // Encode has checked them.
	for _, p := range patterns {
		p.Preserve(w.Live.Content(), w.Body.Object, owners)
	}

	// The ownership marks are not content, and stay as they were meant.
	maps.DeleteFunc(object.MapAt(w.Body.Object, "metadata", "annotations"), func(name string, _ any) bool { return ownership.IsMark(name) })
	for name, value := range w.creationBody.GetAnnotations() {
		if ownership.IsMark(name) {
			object.SetAnnotation(w.Body, name, value)
		}
	}
	w.id.Label(w.Body, w.Policy.Shared)
}
