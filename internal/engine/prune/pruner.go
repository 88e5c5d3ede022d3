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
	"github.com/deploykit/deploykit/internal/stored"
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
	// InUse are the objects that pods still need. InUseStatus is the pending status of the first of them.
	InUse       []record.Item
	InUseStatus error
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
			switch {
			case p.Removal == gate.Stale && t.Removal != record.Withdraw && gate.IsHeld(err):
				left.Held, err = append(left.Held, t.Item), nil
			case gate.IsInUse(err):
				if left.InUse = append(left.InUse, t.Item); left.InUseStatus == nil || err.Error() < left.InUseStatus.Error() {
					left.InUseStatus = err
				}
				err = nil
			case remaining != nil:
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
		if !object.MayHavePods(it.Ref().GroupKind()) {
			return it.Ref(), nil, nil // Nothing adds to such a kind, so a tenant has written the item.
		}
		from = apiclient.Named
	}
	// Under another spelling, an object that the scope wants would pass for one that it does not.
	if resolver.IsAlias(it.Ref().GroupKind()) {
		return it.Ref(), nil, nil
	}
	ref, live, err := apiclient.GetInAnyVersion(ctx, reader, resolver, it.Ref(), from)
	if live != nil && live.Key() != ref.NamespacedName {
		live = nil
	}
	return ref, live, err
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
		remaining, err := p.DeleteTarget(ctx, ref, live, t)
		if gate.IsKept(err) {
			return nil, p.keep(ctx, ref, live)
		}
		if err == nil && !live.Terminating() {
			p.Writer.Tell(gate.Event{Type: gate.EventPruned, Object: ref})
		}
		return remaining, err
	case Uninject:
		err = p.Injector.Remove(ctx, ref, live)
	case Release:
		err = p.release(ctx, ref, live)
	case Orphan:
		err = p.orphan(ctx, ref, live, stored.KeepAlways)
	case Skip:
	}
	return nil, err
}

func (p *Pruner) read(ctx context.Context, t Target) (object.Ref, *object.Live, error) {
	from := apiclient.Labelled
	// Outside the scope's namespace, the record alone does not make the operator ask for an object.
	if namespace := p.Identity.Namespace; t.Removal == record.Delete && t.Recorded != "" && (t.Declared || namespace == "" || namespace == t.Namespace) {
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
	writer, err := p.Writer.Admit(ctx, gate.Write{
		Action: component.Configured, Ref: ref, Live: live, Body: released.Object, Effect: gate.Known(live.Content(), released.Object), Removal: p.Removal,
	})
	if err == nil {
		_, err = writer.Patch(ctx, apiclient.PatchRequest{Ref: ref, Live: live, Before: live.Unstructured(), After: released})
	}
	return err
}

// keep gives up an object whose deletion a guard has refused.
func (p *Pruner) keep(ctx context.Context, ref object.Ref, live *object.Live) error {
	mark := live.Annotation(stored.KeepAnnotation)
	if mark != stored.KeepAlways && mark != stored.KeepNeeded {
		p.Writer.Tell(gate.Event{Type: gate.EventKept, Object: ref})
		mark = stored.KeepNeeded
	}
	if p.Identity.CoOwns(live) {
		return p.release(ctx, ref, live)
	}
	return p.orphan(ctx, ref, live, mark)
}

// Orphan removes the references by which an object goes with the scope's owner.
func (p *Pruner) Orphan(ctx context.Context, ref object.Ref, live *object.Live) error {
	return p.orphan(ctx, ref, live, "")
}

func (p *Pruner) orphan(ctx context.Context, ref object.Ref, live *object.Live, mark string) error {
	_, err := apiclient.Edit(ctx, p.Writer, ref, live, func(u *unstructured.Unstructured) {
		if IsCollected(p.Identity, live) {
			u.SetOwnerReferences(slices.DeleteFunc(u.GetOwnerReferences(), p.Identity.Collects))
		}
		if mark != "" {
			object.SetAnnotation(u, stored.KeepAnnotation, mark)
		}
	})
	return err
}
