// Package apply makes objects as desired, with server-side apply. [Decide] is pure; an [Applier] does the I/O.
package apply

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	labelvalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
)

// Object is an object that should exist.
type Object struct {
	Ref object.Ref
	// Content is typed or unstructured, and is not modified.
	Content client.Object
	Policy  ownership.Policy
	// PreviousManagers are the field managers whose fields are taken over.
	PreviousManagers []string
	// Partial says that the object's other fields are never taken over.
	Partial bool
	// Replace allows deleting and re-creating the object to change an immutable field.
	Replace bool
	// Signals are annotations that go with every write but are never compared.
	Signals map[string]string
	// Resend writes the object even if nothing has changed.
	Resend bool
	// CreateFirst sends a create, not an apply, if the object is absent.
	CreateFirst bool
	// CreateOnly leaves all the content of an existing object as it is, and CreateOnlyFields the fields at these paths.
	CreateOnly       bool
	CreateOnlyFields []string
	// RestartOnConfigChange is for the mutator of package restart.
	RestartOnConfigChange bool

	amendments []Amendment
	// hashed is the Content that hash is of.
	hashed client.Object
	hash   uint64
	// heldFields is set on the copy that leaves those fields as they are.
	heldFields []string
}

// ContentHash identifies Content within this process.
func (o *Object) ContentHash() (_ uint64, err error) {
	if o.hashed != o.Content {
		if o.hash, err = object.HashContent(o.Content); err != nil {
			return 0, err
		}
		o.hashed = o.Content
	}
	return o.hash, nil
}

// fingerprint identifies all that goes into a write.
func (o *Object) fingerprint(id ownership.Identity) (object.Fingerprint, error) {
	type inputs struct {
		content          uint64
		policy           ownership.Policy
		previousManagers string
		owner            string
		createOnly       bool
		createOnlyFields string
		amendments       string
	}
	hash, err := o.ContentHash()
	in := inputs{content: hash, policy: o.Policy, previousManagers: strings.Join(o.PreviousManagers, "\x00")}
	in.createOnly, in.createOnlyFields = o.CreateOnly, strings.Join(o.CreateOnlyFields, "\x00")
	in.amendments = o.inputs()
	if id.Owner != nil {
		in.owner = string(id.Owner.UID)
	}
	return object.Fingerprint{Writer: object.Hash([2]string{id.Key, id.Component}), Content: object.Hash(in)}, component.Terminal(err)
}

// Body returns the object as its author meant it, or what is wrong with it.
func (o *Object) Body() (*unstructured.Unstructured, error) {
	encoded, err := fields.Encode(o.Content)
	if err == nil && o.Ref.GroupKind() == object.Secret {
		err = fields.FoldStringData(encoded)
	}
	if err == nil && object.HasKnownLists(o.Ref.GroupKind()) {
		err = fields.CheckDuplicates(encoded)
	}
	if err == nil {
		err = ownership.CheckTemplates(encoded)
	}
	if err != nil {
		return nil, component.Terminal(err)
	}
	fields.DropServerFields(encoded)
	u := &unstructured.Unstructured{Object: encoded}
	u.SetGroupVersionKind(o.Ref.GroupVersionKind)
	u.SetNamespace(o.Ref.Namespace)
	// An object that was read from a cluster brings its ownership annotations along.
	maps.DeleteFunc(object.MapAt(encoded, "metadata", "annotations"), func(name string, _ any) bool { return ownership.IsMark(name) })
	return u, checkMetadata(u)
}

func checkMetadata(u *unstructured.Unstructured) error {
	path := field.NewPath("metadata")
	problems := labelvalidation.ValidateLabels(u.GetLabels(), path.Child("labels"))
	problems = append(problems, metavalidation.ValidateAnnotations(u.GetAnnotations(), path.Child("annotations"))...)
	for _, problem := range content.IsPathSegmentName(u.GetName()) {
		problems = append(problems, field.Invalid(path.Child("name"), u.GetName(), problem))
	}
	if len(problems) > 0 {
		return component.Terminal(problems[0])
	}
	return nil
}
