package certificate

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/secret"
)

const (
	// backdate allows for a peer whose clock is behind.
	backdate    = 5 * time.Minute
	minDuration = time.Minute
)

// keyPair is a certificate, followed by its intermediates, and its private key. Reconciles share it.
type keyPair struct {
	certificatePEM, keyPEM []byte
	chain                  []*x509.Certificate
	key                    crypto.Signer

	// These have the latest results of validPeriod, verify and hasIssued.
	valid, verified atomic.Pointer[underBundle]
	issuer          atomic.Pointer[[]byte]
}

func (p *keyPair) certificate() *x509.Certificate { return p.chain[0] }

// top returns the end of the chain.
func (p *keyPair) top() *x509.Certificate { return p.chain[len(p.chain)-1] }

// intermediates returns what a CA's certificates send along.
func (p *keyPair) intermediates() []*x509.Certificate {
	return slices.DeleteFunc(slices.Clone(p.chain), isSelfSigned)
}

// isAnchoredBy reports whether trusting a CA means trusting the end of the chain.
func (p *keyPair) isAnchoredBy(trusted *x509.Certificate) bool {
	return trusted.Equal(p.top()) || isIssuedBy(p.top(), trusted)
}

func parseKeyPair(certificatePEM, keyPEM []byte) (*keyPair, error) {
	certificatePEM, keyPEM = withoutBOM(certificatePEM), withoutBOM(keyPEM)
	parsed, err := tls.X509KeyPair(certificatePEM, keyPEM)
	if err != nil {
		return nil, err
	}
	chain, err := x509.ParseCertificates(bytes.Join(parsed.Certificate, nil))
	key, _ := parsed.PrivateKey.(crypto.Signer) // All kinds of key that tls accepts can sign.
	return &keyPair{certificatePEM: encode(chain...), keyPEM: keyPEM, chain: chain, key: key}, err
}

func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

func encode(certificates ...*x509.Certificate) []byte {
	text, _ := certutil.EncodeCertificates(certificates...) // It writes blocks without headers to memory, which cannot fail.
	return text
}

// parseBundle returns each certificate in the texts once. Unlike client-go's ParseCertsPEM, it goes on after
// a certificate that does not parse, so that the CAs behind that one are still trusted.
func parseBundle(texts ...[]byte) (bundle []*x509.Certificate) {
	for _, text := range texts {
		for block, rest := pem.Decode(withoutBOM(text)); block != nil; block, rest = pem.Decode(rest) {
			if c, err := x509.ParseCertificate(block.Bytes); err == nil && !slices.ContainsFunc(bundle, c.Equal) {
				bundle = append(bundle, c)
			}
		}
	}
	return bundle
}

// isIssuedBy needs more than the signature, since a CA may keep its key under another name or key ID.
func isIssuedBy(c, issuer *x509.Certificate) bool {
	isOtherKeyID := len(c.AuthorityKeyId) > 0 && len(issuer.SubjectKeyId) > 0 && !bytes.Equal(c.AuthorityKeyId, issuer.SubjectKeyId)
	return bytes.Equal(c.RawIssuer, issuer.RawSubject) && !isOtherKeyID && c.CheckSignatureFrom(issuer) == nil
}

func isSelfSigned(c *x509.Certificate) bool { return isIssuedBy(c, c) }

func newKey(algorithm secret.Algorithm) (key crypto.Signer, keyPEM []byte, err error) {
	pair := secret.KeyPair{PrivateKey: "key", Algorithm: algorithm}
	generated, err := pair.Generate()
	if err != nil {
		return nil, nil, err
	}
	parsed, err := keyutil.ParsePrivateKeyPEM(generated["key"])
	key, _ = parsed.(crypto.Signer)
	return key, generated["key"], err
}

// issue signs template for a new key. Without an issuer, that key signs.
func issue(template *x509.Certificate, l lifetime, now time.Time, issuer *keyPair) (*keyPair, error) {
	key, keyPEM, err := newKey(l.algorithm)
	if err != nil {
		return nil, err
	}
	template.NotBefore, template.NotAfter = now.Add(-backdate), now.Add(l.duration)
	parent, signer := template, key
	var intermediates []*x509.Certificate
	if issuer == nil {
		// Some verifiers try only the first CA of a subject, so two generations must differ in it.
		template.Subject = pkix.Name{CommonName: template.Subject.CommonName, SerialNumber: names.Digest(rand.Text())[:16]}
	} else {
		parent, signer, intermediates = issuer.certificate(), issuer.key, issuer.intermediates()
		if template.NotAfter.After(parent.NotAfter) {
			template.NotAfter = parent.NotAfter
		}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), signer)
	if err != nil {
		return nil, component.Terminal(fmt.Errorf("sign the certificate: %w", err))
	}
	return parseKeyPair(encode(append([]*x509.Certificate{{Raw: der}}, intermediates...)...), keyPEM)
}

func checkCanSign(c *x509.Certificate, now time.Time) error {
	switch {
	case !c.IsCA || c.KeyUsage != 0 && c.KeyUsage&x509.KeyUsageCertSign == 0:
		return errors.New("the certificate is not that of a CA")
	case now.After(c.NotAfter):
		return fmt.Errorf("the certificate has expired at %s", c.NotAfter.Format(time.RFC3339))
	default:
		return nil
	}
}

// lifetime is what CAs and certificates have in common, with the defaults filled in.
type lifetime struct {
	duration, renewBefore time.Duration
	algorithm             secret.Algorithm
}

func newLifetime(duration, defaultDuration, renewBefore time.Duration, algorithm secret.Algorithm) (lifetime, error) {
	l := lifetime{cmp.Or(duration, defaultDuration), renewBefore, cmp.Or(algorithm, secret.ECDSAP256)}
	switch {
	case l.duration < minDuration:
		return l, component.Invalid("Duration", "%s is less than %s", l.duration, minDuration)
	case l.renewBefore < 0 || l.duration-l.renewBefore < minDuration:
		return l, component.Invalid("RenewBefore", "%s must be from zero to %s less than Duration", l.renewBefore, minDuration)
	case !slices.Contains([]secret.Algorithm{secret.Ed25519, secret.ECDSAP256, secret.RSA2048, secret.RSA4096}, l.algorithm):
		return l, component.Invalid("Algorithm", "%q is not one of package secret's constants", l.algorithm)
	default:
		return l, nil
	}
}

func validity(c *x509.Certificate) time.Duration { return c.NotAfter.Sub(c.NotBefore) - backdate }

// renewal returns when c is due. A certificate that is valid for less than renewBefore gets the default.
func (l lifetime) renewal(c *x509.Certificate) time.Time {
	if l.renewBefore > 0 && l.renewBefore < validity(c) {
		return c.NotAfter.Add(-l.renewBefore)
	}
	return c.NotAfter.Add(-validity(c) / 3)
}
