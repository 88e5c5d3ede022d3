package kube

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/watch"
)

const recordFinalizer = "deploykit.io/record"

var emptyRecord = &record{Version: recordVersion}

func (s *Scope) recordRef() watch.Ref {
	name := names.Unique("deploykit-"+s.key.Name, names.Digest(s.stamp)[:12], validation.DNS1123LabelMaxLength)
	return watch.Ref{
		GroupVersionKind: configMapKind.WithVersion("v1"),
		NamespacedName:   types.NamespacedName{Namespace: s.recordNamespace, Name: name},
	}
}

// record returns the current record, which is empty if there is none.
func (s *Scope) record(ctx context.Context) (*record, error) {
	r, _, err := s.readRecord(ctx)
	return r, err
}

func (s *Scope) readRecord(ctx context.Context) (*record, *watch.Snapshot, error) {
	if s.invalid != nil {
		return nil, nil, s.invalid
	}
	if r := s.volatile.Load(); r != nil {
		return r, nil, nil
	}
	if s.recordless {
		return emptyRecord, nil, nil
	}
	ref := s.recordAt()
	live, err := s.look(ctx, s.cluster.cache.Labelled, ref)
	if err != nil || live == nil {
		return emptyRecord, nil, recordError(ref, err)
	}
	type decoded struct {
		record *record
		err    error
	}
	result := watch.Derive(live, func() decoded {
		if live.Annotation(ownerAnnotation) != s.stamp {
			return decoded{err: component.ErrNotOurs}
		}
		text, _, _ := unstructured.NestedString(live.Object, "data", recordDataKey)
		r, err := decodeRecord(text)
		return decoded{r, err}
	})
	return result.record, live, recordError(ref, result.err)
}

// updateRecord stores what change makes of the record, if that differs. A record without entries is deleted.
func (s *Scope) updateRecord(ctx context.Context, change func(*record)) error {
	s.recordMu.Lock()
	defer s.recordMu.Unlock()

	current, live, err := s.readRecord(ctx)
	if err != nil {
		return err
	}
	next := current.clone()
	change(next)
	next.dropBlanks()
	if s.recordless || s.volatile.Load() != nil {
		s.volatile.Store(next)
		return nil
	}
	if len(next.Components) == 0 {
		return recordError(s.recordAt(), s.deleteRecord(ctx, live))
	}
	if reflect.DeepEqual(current, next) && s.recordIsMarked(live) {
		return nil
	}
	return recordError(s.recordAt(), s.writeRecord(ctx, live, next))
}

// recordIsMarked reports whether the record's metadata is as writeRecord leaves it.
func (s *Scope) recordIsMarked(live *watch.Snapshot) bool {
	if live == nil || live.Terminating() {
		return true
	}
	reference := s.referenceFor(s.recordAt())
	return live.Label(operatorLabel) == s.key.operator &&
		(!s.finalizer || slices.Contains(live.GetFinalizers(), recordFinalizer)) &&
		(reference == nil || metav1.IsControlledBy(live, &metav1.ObjectMeta{UID: reference.UID}))
}

func (s *Scope) writeRecord(ctx context.Context, live *watch.Snapshot, r *record) error {
	text, err := r.encode()
	if err != nil {
		return err
	}
	ref := s.recordAt()
	fill := func(u *unstructured.Unstructured) {
		u.Object["data"] = map[string]any{recordDataKey: text}
		setMetadata(u, "labels", operatorLabel, s.key.operator)
		setMetadata(u, "annotations", ownerAnnotation, s.stamp)
		if reference := s.referenceFor(ref); reference != nil {
			u.SetOwnerReferences([]metav1.OwnerReference{*reference})
		}
		if s.finalizer && u.GetDeletionTimestamp() == nil {
			controllerutil.AddFinalizer(u, recordFinalizer)
		}
	}
	if live != nil {
		_, err = s.edit(ctx, ref, live, fill)
		return err
	}
	u := ref.Empty()
	fill(u)
	_, err = s.create(ctx, ref, u)
	return err
}

func (s *Scope) deleteRecord(ctx context.Context, live *watch.Snapshot) error {
	if live == nil {
		return nil
	}
	// Emptied first: if someone else's finalizer holds it, it must not go on naming what is gone.
	if len(live.GetFinalizers()) > 0 {
		text, err := emptyRecord.encode()
		if err != nil {
			return err
		}
		terminating := live.Terminating()
		live, err = s.edit(ctx, s.recordAt(), live, func(u *unstructured.Unstructured) {
			u.Object["data"] = map[string]any{recordDataKey: text}
			controllerutil.RemoveFinalizer(u, recordFinalizer)
		})
		if err != nil || terminating {
			return err
		}
	}
	_, err := s.delete(ctx, s.recordAt(), live)
	return err
}

// namespaceIsGone reports whether a create failed since its namespace is absent or being deleted.
func namespaceIsGone(err error) bool {
	return apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

func recordError(ref watch.Ref, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("record %s: %w", ref, err)
}
