package helm

import (
	"context"
	"crypto/x509"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// This file renders anew for the same chart and values when a certificate is due. No hook runs.

func (c *Chart) isDue(renewal time.Time) bool {
	return !renewal.IsZero() && !c.scope.Now().Before(renewal)
}

func (c *Chart) hasDueCertificate(obj *unstructured.Unstructured) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(generated.CertificatesIn(obj))), func(one *x509.Certificate) bool { return c.isDue(generated.Renewal(one)) })
}

func (x *renderer) renew(ctx context.Context, r *revision) error {
	for _, obj := range x.keptByChart(r) {
		if x.hasDueCertificate(obj) {
			x.renewKept(ctx, r, obj)
		}
	}
	if x.isDue(r.Renewal) {
		next, err := x.renderAgain(ctx, r, &lookups{earlier: r.Lookups})
		if err != nil {
			return err
		}
		next.Leftovers = r.Leftovers
		*r = *next
	}
	for _, obj := range x.keptByChart(r) {
		for _, certificate := range generated.CertificatesIn(obj) {
			if renewal := generated.Renewal(certificate); !x.isDue(renewal) && (r.Renewal.IsZero() || renewal.Before(r.Renewal)) {
				r.Renewal = renewal
			}
		}
	}
	return ctx.Err()
}

// keptByChart returns the Secrets and ConfigMaps whose content may not come from a call any more: those that the chart
// finds by lookup, and those that it has made only once.
func (x *renderer) keptByChart(r *revision) []*unstructured.Unstructured {
	return append(slices.DeleteFunc(r.AllObjects(), func(obj *unstructured.Unstructured) bool {
		return !r.asked[x.idOf(obj)] || !isConfiguration(obj.GroupVersionKind().GroupKind())
	}), r.Leftovers...)
}

// renewKept has the chart make an object's certificates as it does at an install, and then find those. It changes
// nothing if the chart makes none, as when they are given to it.
func (x *renderer) renewKept(ctx context.Context, r *revision, old *unstructured.Unstructured) {
	asInstall := *r
	asInstall.IsUpgrade = false
	for _, hide := range []func(*unstructured.Unstructured) *unstructured.Unstructured{withoutAnything, withoutPEM} {
		trial, err := x.renderAgain(ctx, &asInstall, &lookups{earlier: r.Lookups, edit: func(ref object.Ref, found *unstructured.Unstructured) *unstructured.Unstructured {
			if ref.ID() != x.idOf(old) || found == nil {
				return found
			}
			return hide(found)
		}})
		if err != nil {
			continue
		}
		data, renewed := foldedData(old), foldedData(x.counterpart(old, trial.AllObjects()))
		maps.DeleteFunc(renewed, func(key string, value any) bool { return !hasPEM(value) || value == data[key] })
		if len(renewed) == 0 {
			continue
		}
		earlier := *r
		earlier.Generated, earlier.Ledger = trial.Generated, trial.Ledger
		next, err := x.renderAgain(ctx, &earlier, &lookups{earlier: r.Lookups, edit: func(ref object.Ref, found *unstructured.Unstructured) *unstructured.Unstructured {
			if ref.ID() != x.idOf(old) {
				return found
			}
			return withData(ref, found, renewed)
		}})
		if err != nil {
			continue
		}
		next.Leftovers = slices.Clone(r.Leftovers)
		if i := slices.Index(r.Leftovers, old); i >= 0 {
			maps.Copy(data, renewed)
			next.Leftovers[i] = asLeftover(old)
			next.Leftovers[i].Object["data"] = data
		}
		*r = *next
		return
	}
}

func withoutAnything(*unstructured.Unstructured) *unstructured.Unstructured { return nil }

func withoutPEM(found *unstructured.Unstructured) *unstructured.Unstructured {
	found = found.DeepCopy()
	maps.DeleteFunc(object.MapAt(found.Object, "data"), func(_ string, value any) bool { return hasPEM(value) })
	return found
}
