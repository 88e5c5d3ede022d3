package kube

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/watch"
)

// Handle is what a [Hook] works with. It is good for that one call. Reads through it are repeatable, and
// each write holds only if the object is still as it was read; otherwise the hook starts over.
type Handle struct {
	scope     *Scope
	component *Component
	// planning turns writes into entries of plan.
	planning bool
	// explaining allows requests to find out why something is not ready.
	explaining bool
	// wholeScope says that all other components are being removed too.
	wholeScope bool
	stateID    string

	mu      sync.Mutex
	seen    map[watch.Ref]*watch.Snapshot
	applied []item
	plan    component.Plan
}

// Presence says whether an object exists, and whose it is.
type Presence int

// The results of [Handle.Get].
const (
	Absent Presence = iota
	Ours
	Foreign
)

// Get reads the object that obj names into obj, which it leaves alone if there is none. It is for objects
// that the component writes; [Scope.Get] is for all others.
func (h *Handle) Get(ctx context.Context, obj client.Object) (Presence, error) {
	_, live, err := h.find(ctx, obj)
	switch {
	case isKindGone(err):
		return Absent, nil
	case err != nil || live == nil:
		return Absent, err
	case h.isOurs(live):
		return Ours, decode(live, obj)
	default:
		return Foreign, decode(live, obj)
	}
}

// Fetch reads the object that obj names with one request, and starts no watch. It is for what is seldom
// needed, or may be read but not watched.
func (h *Handle) Fetch(ctx context.Context, obj client.Object) error {
	ref, err := h.scope.refOf(obj)
	if err != nil {
		return named(ref, err)
	}
	live, err := h.scope.cluster.cache.Fetch(ctx, ref)
	if err == nil && live == nil {
		err = h.scope.notFound(ref)
	}
	if err != nil {
		return named(ref, err)
	}
	h.scope.noteSecret(ref, live.Unstructured)
	return decode(live, obj)
}

// List reads objects into list with one request, and starts no watch.
func (h *Handle) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	kind, err := h.scope.cluster.kinds.of(list)
	if err != nil {
		return err
	}
	// Unstructured, since a manager's client would start an informer for a typed list.
	found := &unstructured.UnstructuredList{}
	found.SetGroupVersionKind(kind)
	if err := h.scope.cluster.client.List(ctx, found, opts...); err != nil {
		return err
	}
	for i := range found.Items {
		h.scope.noteSecret(watch.Ref{GroupVersionKind: found.Items[i].GroupVersionKind()}, &found.Items[i])
	}
	return decodeContent(found.UnstructuredContent(), list)
}

// Patch sends what change does to obj, which Get has filled, as a merge patch. It sends nothing if that is
// nothing. It is for one-off changes that are not desired state, and does not check whose the object is.
func (h *Handle) Patch(ctx context.Context, obj client.Object, change func()) error {
	return h.patch(ctx, obj, change, false)
}

// PatchStatus is Patch on the status subresource.
func (h *Handle) PatchStatus(ctx context.Context, obj client.Object, change func()) error {
	return h.patch(ctx, obj, change, true)
}

func (h *Handle) patch(ctx context.Context, obj client.Object, change func(), status bool) error {
	ref, live, err := h.find(ctx, obj)
	switch {
	case err != nil, live == nil && h.planning:
		return err
	case live == nil:
		return named(ref, h.scope.notFound(ref))
	}
	obj.SetResourceVersion(live.GetResourceVersion())
	before, _ := obj.DeepCopyObject().(client.Object)
	change()
	h.scope.noteSecret(ref, obj)
	if h.planning {
		return h.planPatch(ref, before, obj)
	}
	if live, err = h.scope.patch(ctx, ref, live, before, obj, status); err != nil {
		return named(ref, err)
	}
	h.pin(ref, live)
	return decode(live, obj)
}

// Planning reports whether the hook runs for a plan, in which it must have no effects of its own.
func (h *Handle) Planning() bool { return h.planning }

// MarkExternal has the record say that the component is about to have effects outside Kubernetes.
// It is for one that has them only at times; see [Definition.External].
func (h *Handle) MarkExternal(ctx context.Context) error {
	if e, err := h.entry(ctx); err != nil || e.External {
		return err
	}
	return h.updateEntry(ctx, func(e *entry) { e.External = true })
}

// TearingDown reports whether the scope was made [ForTeardown].
func (h *Handle) TearingDown() bool { return h.scope.tearingDown }

// StateID identifies the state that is being restored. It is empty in other verbs.
func (h *Handle) StateID() string { return h.stateID }

// Recording reports whether the scope has a record, and so can keep notes.
func (h *Handle) Recording() bool { return !h.scope.recordless }

// Note returns what SetNote has stored under key, or "".
func (h *Handle) Note(ctx context.Context, key string) (string, error) {
	e, err := h.entry(ctx)
	return e.Notes[key], err
}

// SetNote keeps a small value in the record until the component is destroyed; "" removes it.
// Notes travel in a migration's state. The record is a ConfigMap, so they must not be secret.
func (h *Handle) SetNote(ctx context.Context, key, value string) error {
	if !h.Recording() {
		return component.Terminal(errors.New("it keeps notes, so its scope needs a record"))
	}
	if current, err := h.Note(ctx, key); err != nil || current == value {
		return err
	}
	return h.updateEntry(ctx, func(e *entry) { e.setNote(key, value) })
}

// find returns any object, with or without our label.
func (h *Handle) find(ctx context.Context, obj client.Object) (watch.Ref, *watch.Snapshot, error) {
	ref, err := h.scope.refOf(obj)
	if err != nil {
		return ref, nil, named(ref, err)
	}
	live, err := h.read(ctx, h.scope.cluster.cache.Either, ref)
	return ref, live, named(ref, err)
}

func (h *Handle) read(ctx context.Context, from readFunc, ref watch.Ref) (*watch.Snapshot, error) {
	h.mu.Lock()
	live, pinned := h.seen[ref]
	h.mu.Unlock()
	if pinned {
		return live, nil
	}
	live, err := h.scope.look(ctx, from, ref)
	if err == nil {
		h.pin(ref, live)
	}
	return live, err
}

// readForSure is for where the cache's "absent" is not enough, since the object may have lost our label.
func (h *Handle) readForSure(ctx context.Context, ref watch.Ref) (*watch.Snapshot, error) {
	cache := h.scope.cluster.cache
	return h.read(ctx, func(ctx context.Context, key scopeKey, ref watch.Ref) (*watch.Snapshot, error) {
		live, err := cache.Labelled(ctx, key, ref)
		if err == nil && live == nil && cache.Watching() {
			return cache.Fetch(ctx, ref)
		}
		return live, err
	}, ref)
}

func (h *Handle) pin(ref watch.Ref, live *watch.Snapshot) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.seen == nil {
		h.seen = map[watch.Ref]*watch.Snapshot{}
	}
	h.seen[ref] = live
}

// everything returns what the component declares, and what else the record lists for it.
func (h *Handle) everything(ctx context.Context) ([]item, error) {
	declared, err := h.component.declared()
	if err != nil {
		return nil, err
	}
	e, err := h.entry(ctx)
	if rest := without(e.Objects, declared); len(rest) > 0 {
		return slices.Concat(declared, rest), err
	}
	return declared, err
}

func without(items, others []item) []item {
	var rest []item
	for i := range items {
		if indexOf(others, items[i].id(), i) < 0 {
			rest = append(rest, items[i])
		}
	}
	return rest
}
