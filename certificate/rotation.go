package certificate

import (
	"bytes"
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/consumers"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	// defaultOverlap leaves the kubelet time to refresh a mounted Secret, and a program to reload it.
	defaultOverlap = 5 * time.Minute
	// handOutRefresh is how soon the certificates of the same graph will have followed a new phase.
	handOutRefresh = time.Second
)

func (c *CA) issuerID() string { return names.Digest(c.values.Name)[:16] }

// rotate takes a at most one phase further.
func (c *CA) rotate(ctx context.Context, h *kube.Handle, a *authority) error {
	h.Remark("", "")
	now, valid := c.scope.Now(), a.signer.validPeriod(a.bundle)
	// By a clock for which the CA has not begun, no phase can be timed.
	if len(a.nextBundle) == 0 || now.Before(valid.notBefore) {
		return c.startIfDue(ctx, h, a)
	}
	if a.next != nil && a.next.verify(a.nextBundle, now) != nil {
		return c.awaitNext(ctx, h, a)
	}
	// An expired CA protects no handshake, so there is nobody to wait for.
	if valid.has(now) {
		if awaited, err := c.awaitConsumers(ctx, h, a); err != nil || awaited != "" {
			h.Remark("Rotating", a.phase()+": waiting for "+awaited)
			return err
		}
	}
	if a.handedOut = (time.Time{}); a.next != nil {
		a.signer, a.next = a.next, nil
		h.Remark("Rotating", a.phase())
	} else {
		a.bundle, a.nextBundle = a.nextBundle, nil
	}
	h.RetryAfter(handOutRefresh)
	return nil
}

func (a *authority) phase() string {
	if a.next != nil {
		return "the CA is rotating, and its consumers learn to trust the new one"
	}
	return "the CA is rotating, and its consumers get certificates from the new one"
}

func (c *CA) isAsked(a *authority) bool {
	return c.values.RotationKey != "" && c.values.RotationKey != a.rotationKey
}

func (c *CA) startIfDue(ctx context.Context, h *kube.Handle, a *authority) error {
	now := c.scope.Now()
	isDue := !now.Before(c.lifetime.renewal(a.signer.certificate())) || now.After(a.signer.validPeriod(a.bundle).notAfter)
	if c.values.From == "" && !isDue && !c.isAsked(a) {
		return nil
	}
	return c.start(ctx, h, a)
}

// awaitNext keeps a new CA that is not valid from signing. If waiting cannot help, the rotation begins again with another.
func (c *CA) awaitNext(ctx context.Context, h *kube.Handle, a *authority) error {
	now, begins := c.scope.Now(), a.next.validPeriod(a.nextBundle).notBefore
	if !now.Before(begins) || c.values.From != "" || c.isAsked(a) {
		awaited := a.next
		if err := c.start(ctx, h, a); err != nil || a.next != awaited {
			return err
		}
	}
	h.Remark("Rotating", a.phase()+": waiting for the new CA to be valid, from "+formatTime(begins))
	h.RetryAfter(begins.Sub(now))
	return nil
}

// start begins the first phase, unless the CA in From is the one that a has already.
func (c *CA) start(ctx context.Context, h *kube.Handle, a *authority) error {
	next, err := c.source(ctx)
	if err != nil {
		return err
	}
	now := c.scope.Now()
	if next.isNoBetterThan(a.signer, a.bundle, now) {
		if a.next != nil { // From has gone back, so the rotation only has to take the other CA out of the bundles.
			a.next, a.nextBundle, a.handedOut = nil, next.bundle, time.Time{}
			h.RetryAfter(handOutRefresh)
		}
		return nil
	}
	if a.next != nil && next.isNoBetterThan(a.next, a.nextBundle, now) {
		return nil
	}
	next.rotationKey = cmp.Or(c.values.RotationKey, a.rotationKey)
	switch err := next.signer.verify(next.bundle, now); {
	case err != nil && !now.Before(next.signer.validPeriod(next.bundle).notBefore):
		return c.invalidFrom(err)
	case err == nil && a.signer.verify(a.bundle, now) != nil: // No handshake succeeds at present.
		*a = *next
	default:
		*a = authority{signer: a.signer, bundle: encode(parseBundle(a.bundle, next.bundle)...), next: next.signer, nextBundle: next.bundle, rotationKey: next.rotationKey}
		h.Remark("Rotating", a.phase())
		h.RetryAfter(handOutRefresh)
	}
	return nil
}

// isNoBetterThan reports whether a has that signer, and neither a chain nor a root that mends or prolongs it.
func (a *authority) isNoBetterThan(signer *keyPair, bundle []byte, now time.Time) bool {
	return a.signer.certificate().Equal(signer.certificate()) && !a.signer.validPeriod(a.bundle).notAfter.After(signer.validPeriod(bundle).notAfter) &&
		(signer.verify(bundle, now) == nil || a.signer.verify(a.bundle, now) != nil)
}

// awaitConsumers returns what the present phase is waiting for, or "". While it waits for what it knows, it sends no request.
func (c *CA) awaitConsumers(ctx context.Context, h *kube.Handle, a *authority) (awaited string, err error) {
	// A crash may have come between the CA's Secret and the webhooks.
	if err := fillWebhooks(ctx, h, c.values.Webhooks, a.bundle); err != nil {
		return "", err
	}
	now := c.scope.Now()
	if a.handedOut.After(now.Add(backdate)) { // A clock was ahead.
		a.handedOut = time.Time{}
	}
	finder := c.finder(h)
	view, err := finder.Known(ctx)
	if err != nil {
		return "", err
	}
	p := c.progress(a, view, now)
	// To end the phase, or to start its timer, takes knowledge of all consumers.
	if p.awaited == "" || p.startsOverlap {
		if view, err = finder.Search(ctx); err != nil {
			return "", err
		}
		p = c.progress(a, view, now)
	}
	if p.startsOverlap && !view.AwaitsListing {
		a.handedOut = now.Truncate(time.Second)
	}
	if p.overlapEnd.After(now) {
		h.RetryAfter(p.overlapEnd.Sub(now))
	}
	return p.awaited, nil
}

// finder looks for the consumers of the CA's Secret, and of the Secrets of its certificates.
func (c *CA) finder(h *kube.Handle) *consumers.Finder {
	issuer := c.issuerID()
	// Of any issuer, so that all CAs of the namespace can share a list.
	isCertificate, _ := labels.NewRequirement(stored.IssuerLabel, selection.Exists, nil) // The label is valid.
	return &consumers.Finder{
		Attempt: (*scope.Handle)(h).Attempt(), Secret: client.ObjectKey{Namespace: c.values.Namespace, Name: c.values.Name},
		Reloading: labels.Everything(), Candidates: labels.NewSelector().Add(*isCertificate),
		Relate: func(live *object.Live) consumers.Relation {
			if live.Label(stored.IssuerLabel) == issuer {
				return consumers.Derived
			}
			return consumers.Unrelated
		},
	}
}

// progress says how far a phase has come.
type progress struct {
	awaited string
	// startsOverlap says that the phase's minimum duration starts now.
	startsOverlap bool
	overlapEnd    time.Time
}

func (c *CA) progress(a *authority, view *consumers.View, now time.Time) progress {
	for _, s := range view.Secrets {
		if s.Name != c.values.Name && !a.hasHandedOut(s.Live) {
			return progress{awaited: "the Secret " + s.Name + "; delete that if no component has it any more"}
		}
	}
	verdict, overlap := view.Decide(), c.values.Overlap
	// A timer that runs was started for a consumer, which need not be known any more.
	if overlap == 0 && (verdict.AnyReloads || len(c.values.Webhooks) > 0 || !a.handedOut.IsZero()) {
		overlap = defaultOverlap
	}
	if overlap == 0 {
		return progress{awaited: verdict.Awaited}
	}
	p := progress{awaited: verdict.Awaited, startsOverlap: a.handedOut.IsZero(), overlapEnd: cmp.Or(a.handedOut, now.Truncate(time.Second)).Add(overlap)}
	if now.Before(p.overlapEnd) {
		p.awaited = cmp.Or(p.awaited, "consumers that reload by themselves, until "+formatTime(p.overlapEnd))
	}
	return p
}

// hasHandedOut reports whether a certificate's Secret is in the present phase.
func (a *authority) hasHandedOut(live *object.Live) bool {
	secret, err := object.Typed(live, &corev1.Secret{})
	if err != nil {
		return false
	}
	pair, err := version{Secret: secret, live: live}.pair()
	return err == nil && a.hasIssued(pair) && bytes.Equal(secret.Data[bundleKey], a.bundle)
}
