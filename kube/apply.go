package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

// discoveryLag is how soon to look again for a kind whose CRD is established. No event announces it.
const discoveryLag = 100 * time.Millisecond

// Apply brings the objects about with server-side apply, and writes only those that need it. It checks them
// all before the first write, records them, and then goes by rank: namespaces and CRDs, what pods and
// bindings refer to, bindings, workloads and the rest, custom resources, webhooks.
func (h *Handle) Apply(ctx context.Context, desired ...Desired) error {
	items := make([]item, 0, len(desired))
	listed := make(map[objectID]bool, len(desired))
	var writes []*write
	var unserved error
	for i := range desired {
		d := &desired[i]
		ref, w, err := h.prepare(ctx, d)
		if isKindGone(err) && definesKind(desired, ref) {
			if _, err = intended(d, ref); err == nil {
				unserved = awaitKind(ref)
				continue
			}
		}
		if err != nil {
			return named(ref, err)
		}
		items = append(items, d.item(ref))
		if err := h.checkSoleAuthor(ref, d, listed); err != nil {
			return named(ref, err)
		}
		if w != nil {
			writes = append(writes, w)
		}
	}

	writes, err := h.makeRoomForRecord(ctx, writes)
	if err != nil {
		return err
	}
	if err := h.enter(ctx, items); err != nil {
		return err
	}
	for _, wave := range byRank(writes, func(w *write) watch.Ref { return w.ref }) {
		if err := inParallel(wave, func(w *write) error { return named(w.ref, h.write(ctx, w)) }); err != nil {
			return err
		}
	}
	if unserved != nil {
		return cmp.Or(h.definitionsReady(ctx, items), unserved)
	}
	return nil
}

// checkSoleAuthor refuses an object that is applied twice in a pass, as each would undo the other.
func (h *Handle) checkSoleAuthor(ref watch.Ref, d *Desired, listed map[objectID]bool) error {
	id := idOf(ref)
	if listed[id] {
		return component.Terminal(errors.New("it is listed twice"))
	}
	listed[id] = true
	if d.Policy.Shared || h.planning {
		return nil
	}
	s := h.scope
	s.mu.Lock()
	defer s.mu.Unlock()
	if other := s.appliedBy[id]; other != nil && other.Name() != h.component.Name() && !other.destroyed.Load() {
		return component.Terminal(fmt.Errorf("%s has it too: drop it there, or share it in both", other.Name()))
	}
	s.appliedBy[id] = h.component
	return nil
}

// makeRoomForRecord writes the record's own namespace, the one object that must come before the record.
func (h *Handle) makeRoomForRecord(ctx context.Context, writes []*write) ([]*write, error) {
	i := slices.IndexFunc(writes, func(w *write) bool {
		return w.ref.GroupKind() == namespaceKind && w.ref.Name == h.scope.recordNamespace && w.live == nil
	})
	if i < 0 {
		return writes, nil
	}
	err := named(writes[i].ref, h.write(ctx, writes[i]))
	return slices.Delete(writes, i, i+1), err
}

// definesKind reports whether one of the objects is the CRD for ref.
func definesKind(desired []Desired, ref watch.Ref) bool {
	return slices.ContainsFunc(desired, func(d Desired) bool {
		if d.Object == nil || !strings.HasSuffix(d.Object.GetName(), "."+ref.Group) {
			return false
		}
		content, _ := fields.Encode(d.Object)
		kind, _, _ := unstructured.NestedString(content, "spec", "names", "kind")
		return kind == ref.Kind
	})
}

func awaitKind(ref watch.Ref) error {
	return &component.PendingError{Observation: component.Observation{
		Reason: "KindNotServed", Message: "waiting for the server to serve " + ref.GroupVersionKind.String(), RetryAfter: discoveryLag,
	}}
}

func (h *Handle) definitionsReady(ctx context.Context, items []item) error {
	if h.planning {
		return nil
	}
	return h.allHealthy(ctx, slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.ref().GroupKind() != definitionKind }))
}
