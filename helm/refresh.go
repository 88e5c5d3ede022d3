package helm

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file renders anew for the same chart and values when a component before the chart has changed. No hook runs.

// basis returns what a render gets from the components before the chart: the kinds that they define, and those of their
// objects that it has looked up. These are watched anyway, so it costs no request.
func (x *renderer) basis(ctx context.Context, r *revision) (digest string, refs []object.Ref, _ error) {
	all, err := x.attempt.Record.Get(ctx)
	if err != nil {
		return "", nil, err
	}
	var versions []string
	for _, e := range all.Components {
		if e.Name == (*scope.Component)(x.state).Name() {
			break
		}
		for _, it := range e.Objects {
			id := it.ID()
			_, isAsked := r.asked[id]
			isListed := r.asked[object.ID{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace}] || r.asked[object.ID{Group: id.Group, Kind: id.Kind}]
			if !isAsked && !isListed && !object.DefinesKinds(it.Ref().GroupKind()) {
				continue
			}
			ref, live, err := x.attempt.Read(ctx, it, apiclient.Labelled)
			if err != nil {
				return "", nil, ref.Wrap(err)
			}
			if live != nil {
				versions, refs = append(versions, ref.String(), live.Annotation(stored.DigestAnnotation)), append(refs, ref)
			}
		}
	}
	return names.Digest(versions...)[:16], refs, nil
}

// areHooksDone is false while another render could change the list of hooks that is being worked through.
func (x *renderer) areHooksDone() bool {
	return x.progress.Done[x.progress.Event("post")] == runs.Finished
}

func (x *renderer) hasNewBasis(ctx context.Context, r *revision) (bool, error) {
	basis, _, err := x.basis(ctx, r)
	return basis != r.Basis && x.areHooksDone(), err
}

// catchUp renders anew if a replay is older than the components before the chart.
func (x *renderer) catchUp(ctx context.Context, r *revision, isReplay bool) error {
	basis, refs, err := x.basis(ctx, r)
	if r.Basis = basis; err != nil || !isReplay || x.isRestoring || !x.isStale && (x.earlier.Basis == "" || x.earlier.Basis == basis) {
		return err
	}
	if !x.areHooksDone() {
		r.Basis = x.earlier.Basis
		return nil
	}
	next, err := x.renderAgain(ctx, r, &lookups{earlier: r.Lookups.without(refs)})
	if err != nil {
		return err
	}
	*r = *next
	r.Basis, _, err = x.basis(ctx, r)
	return err
}

func (x *renderer) renderAgain(ctx context.Context, r *revision, l *lookups) (*revision, error) {
	after, next := *x, *r
	after.earlier = r
	if err := after.render(ctx, &next, l, false); err != nil {
		return nil, err
	}
	next.HasNewValues = true
	return &next, after.findLeftovers(ctx, &next)
}
