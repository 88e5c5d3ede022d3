package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// Config says where and how a scope's record is kept.
type Config struct {
	Scope     *ownership.Scope
	Namespace string
	// Finalizer keeps the ConfigMap until the record is empty.
	Finalizer bool
	// OwnerIsDeleted leaves the owner reference of an existing record as it is. Its absence shows an orphaning deletion.
	OwnerIsDeleted bool
	// MustLetGo, if set, is asked about a ConfigMap that is being deleted. If it says so, the finalizer goes at once.
	MustLetGo func(context.Context) bool
	// Holder is the [stored.HeldByAnnotation] that the ConfigMap must have.
	Holder string
	// Directory may be nil.
	Directory Directory
}

// Directory is where a record is listed, so that it can be found again.
type Directory interface {
	Creating(context.Context) error
	Created(context.Context, types.UID) error
	Deleted(context.Context) error
}

// SetHolder hands a record over.
func SetHolder(u *unstructured.Unstructured, holder string) {
	if object.RemoveAnnotation(u, stored.HeldByAnnotation); holder != "" {
		object.SetAnnotation(u, stored.HeldByAnnotation, holder)
	}
}

// Ref names the record's ConfigMap.
func (c Config) Ref() object.Ref {
	name := names.Unique("deploykit-"+c.Scope.Name, names.Digest(c.Scope.Key)[:12], validation.DNS1123LabelMaxLength)
	return object.Ref{
		GroupVersionKind: object.ConfigMap.WithVersion("v1"),
		NamespacedName:   types.NamespacedName{Namespace: c.Namespace, Name: name},
	}
}

// ConfigMap returns a store that keeps the record in a ConfigMap. Reads through reader must not be
// repeatable, since all components of the scope change the record.
func ConfigMap(reader apiclient.Reader, writer apiclient.Writer, config Config) Store {
	return &configMap{Config: config, ref: config.Ref(), reader: reader, writer: writer}
}

type configMap struct {
	Config
	ref    object.Ref
	reader apiclient.Reader
	writer apiclient.Writer
	queue  queue
}

func (c *configMap) Get(ctx context.Context) (*Record, error) {
	r, _, err := c.read(ctx)
	return r, c.wrap(err)
}

func (c *configMap) read(ctx context.Context) (*Record, *object.Live, error) {
	live, err := c.reader.Get(ctx, c.ref, apiclient.Labelled)
	switch {
	case err != nil || live == nil:
		return empty, nil, err
	case live.Annotation(stored.OwnerAnnotation) != c.Scope.Key, live.Annotation(stored.HeldByAnnotation) != c.Holder:
		return nil, live, component.ErrNotOurs
	}
	r, err := Decode(live)
	if isDiscarded(live) {
		return empty, live, nil
	}
	return r, live, err
}

// isDiscarded reports whether someone has deleted a damaged record, as its error advises.
func isDiscarded(live *object.Live) bool {
	if live == nil || !live.Terminating() {
		return false
	}
	_, err := Decode(live)
	return errors.Is(err, errDamaged)
}

func (c *configMap) Ensure(ctx context.Context, holds func(*Record) bool, change func(*Record)) error {
	r, live, err := c.read(ctx)
	if err == nil && live != nil && live.Terminating() && HasFinalizer(live) && c.MustLetGo != nil && c.MustLetGo(ctx) {
		return c.wrap(cmp.Or(c.delete(ctx, live), apiclient.ErrConflict))
	}
	if err != nil || holds(r) && c.isMarked(live) {
		return c.wrap(err)
	}
	return c.Update(ctx, func(r *Record) {
		if !holds(r) { // Another component may have made the change meanwhile.
			change(r)
		}
	})
}

func (c *configMap) Update(ctx context.Context, change func(*Record)) error {
	return c.wrap(c.queue.do(ctx, change, func(t *turn) error {
		current, live, err := c.read(ctx)
		if err != nil {
			return err
		}
		// The server stores and sends the whole ConfigMap for each write, so many components share their writes. A few
		// do not, which keeps the number of their writes the same from run to run.
		if len(current.Components) > manyEntries {
			if err := c.replace(ctx, live, current, current.changed(t.takeOthers()...)); !errors.Is(err, errTooLarge) {
				return err
			}
			t.leaveOthers() // Only a change that does not fit is to fail.
		}
		return c.replace(ctx, live, current, current.changed(change))
	}))
}

func (c *configMap) replace(ctx context.Context, live *object.Live, current, next *Record) error {
	switch {
	case isDiscarded(live):
		// The next attempt starts a new record.
		return cmp.Or(c.delete(ctx, live), apiclient.ErrConflict)
	case len(next.Components) == 0:
		return c.delete(ctx, live)
	case equalEntries(current.Components, next.Components) && c.isMarked(live):
		return nil
	default:
		return c.write(ctx, live, next)
	}
}

// isMarked reports whether the ConfigMap's metadata is as write leaves it.
func (c *configMap) isMarked(live *object.Live) bool {
	if live == nil || live.Terminating() {
		return true
	}
	reference := c.Scope.OwnerReference(c.Namespace)
	return live.Label(stored.OperatorLabel) == c.Scope.Operator && live.Label(stored.OwnerShardLabel) == c.Scope.Shard &&
		(!c.Finalizer || HasFinalizer(live)) && (reference == nil || c.OwnerIsDeleted || c.Scope.IsControlling(live))
}

func (c *configMap) write(ctx context.Context, live *object.Live, r *Record) error {
	var storedParts parts
	if live != nil {
		storedParts = decodeLive(live).parts
	}
	next, err := r.encode(storedParts)
	if err != nil {
		return err
	}
	reference, err := c.referenceFor(ctx, c.reader, live)
	if err != nil {
		return err
	}
	fill := func(u *unstructured.Unstructured) {
		u.Object["data"] = next.data
		unstructured.RemoveNestedField(u.Object, "metadata", "labels", stored.OwnerShardLabel)
		c.Scope.Label(u, false)
		object.SetAnnotation(u, stored.OwnerAnnotation, c.Scope.Key)
		if reference != nil {
			u.SetOwnerReferences([]metav1.OwnerReference{*reference})
		}
		if c.Finalizer && u.GetDeletionTimestamp() == nil {
			controllerutil.AddFinalizer(u, stored.RecordFinalizer)
		}
	}
	if live != nil {
		live, err = c.patch(ctx, live, next, fill)
	} else {
		u := c.ref.Empty()
		fill(u)
		live, err = c.create(ctx, u)
	}
	if err == nil {
		object.Derive(live, func() decoded { return decoded{record: r, parts: next.parts} }) // Spares the next read from decoding it.
	}
	return err
}

// patch changes the ConfigMap as fill says. Of a record in parts, it decodes and compares none that stay.
func (c *configMap) patch(ctx context.Context, live *object.Live, next encoded, fill func(*unstructured.Unstructured)) (*object.Live, error) {
	storedParts := decodeLive(live).parts
	if storedParts == nil {
		return apiclient.Edit(ctx, c.writer, c.ref, live, fill)
	}
	before, outdated := live.Head().DeepCopy(), fields.Map{}
	for key := range storedParts {
		if !next.keeps(key) {
			outdated[key] = "" // The patch sets or removes the key, whatever its text was.
		}
	}
	before.Object["data"] = outdated
	after := before.DeepCopy()
	fill(after)
	return c.writer.Patch(ctx, apiclient.PatchRequest{Ref: c.ref, Live: live, Before: before, After: after})
}

func (c *configMap) create(ctx context.Context, u *unstructured.Unstructured) (*object.Live, error) {
	if c.Directory == nil {
		return c.writer.Create(ctx, c.ref, u)
	}
	if err := c.Directory.Creating(ctx); err != nil {
		return nil, err
	}
	SetHolder(u, c.Holder)
	live, err := c.writer.Create(ctx, c.ref, u)
	if err != nil {
		return nil, err
	}
	return live, c.Directory.Created(ctx, live.UID())
}

func (c *configMap) delete(ctx context.Context, live *object.Live) error {
	if live == nil {
		return nil
	}
	err := c.deleteConfigMap(ctx, live)
	if err != nil || c.Directory == nil {
		return err
	}
	return c.Directory.Deleted(ctx)
}

func (c *configMap) deleteConfigMap(ctx context.Context, live *object.Live) error {
	// Emptied first: if someone else's finalizer holds the ConfigMap, it must not go on naming what is gone.
	if len(live.Unstructured().GetFinalizers()) > 0 {
		emptied, err := empty.encode(nil)
		if err != nil {
			return err
		}
		terminating := live.Terminating()
		live, err = apiclient.Edit(ctx, c.writer, c.ref, live, func(u *unstructured.Unstructured) {
			u.Object["data"] = emptied.data
			controllerutil.RemoveFinalizer(u, stored.RecordFinalizer)
		})
		if err != nil || terminating {
			return err
		}
	}
	_, err := c.writer.Delete(ctx, apiclient.DeleteRequest{Ref: c.ref, Live: live})
	return err
}

func (c *configMap) wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("record %w", c.ref.Wrap(err))
}
