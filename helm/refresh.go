package helm

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the two reasons to render anew for the same chart and values. No hook runs for either.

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
			if _, isAsked := r.asked[it.ID()]; !isAsked && !object.DefinesKinds(it.Ref().GroupKind()) {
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

func (x *renderer) isDue(renewal time.Time) bool {
	return !renewal.IsZero() && !x.scope.Now().Before(renewal)
}

// renew renders anew if a certificate is due. A chart that keeps its certificate by lookup is made to miss it: first the
// whole Secret, and if it cannot do without that, only the certificate and its key.
func (x *renderer) renew(ctx context.Context, r *revision) error {
	due, _ := x.lookedUpCertificates(r)
	for _, hide := range []func(*unstructured.Unstructured) *unstructured.Unstructured{withoutAnything, withoutPEM} {
		if len(due) == 0 {
			break
		}
		next, err := x.renderAgain(ctx, r, &lookups{earlier: r.Lookups, edit: func(found *unstructured.Unstructured) *unstructured.Unstructured {
			if x.counterpart(found, due) == nil {
				return found
			}
			return hide(found)
		}})
		// The certificate may be one that the chart has not made, and cannot make.
		if err == nil && !slices.ContainsFunc(due, func(old *unstructured.Unstructured) bool {
			return !isRenewed(old, x.counterpart(old, next.AllObjects()))
		}) {
			*r, due = *next, nil
		}
	}
	if x.isDue(r.Renewal) {
		next, err := x.renderAgain(ctx, r, &lookups{earlier: r.Lookups})
		if err != nil {
			return err
		}
		*r = *next
	}
	if _, first := x.lookedUpCertificates(r); r.Renewal.IsZero() || !first.IsZero() && first.Before(r.Renewal) {
		r.Renewal = first
	}
	return nil
}

// lookedUpCertificates returns those of the chart's own objects that it has found by lookup and that have a certificate
// which is due, and when the next will be.
func (x *renderer) lookedUpCertificates(r *revision) (due []*unstructured.Unstructured, next time.Time) {
	for _, obj := range slices.Concat(r.AllObjects(), r.Leftovers) {
		if !r.asked[x.idOf(obj)] || !isConfiguration(obj.GroupVersionKind().GroupKind()) {
			continue
		}
		for _, certificate := range generated.CertificatesIn(obj) {
			if renewal := generated.Renewal(certificate); x.isDue(renewal) {
				due = append(due, obj)
			} else if next.IsZero() || renewal.Before(next) {
				next = renewal
			}
		}
	}
	return due, next
}

func isRenewed(old, now *unstructured.Unstructured) bool {
	return now != nil && len(generated.CertificatesIn(now)) == len(generated.CertificatesIn(old)) && !generated.HasSameCertificates(old, now)
}

func withoutAnything(*unstructured.Unstructured) *unstructured.Unstructured { return nil }

func withoutPEM(found *unstructured.Unstructured) *unstructured.Unstructured {
	found = found.DeepCopy()
	maps.DeleteFunc(object.MapAt(found.Object, "data"), func(_ string, value any) bool {
		text, _ := value.(string)
		decoded, _ := base64.StdEncoding.DecodeString(text) // A ConfigMap's is plain.
		return strings.Contains(text+string(decoded), "-----BEGIN ")
	})
	return found
}
