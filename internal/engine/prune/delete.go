package prune

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Delete is for an object that Go code wants gone. It sets the annotations, deletes the object, and returns what is left of it.
func (p *Pruner) Delete(ctx context.Context, ref object.Ref, live *object.Live, annotations map[string]string) (*object.Live, error) {
	return p.DeleteTarget(ctx, ref, live, Target{Item: record.Item{BeforeDelete: annotations}, Declared: true})
}

// DeleteTarget is Delete for an object whose target says who has asked.
func (p *Pruner) DeleteTarget(ctx context.Context, ref object.Ref, live *object.Live, t Target) (*object.Live, error) {
	p.Backoff.Forget(ref)
	if live.Terminating() {
		return live, nil
	}
	writer, err := p.Writer.Admit(ctx, p.deletion(ref, live, t))
	if err == nil && p.Removal != 0 {
		err = p.markClaims(ctx, ref, live)
	}
	if err != nil {
		return nil, err
	}
	live, err = apiclient.Edit(ctx, writer, ref, live, func(u *unstructured.Unstructured) {
		for name, value := range t.beforeDelete(live) {
			object.SetAnnotation(u, name, value)
		}
	})
	if err != nil {
		return nil, err
	}
	return writer.Delete(ctx, apiclient.DeleteRequest{Ref: ref, Live: live})
}

func (p *Pruner) deletion(ref object.Ref, live *object.Live, t Target) gate.Write {
	return gate.Write{Action: component.Deleted, Ref: ref, Live: live, Removal: p.Removal, Recorded: !t.Declared, WithData: t.WithData}
}

// AdmitAll asks the gates about all deletions, so that a component goes either whole or not at all. It leaves out the
// guards, since what is in use becomes free only when the component's workloads have gone.
func (p *Pruner) AdmitAll(ctx context.Context, targets []Target, elsewhere Elsewhere) error {
	gates := *p.Writer
	gates.Guards = nil
	for i := 0; i < len(targets) && len(gates.Gates) > 0; i++ {
		ref, live, err := p.read(ctx, targets[i])
		if live != nil && !live.Terminating() && Decide(p.Identity, targets[i], live, elsewhere(targets[i].ID(), live)) == Delete {
			_, err = gates.Admit(ctx, p.deletion(ref, live, targets[i]))
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

// SpareData keeps an object from the garbage collector, unless the guards would let it be deleted.
func (p *Pruner) SpareData(ctx context.Context, ref object.Ref, live *object.Live) error {
	deletion := p.deletion(ref, live, Target{})
	deletion.Origin = &p.Writer.Origin
	if err := p.Writer.Guards.Admit(ctx, deletion); err == nil || gate.IsInUse(err) {
		return nil
	}
	return p.keep(ctx, ref, live)
}
