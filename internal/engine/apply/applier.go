package apply

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/stored"
)

// Applier applies objects for one component.
type Applier struct {
	Identity     ownership.Identity
	Reader       apiclient.Reader
	Writer       *gate.Writer
	Mutators     []Mutator
	DryRunner    apiclient.DryRunner
	Capabilities apiclient.Capabilities
	Resolver     *object.Resolver
	Backoff      revert.Backoff
	Peers        ownership.Peers
	TakeTurn     apiclient.TakeTurn
	// MakeRoom deletes one unwanted object that blocks the write of another, and reports whether it has.
	MakeRoom func(context.Context, object.Ref, Blocker) (bool, error)
}

// Batch holds the writes that some objects need.
type Batch []*Write

// Prepare reads and checks all objects. It writes nothing.
func (a *Applier) Prepare(ctx context.Context, objects []Object) (Batch, error) {
	var batch Batch
	listed := make(map[object.ID]*Object, len(objects))
	for i := range objects {
		desired := &objects[i]
		if first := listed[desired.Ref.ID()]; first != nil {
			if !a.isRepetition(first, desired) {
				return nil, desired.Ref.Wrap(component.Terminal(errors.New("the object is listed twice, and the two differ: remove one")))
			}
			continue
		}
		listed[desired.Ref.ID()] = desired
		w, err := a.prepare(ctx, desired)
		if err != nil {
			return nil, desired.Ref.Wrap(err)
		}
		if w != nil {
			batch = append(batch, w)
		}
	}
	return batch, nil
}

// isRepetition reports whether two objects mean the same, as when the files of a release each bring a CRD.
func (a *Applier) isRepetition(first, second *Object) bool {
	hash, err := first.fingerprint(a.Identity)
	if same, _ := second.fingerprint(a.Identity); err == nil && hash == same {
		return true
	}
	_, digest, err := first.Encode(a.Identity)
	_, same, _ := second.Encode(a.Identity)
	return err == nil && digest == same && first.Policy == second.Policy
}

func (a *Applier) prepare(ctx context.Context, desired *Object) (*Write, error) {
	live, err := a.Reader.Get(ctx, desired.Ref, apiclient.Labelled)
	if err != nil {
		return nil, err
	}
	if err := a.amend(ctx, desired); err != nil {
		return nil, err
	}
	fingerprint, err := desired.fingerprint(a.Identity)
	if err != nil || live != nil && !desired.Resend && live.Verified(fingerprint) {
		return nil, err
	}
	w, err := Decide(a.Identity, desired, live, a.Capabilities)
	if errors.Is(err, component.ErrNotOurs) && a.isSharedByPredecessorsOnly(ctx, live) {
		successor := *desired
		successor.Policy.AdoptAlways = true
		w, err = Decide(a.Identity, &successor, live, a.Capabilities)
	}
	inPlace := w == nil
	if err == nil && w != nil && w.Unconfirmed {
		w.OnlyMarks, err = apiclient.ChangesNothing(ctx, a.DryRunner, w.confirmation())
		inPlace = w.OnlyMarks && w.hasMarks()
	}
	if err != nil {
		return nil, err
	}
	if inPlace {
		verify(desired.Ref, live, fingerprint)
		return nil, nil
	}
	w.fingerprint = fingerprint
	return w, nil
}

// isSharedByPredecessorsOnly holds for the object of a component that is renamed and stops sharing at once.
func (a *Applier) isSharedByPredecessorsOnly(ctx context.Context, live *object.Live) bool {
	others := a.Identity.OtherCoOwners(live)
	shared := len(others) > 0 && live.Annotation(stored.OwnerAnnotation) == ""
	for _, id := range a.Peers.Predecessors(ctx) {
		delete(others, id)
	}
	return shared && len(others) == 0
}

// verify notes that live needs no write, unless a change of its status alone can change that.
func verify(ref object.Ref, live *object.Live, fingerprint object.Fingerprint) {
	if !isUnboundClaim(ref, live) {
		live.Verify(fingerprint)
	}
}

// Split takes the creation of a namespace out of the batch.
func (b Batch) Split(namespace string) (creation, rest Batch) {
	i := slices.IndexFunc(b, func(w *Write) bool {
		return w.Ref.GroupKind() == object.Namespace && w.Ref.Name == namespace && w.Live == nil
	})
	if i < 0 {
		return nil, b
	}
	return b[i : i+1], slices.Concat(b[:i], b[i+1:])
}

// Run writes stage by stage, and stops after a stage in which a write has failed.
func (a *Applier) Run(ctx context.Context, batch Batch) error {
	if len(batch) == 0 {
		return nil
	}
	var mu sync.Mutex
	var delayed []error
	for _, stage := range object.Stages(batch, func(w *Write) object.Stage { return object.StageOfContent(w.Ref.GroupKind(), w.Body.Object) }) {
		err := apiclient.InParallel(ctx, stage, func(w *Write) error {
			err := w.Ref.Wrap(a.writeInTurn(ctx, w))
			if !holdsUpNoOther(err) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			delayed = append(delayed, err)
			return nil
		})
		if err != nil {
			return err
		}
	}
	// In a fixed order, so that the status stays the same from one reconcile to the next.
	slices.SortFunc(delayed, func(a, b error) int { return strings.Compare(a.Error(), b.Error()) })
	return apiclient.Worst(delayed...)
}

// holdsUpNoOther is true for a write that is held, and for a contested object, which exists or would not for long.
func holdsUpNoOther(err error) bool { return errors.Is(err, revert.ErrContested) || gate.IsHeld(err) }
