package certificate

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/kube"
)

// period is a span of time, with both its ends.
type period struct{ notBefore, notAfter time.Time }

func (p period) has(t time.Time) bool { return !t.Before(p.notBefore) && !t.After(p.notAfter) }

// underBundle is a period that has been worked out for the CAs in bundle.
type underBundle struct {
	period
	bundle []byte
}

func (u *underBundle) isFor(bundle []byte) bool { return u != nil && bytes.Equal(u.bundle, bundle) }

// validPeriod returns when the whole chain is valid, with the longest-lived of the CAs in bundle that vouch for it.
func (p *keyPair) validPeriod(bundle []byte) period {
	if known := p.valid.Load(); known.isFor(bundle) {
		return known.period
	}
	chain := slices.Clone(p.chain)
	if anchors := slices.DeleteFunc(parseBundle(bundle), func(c *x509.Certificate) bool { return !p.isAnchoredBy(c) }); len(anchors) > 0 {
		chain = append(chain, slices.MaxFunc(anchors, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }))
	}
	valid := commonPeriod(chain)
	p.valid.Store(&underBundle{valid, bundle})
	return valid
}

func commonPeriod(chain []*x509.Certificate) period {
	return period{
		slices.MaxFunc(chain, func(a, b *x509.Certificate) int { return a.NotBefore.Compare(b.NotBefore) }).NotBefore,
		slices.MinFunc(chain, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter,
	}
}

// verify does what a peer that trusts bundle does in a handshake. A chain that it has found holds for as long as all
// its certificates are valid.
func (p *keyPair) verify(bundle []byte, now time.Time) error {
	if known := p.verified.Load(); known.isFor(bundle) && known.has(now) {
		return nil
	}
	options := x509.VerifyOptions{Roots: poolOf(parseBundle(bundle)), Intermediates: poolOf(p.chain[1:]), CurrentTime: now, KeyUsages: p.certificate().ExtKeyUsage}
	if p.certificate().IsCA {
		options.KeyUsages = []x509.ExtKeyUsage{x509.ExtKeyUsageAny}
	}
	chains, err := p.certificate().Verify(options)
	if err == nil {
		p.verified.Store(&underBundle{commonPeriod(chains[0]), bundle})
	}
	// The library's text has the present time, and so would change the status in every reconcile.
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return fmt.Errorf("%q is valid only from %s to %s", invalid.Cert.Subject.CommonName, formatTime(invalid.Cert.NotBefore), formatTime(invalid.Cert.NotAfter))
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return errors.New("no trusted CA that is valid now has signed it")
	}
	return err
}

func poolOf(certificates []*x509.Certificate) *x509.CertPool {
	pool := x509.NewCertPool()
	for _, c := range certificates {
		pool.AddCert(c)
	}
	return pool
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func notValid(message string, retryAfter time.Duration) error {
	return &component.PendingError{Observation: component.Observation{Reason: "CertificateNotValid", Message: message, RetryAfter: retryAfter, Warning: true}}
}

func (c *CA) ready(ctx context.Context, h *kube.Handle) error {
	if err := h.Ready(ctx); err != nil {
		return err
	}
	a, err := c.deployed(ctx, h)
	if err != nil {
		return err
	}
	return c.checkValid(a, c.scope.Now())
}

// checkValid is pending unless peers would accept the CA now.
func (c *CA) checkValid(a *authority, now time.Time) error {
	err := a.signer.verify(a.bundle, now)
	if err == nil {
		return nil
	}
	remedy := "change RotationKey to replace the CA"
	if c.values.From != "" {
		remedy = "put a valid CA in the Secret " + c.values.From
	}
	untilValid := max(a.signer.validPeriod(a.bundle).notBefore.Sub(now), 0)
	return notValid(fmt.Sprintf("the CA %s is not valid: %v; check the operator's clock, or %s", c.values.Name, err, remedy), untilValid)
}

// mendDates makes a generated CA valid now, if a clock that was ahead has made it. The API server's clock is the
// witness: by that, the Secret was written before the CA's start. Without a witness it may be the present clock that
// is wrong, and all certificates issued by it would be wrong too.
func (c *CA) mendDates(secret version, a *authority) error {
	if c.values.From != "" {
		return nil
	}
	now := c.scope.Now()
	for _, field := range []**keyPair{&a.signer, &a.next} {
		pair := *field
		if pair == nil || !now.Before(pair.certificate().NotBefore) || !isSelfSigned(pair.certificate()) {
			continue
		}
		early := pair.certificate()
		if written := ownership.LastWrite(secret.live); written.IsZero() || !written.Before(early.NotBefore) {
			continue
		}
		mended, err := withStart(pair, now.Add(-backdate))
		if err != nil {
			return err
		}
		*field = mended
		a.bundle, a.nextBundle, a.handedOut = replaceIn(a.bundle, early, mended.certificate()), replaceIn(a.nextBundle, early, mended.certificate()), time.Time{}
	}
	return nil
}

// withStart signs a root again. Its key and its name stay, so what it has issued still verifies.
func withStart(root *keyPair, notBefore time.Time) (*keyPair, error) {
	template := *root.certificate()
	template.NotBefore, template.SerialNumber, template.ExtraExtensions = notBefore, nil, template.Extensions
	der, err := x509.CreateCertificate(rand.Reader, &template, &template, root.key.Public(), root.key)
	if err != nil {
		return nil, component.Terminal(fmt.Errorf("sign the CA again: %w", err))
	}
	return parseKeyPair(encode(&x509.Certificate{Raw: der}), root.keyPEM)
}

func replaceIn(text []byte, old, replacement *x509.Certificate) []byte {
	bundle := parseBundle(text)
	if i := slices.IndexFunc(bundle, old.Equal); i >= 0 {
		bundle[i] = replacement
	}
	return encode(bundle...)
}
