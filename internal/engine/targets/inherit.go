package targets

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file lets the destination of a migration continue the source's record on a target. The objects keep their mark,
// and so all that derives from it. The record says who holds it, which is one scope at a time.

// offer returns what the state that is being restored says of the target.
func (l *link) offer() (_ stored.Target, found bool) {
	var offers []stored.Target
	_, _ = scope.RestoredState(l.root).Get(string(stored.TargetsNote), &offers) // A damaged part offers nothing.
	if at := slices.IndexFunc(offers, func(t stored.Target) bool { return t.Name == l.entry.Name }); at >= 0 {
		return offers[at], true
	}
	return stored.Target{}, false
}

// inherited returns nil unless a mark, which a tenant may have written, is that of this target for some owner.
func (p *place) inherited(mark string) *ownership.Scope {
	own := p.scope.Key()
	key, isValid := ownership.ParseScopeKey(mark)
	if !isValid || key.String() != mark || key.Operator != own.Operator || key.Target.Hub == "" ||
		key.Target.Name != own.Target.Name || key.Target.Namespace != own.Target.Namespace {
		return nil
	}
	return p.idOf(key)
}

// takesMarkOnTrust says that a mark needs no record to show that it is the scope's. Whoever can forge the mark can read
// the kubeconfig too, and so gains nothing.
func (p *place) takesMarkOnTrust() bool { return p.entry.KubeconfigSecret != "" }

// use reads the record with a mark, or else the scope's own.
func (p *place) use(ctx context.Context, own *ownership.Scope, mark string) (err error) {
	isExpected := p.listed.RecordUID != ""
	if p.id = p.inherited(mark); p.id != nil {
		if p.live, err = p.readRecord(ctx, p.id, isExpected); err != nil || p.live != nil || p.takesMarkOnTrust() {
			return err
		}
	}
	p.id = own
	p.live, err = p.readRecord(ctx, own, isExpected)
	return err
}

// inherit settles the mark, and who holds the record.
func (p *place) inherit(ctx context.Context, own *ownership.Scope) error {
	mayTake, err := p.acceptOffer(ctx)
	if err != nil {
		return err
	}
	if p.id.Key != own.Key {
		p.opened.entry.Mark, p.opened.holder = p.id.Key, own.Key
	}
	if p.live == nil {
		return nil
	}
	r, err := record.Decode(p.live)
	isOfferable := err == nil && awaitsRestore(r)
	// A teardown that is repeated has lost the entry.
	p.opened.isLeftOver = isOfferable && p.listed.Name == "" && !mayTake
	p.opened.entry.IsOffered = isOfferable && p.listed.IsOffered || p.opened.isLeftOver
	switch holder := p.live.Annotation(stored.HeldByAnnotation); {
	case holder == p.opened.holder:
	case !mayTake:
		p.opened.entry.HeldBy = cmp.Or(holder, p.id.Key)
		p.opened.void = p.handedOver(p.opened.entry.HeldBy)
	case !p.opened.isWritten: // A plan reads the record as it is.
		p.opened.holder = holder
	}
	return nil
}

// acceptOffer turns to the source's record, unless the scope has another here. It reports whether the state proves,
// by the record's UID, that it comes from there, and whether the record's holder is passive.
func (p *place) acceptOffer(ctx context.Context) (mayTake bool, _ error) {
	offer, _ := p.offer()
	id := p.inherited(offer.Mark)
	if id == nil || id.Key != p.id.Key && (p.live != nil || p.listed.RecordUID != "") {
		return false, nil
	}
	live, err := p.readRecord(ctx, id, true)
	switch {
	case err != nil:
		return false, err
	case live != nil && string(live.UID()) == offer.RecordUID:
		p.id, p.live = id, live
		r, err := record.Decode(live)
		return err == nil && isPassive(r), err
	case live == nil && p.takesMarkOnTrust(): // The source has been torn down, and may have kept data.
		isSame, err := p.isClusterOf(ctx, offer)
		if isSame {
			p.id = id
		}
		return false, err
	default:
		return false, nil
	}
}

// takeOver comes after the owner's record has the mark. The write is conditional, so only one destination succeeds.
func (p *place) takeOver(ctx context.Context) error {
	if p.live == nil || p.opened.void != nil || p.live.Annotation(stored.HeldByAnnotation) == p.opened.holder || !p.opened.isWritten {
		return nil
	}
	ref := record.Config{Scope: p.id, Namespace: p.scope.Settings().RecordNamespace}.Ref()
	_, err := apiclient.Edit(ctx, p.cluster.Writer, ref, p.live, func(u *unstructured.Unstructured) { record.SetHolder(u, p.opened.holder) })
	return ref.Wrap(err)
}
