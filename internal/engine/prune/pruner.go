package prune

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/fields"
)

// Elsewhere reports whether another component of the scope has taken an object over, or is about to.
type Elsewhere func(id object.ID, live *object.Live) bool

// Pruner removes objects for one component.
type Pruner struct {
	Identity ownership.Identity
	Reader   apiclient.Reader
	Writer   *gate.Writer
	Resolver *object.Resolver
	Injector *inject.Injector
	Backoff  revert.Backoff
	TakeTurn apiclient.TakeTurn
	// Removal tells the gates why the objects go. It is zero for a deletion that a hook has asked for.
	Removal gate.Removal
}

// Remaining lists the objects that pruning has not got rid of.
type Remaining struct {
	// Terminating are deleted, but finalizers still hold them. Status is the pending status of one of them.
	Terminating []record.Item
	Status      error
	// Held are the stale objects that a gate keeps for now.
	Held []record.Item
}

// Run removes the targets by stage, in reverse. If a terminating object keeps it from starting on the
// next stage, it returns that object's pending status.
func (p *Pruner) Run(ctx context.Context, targets []Target, elsewhere Elsewhere) (Remaining, error) {
	var mu sync.Mutex
	var left Remaining
	for _, stage := range slices.Backward(object.Stages(targets, func(t Target) object.Stage { return object.StageOf(t.Ref().GroupKind()) })) {
		if left.Status != nil && slices.ContainsFunc(stage, func(t Target) bool { return t.Removal != record.Keep }) {
			return Remaining{}, left.Status
		}
		err := apiclient.InParallel(ctx, stage, func(t Target) error {
			remaining, err := p.remove(ctx, t, elsewhere)
			mu.Lock()
			defer mu.Unlock()
			if p.Removal == gate.Stale && t.Removal != record.Withdraw && gate.IsHeld(err) {
				left.Held, err = append(left.Held, t.Item), nil
			} else if remaining != nil {
				left.Terminating, left.Status = append(left.Terminating, t.Item), object.AwaitDeletion(t.Ref(), remaining)
			}
			return t.Ref().Wrap(err)
		})
		if err != nil {
			return Remaining{}, err
		}
	}
	return left, nil
}

// Read returns the object of an item, or nil if the object or its kind is gone.
func Read(ctx context.Context, reader apiclient.Reader, resolver *object.Resolver, it record.Item, from apiclient.Source) (object.Ref, *object.Live, error) {
	if it.Removal == record.Withdraw {
		from = apiclient.Named
	}
	return apiclient.GetInAnyVersion(ctx, reader, resolver, it.Ref(), from)
}

// remove returns what is left of an object that it has deleted.
func (p *Pruner) remove(ctx context.Context, t Target, elsewhere Elsewhere) (*object.Live, error) {
	p.Backoff.Forget(t.Ref())
	ref, live, err := p.read(ctx, t)
	if err != nil || live == nil {
		return nil, err
	}
	if p.Identity.CoOwns(live) {
		var done func()
		live, done = p.TakeTurn(ctx, ref, live)
		defer done()
	}
	switch Decide(p.Identity, t, live, elsewhere(t.ID(), live)) {
	case Delete:
		remaining, err := p.Delete(ctx, ref, live, t.BeforeDelete)
		if err == nil && !live.Terminating() {
			p.Writer.Tell(gate.Event{Type: gate.EventPruned, Object: ref})
		}
		return remaining, err
	case Uninject:
		err = p.Injector.Remove(ctx, ref, live)
	case Release:
		err = p.release(ctx, ref, live)
	case Orphan:
		err = p.Orphan(ctx, ref, live)
	case Skip:
	}
	return nil, err
}

func (p *Pruner) read(ctx context.Context, t Target) (object.Ref, *object.Live, error) {
	from := apiclient.Labelled
	if t.Removal == record.Delete && t.Recorded != "" {
		from = apiclient.Confirmed
	}
	return Read(ctx, p.Reader, p.Resolver, t.Item, from)
}

// release is conditional, so of two co-owners who leave at once, one starts over and finds itself the last.
func (p *Pruner) release(ctx context.Context, ref object.Ref, live *object.Live) error {
	released := live.DeepCopy()
	if err := ownership.Release(p.Identity, released, live); err != nil {
		return err
	}
	writer, err := p.admit(ctx, ref, live, released.Object)
	if err == nil {
		_, err = writer.Patch(ctx, apiclient.PatchRequest{Ref: ref, Live: live, Before: live.Unstructured(), After: released})
	}
	return err
}

// admit asks the gates about a deletion or, if there is a body, about the release of a shared object.
func (p *Pruner) admit(ctx context.Context, ref object.Ref, live *object.Live, body fields.Map) (apiclient.Writer, error) {
	change := gate.Write{Action: component.Deleted, Ref: ref, Live: live, Body: body, Removal: p.Removal}
	if body != nil {
		change.Action, change.Effect = component.Configured, gate.Known(live.Content(), body)
	}
	return p.Writer.Admit(ctx, change)
}

// AdmitAll asks the gates about all deletions, so that a component goes either whole or not at all.
func (p *Pruner) AdmitAll(ctx context.Context, targets []Target, elsewhere Elsewhere) error {
	for i := 0; i < len(targets) && len(p.Writer.Gates) > 0; i++ {
		ref, live, err := p.read(ctx, targets[i])
		if live != nil && !live.Terminating() && Decide(p.Identity, targets[i], live, elsewhere(targets[i].ID(), live)) == Delete {
			_, err = p.admit(ctx, ref, live, nil)
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

// Delete sets the annotations, deletes the object, and returns what is left of it.
func (p *Pruner) Delete(ctx context.Context, ref object.Ref, live *object.Live, annotations map[string]string) (*object.Live, error) {
	p.Backoff.Forget(ref)
	if live.Terminating() {
		return live, nil
	}
	writer, err := p.admit(ctx, ref, live, nil)
	if err != nil {
		return nil, err
	}
	live, err = apiclient.Edit(ctx, writer, ref, live, func(u *unstructured.Unstructured) {
		for name, value := range annotations {
			object.SetAnnotation(u, name, value)
		}
	})
	if err != nil {
		return nil, err
	}
	return writer.Delete(ctx, apiclient.DeleteRequest{Ref: ref, Live: live})
}

// Orphan removes the reference to the scope's owner.
func (p *Pruner) Orphan(ctx context.Context, ref object.Ref, live *object.Live) error {
	_, err := apiclient.Edit(ctx, p.Writer, ref, live, func(u *unstructured.Unstructured) {
		u.SetOwnerReferences(slices.DeleteFunc(u.GetOwnerReferences(), p.Identity.IsOwner))
	})
	return err
}
