package kube

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	labelvalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/watch"
)

var fingerprintSeed = maphash.MakeSeed()

// write is an object that is not as desired.
type write struct {
	desired *Desired
	ref     watch.Ref
	// live is nil if the object is absent.
	live        *watch.Snapshot
	body        *unstructured.Unstructured
	manager     string
	digest      string
	fingerprint uint64
}

// prepare checks an object, and returns the write that it needs, or nil.
func (h *Handle) prepare(ctx context.Context, d *Desired) (watch.Ref, *write, error) {
	ref, err := h.scope.refOf(d.Object)
	if err != nil {
		return ref, nil, err
	}
	h.scope.noteSecret(ref, d.Object)
	var live *watch.Snapshot
	if h.planning {
		live, err = h.readForSure(ctx, ref)
	} else {
		live, err = h.read(ctx, h.scope.cluster.cache.Labelled, ref)
	}
	if err != nil {
		return ref, nil, err
	}
	fingerprint, err := h.fingerprint(d)
	if err != nil {
		return ref, nil, component.Terminal(err)
	}
	if live != nil && !d.Resend && live.Verified(fingerprint) {
		return ref, nil, nil
	}

	w := &write{desired: d, ref: ref, live: live, fingerprint: fingerprint}
	if w.body, err = intended(d, ref); err != nil {
		return ref, nil, err
	}
	if err := h.stamp(w); err != nil {
		return ref, nil, err
	}
	if !d.Resend && h.inPlace(w.live, w.manager, w.body.Object, d.predecessors()) {
		live.Verify(fingerprint)
		return ref, nil, nil
	}
	return ref, w, nil
}

// fingerprint identifies all that goes into a write, within this process. It is the fast path of an idle
// pass, so it neither converts the object nor needs to be stable.
func (h *Handle) fingerprint(d *Desired) (uint64, error) {
	var data []byte
	var err error
	// A custom type can have Marshal too, promoted from its ObjectMeta.
	if proto, ok := d.Object.(interface{ Marshal() ([]byte, error) }); ok && fields.IsBuiltIn(reflect.Indirect(reflect.ValueOf(d.Object)).Type()) {
		data, err = proto.Marshal()
	} else {
		data, err = json.Marshal(d.Object)
	}
	var hash maphash.Hash
	hash.SetSeed(fingerprintSeed)
	_, _ = hash.Write(data)
	maphash.WriteComparable(&hash, [...]string{
		h.scope.stamp, h.component.definition.Name, string(d.Policy.Adopt), string(d.Policy.Keep), strings.Join(d.Policy.AdoptFrom, "\x00"),
	})
	maphash.WriteComparable(&hash, [...]bool{d.Policy.Shared, d.HoldsData, d.Partial})
	if owner := h.scope.ownerReference; owner != nil {
		maphash.WriteComparable(&hash, owner.UID)
	}
	return hash.Sum64(), err
}

// intended returns the object as its author meant it, or what is wrong with it.
func intended(d *Desired, ref watch.Ref) (*unstructured.Unstructured, error) {
	encoded, err := fields.Encode(d.Object)
	if err == nil && ref.GroupKind() == secretKind {
		err = fields.FoldStringData(encoded)
	}
	if err == nil && hasKnownLists(ref.GroupKind()) {
		err = fields.CheckDuplicates(encoded)
	}
	if err != nil {
		return nil, component.Terminal(err)
	}
	fields.DropServerFields(encoded)
	u := &unstructured.Unstructured{Object: encoded}
	u.SetGroupVersionKind(ref.GroupVersionKind)
	u.SetNamespace(ref.Namespace)
	// An object that was read from a cluster brings its stamp along.
	if metadata, _ := encoded["metadata"].(fields.Map); metadata != nil {
		annotations, _ := metadata["annotations"].(fields.Map)
		maps.DeleteFunc(annotations, func(name string, _ any) bool { return isStampAnnotation(name) })
	}
	return u, checkMetadata(u, d.Policy)
}

func checkMetadata(u *unstructured.Unstructured, policy Policy) error {
	if err := policy.check(); err != nil {
		return err
	}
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

// stamp checks that the object may be written, and marks its body as ours.
func (h *Handle) stamp(w *write) error {
	s, policy := h.scope, w.desired.Policy
	adopting := false
	if w.live != nil {
		var err error
		if adopting, err = h.checkOwnership(w.live, policy); err != nil {
			return err
		}
	}

	reference := s.referenceFor(w.ref)
	collected := reference != nil && !policy.Shared && !w.desired.kept(w.ref.GroupKind())
	encoded, err := json.Marshal(w.body.Object)
	if err != nil {
		return component.Terminal(err)
	}
	w.digest = names.Digest(string(encoded), strconv.FormatBool(collected))
	setMetadata(w.body, "labels", operatorLabel, s.key.operator)
	setMetadata(w.body, "annotations", digestAnnotation, w.digest)

	if policy.Shared {
		w.manager = h.holderManager()
		setMetadata(w.body, "annotations", holderPrefix+h.ID(), w.digest)
		if adopting || w.live != nil && w.live.Annotation(adoptedAnnotation) != "" {
			setMetadata(w.body, "annotations", adoptedAnnotation, "true")
		}
		return nil
	}
	w.manager = s.manager()
	setMetadata(w.body, "annotations", ownerAnnotation, s.stamp)
	setMetadata(w.body, "annotations", componentAnnotation, h.component.definition.Name)
	// An object can have only one controller.
	if collected && metav1.GetControllerOf(w.body) == nil && (w.live == nil || s.otherController(w.live) == nil) {
		w.body.SetOwnerReferences(append(w.body.GetOwnerReferences(), *reference))
	}
	return nil
}

// inPlace reports whether applying body would change nothing. The digest in body shows a dropped field,
// the values show an edit, and ownership shows an addition to something atomic.
func (h *Handle) inPlace(live *watch.Snapshot, manager string, body fields.Map, predecessors []string) bool {
	if live == nil || live.Terminating() || !fields.Contains(live.Object, body) {
		return false
	}
	return h.hidesManagers(live) ||
		live.Managers.Cover(manager, body) && !slices.ContainsFunc(live.Managers, fields.Named(predecessors...))
}

// hidesManagers reports whether live came through a client that does not show who owns what, as the fake does.
func (h *Handle) hidesManagers(live *watch.Snapshot) bool {
	return len(live.Managers) == 0 && !h.scope.cluster.cache.Watching()
}
