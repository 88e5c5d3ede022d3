package prune

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Elsewhere reports whether another component of the scope has taken an object over, or is about to.
type Elsewhere func(id object.ID, live *object.Live) bool

// Pruner removes objects for one component.
type Pruner struct {
	Identity ownership.Identity
	Reader   apiclient.Reader
	Writer   apiclient.Writer
	Resolver *object.Resolver
	Injector *inject.Injector
	Backoff  revert.Backoff
	TakeTurn apiclient.TakeTurn
}

// Terminating lists the deleted objects that finalizers still hold.
type Terminating struct {
	Items []record.Item
	// Status is the pending status of one of them, or nil if there is none.
	Status error
}

// Run removes the targets by stage, in reverse. If a terminating object keeps it from starting on the
// next stage, it returns that object's pending status.
func (p *Pruner) Run(ctx context.Context, targets []Target, elsewhere Elsewhere) (Terminating, error) {
	var mu sync.Mutex
	var terminating Terminating
	for _, stage := range slices.Backward(object.Stages(targets, func(t Target) object.Stage { return object.StageOf(t.Ref().GroupKind()) })) {
		if terminating.Status != nil && slices.ContainsFunc(stage, func(t Target) bool { return t.Removal != record.Keep }) {
			return Terminating{}, terminating.Status
		}
		err := apiclient.InParallel(ctx, stage, func(t Target) error {
			remaining, err := p.remove(ctx, t, elsewhere)
			if remaining != nil {
				mu.Lock()
				defer mu.Unlock()
				terminating.Items, terminating.Status = append(terminating.Items, t.Item), object.AwaitDeletion(t.Ref(), remaining)
			}
			return t.Ref().Wrap(err)
		})
		if err != nil {
			return Terminating{}, err
		}
	}
	return terminating, nil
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
	from := apiclient.Labelled
	if t.Removal == record.Delete && t.Recorded != "" {
		from = apiclient.Confirmed
	}
	ref, live, err := Read(ctx, p.Reader, p.Resolver, t.Item, from)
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
			runstate.NoteChange(ctx, runstate.Change{Action: runstate.Pruned, Object: ref.String()})
		}
		return remaining, err
	case Uninject:
		err = p.Injector.Remove(ctx, ref, live)
	case Release:
		// The write is conditional, so of two who leave at once, one starts over and finds itself the last.
		released := live.DeepCopy()
		if err = ownership.Release(p.Identity, released, live); err == nil {
			_, err = p.Writer.Patch(ctx, apiclient.PatchRequest{Ref: ref, Live: live, Before: live.Unstructured(), After: released})
		}
	case Orphan:
		err = p.Orphan(ctx, ref, live)
	case Skip:
	}
	return nil, err
}

// Delete sets the annotations, deletes the object, and returns what is left of it.
func (p *Pruner) Delete(ctx context.Context, ref object.Ref, live *object.Live, annotations map[string]string) (*object.Live, error) {
	p.Backoff.Forget(ref)
	if live.Terminating() {
		return live, nil
	}
	live, err := apiclient.Edit(ctx, p.Writer, ref, live, func(u *unstructured.Unstructured) {
		for name, value := range annotations {
			object.SetAnnotation(u, name, value)
		}
	})
	if err != nil {
		return nil, err
	}
	return p.Writer.Delete(ctx, apiclient.DeleteRequest{Ref: ref, Live: live})
}

// Orphan removes the reference to the scope's owner.
func (p *Pruner) Orphan(ctx context.Context, ref object.Ref, live *object.Live) error {
	_, err := apiclient.Edit(ctx, p.Writer, ref, live, func(u *unstructured.Unstructured) {
		u.SetOwnerReferences(slices.DeleteFunc(u.GetOwnerReferences(), p.Identity.IsOwner))
	})
	return err
}
