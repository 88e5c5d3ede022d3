package record

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has what is asked of records when their owners go.

// Is tells a record from the other ConfigMaps of an operator.
func Is(configMap *object.Live) bool {
	return configMap.Annotation(stored.OwnerAnnotation) != "" && configMap.Annotation(stored.DigestAnnotation) == ""
}

// HasFinalizer reports whether a record is kept until its scope lets go of it.
func HasFinalizer(configMap *object.Live) bool {
	type hasFinalizer bool // An idle reconcile needs it without decoding the ConfigMap.
	return bool(object.Derive(configMap, func() hasFinalizer {
		return hasFinalizer(controllerutil.ContainsFinalizer(configMap.Head(), stored.RecordFinalizer))
	}))
}

// AnyLists reports whether one of the records lists the component with that ID.
func AnyLists(configMaps []*object.Live, componentID string) bool {
	return slices.ContainsFunc(configMaps, func(live *object.Live) bool {
		if !Is(live) {
			return false
		}
		r, err := Decode(live)
		return err == nil && r.Find(live.Annotation(stored.OwnerAnnotation), componentID) != nil
	})
}

// Find returns the entry of the component with that ID, or nil.
func (r *Record) Find(scopeKey, componentID string) *Entry {
	for _, e := range r.Components {
		if ownership.ComponentID(scopeKey, e.Name) == componentID {
			return e
		}
	}
	return nil
}

// IsOrphaned reports whether the garbage collector has taken the owner reference off the record.
func (c Config) IsOrphaned(ctx context.Context, reader apiclient.Reader, from apiclient.Source) (bool, error) {
	if c.Scope.OwnerReference(c.Namespace) == nil {
		return false, nil
	}
	live, err := reader.Get(ctx, c.Ref(), from)
	return c.Scope.IsOrphan(live), c.Ref().Wrap(err)
}

// referenceFor returns the owner reference to write on the record, or nil. A missing reference may be the only trace
// of an orphaning deletion that began during this step, and another one may be a successor's. So it is changed only
// if the server still has the owner, undeleted.
func (c Config) referenceFor(ctx context.Context, reader apiclient.Reader, live *object.Live) (*metav1.OwnerReference, error) {
	reference := c.Scope.OwnerReference(c.Namespace)
	if reference == nil || live == nil || c.Scope.IsControlling(live) {
		return reference, nil
	} else if c.OwnerIsDeleted {
		return nil, nil
	}
	switch state, err := apiclient.AskAboutOwner(ctx, reader, c.Scope); {
	case err != nil:
		return nil, err
	case state == ownership.OwnerLives, state == ownership.OwnerGone && !c.Scope.IsOrphan(live):
		return reference, nil
	default:
		return nil, nil
	}
}

// Orphan takes the finalizer off the record and, if the owner still exists, the reference to the owner.
func (c Config) Orphan(ctx context.Context, reader apiclient.Reader, writer apiclient.Writer) error {
	live, err := reader.Get(ctx, c.Ref(), apiclient.Labelled)
	if err == nil && live != nil && live.Annotation(stored.OwnerAnnotation) == c.Scope.Key {
		_, err = apiclient.Edit(ctx, writer, c.Ref(), live, func(u *unstructured.Unstructured) {
			if HasFinalizer(live) {
				controllerutil.RemoveFinalizer(u, stored.RecordFinalizer)
			}
			if c.Scope.Owner != nil {
				u.SetOwnerReferences(nil)
			}
		})
	}
	return c.Ref().Wrap(err)
}
