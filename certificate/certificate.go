package certificate

import (
	"cmp"
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/secret"
)

const defaultDuration = 90 * 24 * time.Hour

// Usage says which end of a connection a certificate is for.
type Usage string

// The usages. Peer is for both ends, and is the default.
const (
	Peer   Usage = ""
	Server Usage = "Server"
	Client Usage = "Client"
)

var extendedUsages = map[Usage][]x509.ExtKeyUsage{
	Peer: {x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}, Server: {x509.ExtKeyUsageServerAuth}, Client: {x509.ExtKeyUsageClientAuth},
}

// Values describes a certificate. A change of what the certificate says, Duration and Algorithm too, issues a new one.
type Values struct {
	// Name is that of the Secret, which is in the CA's namespace.
	Name string
	// CA signs. In a graph, let the certificate depend on it.
	CA    *CA
	Usage Usage
	// DNSNames may begin with "*.". A Server needs one, or an IP address.
	DNSNames, IPAddresses []string
	// CommonName is by default Name. It and Organizations are often a client's user and groups.
	CommonName    string
	Organizations []string
	// Duration is by default 90 days, and ends no later than the CA. RenewBefore is by default a third of it.
	Duration, RenewBefore time.Duration
	// Algorithm is by default ECDSA P-256. Each renewal makes a new key.
	Algorithm           secret.Algorithm
	Labels, Annotations map[string]string
	// Patches override what is generated from the other values. They may copy a key or certificate, but not change it.
	Patches []patch.Patch
	Policy  kube.Policy
}

// Certificate keeps a valid certificate in a Secret, and issues a new one whenever that is lost, damaged or due.
// It asks for a reconcile at the time of the next renewal.
type Certificate struct {
	*kube.Component
	scope     *kube.Scope
	values    Values
	namespace string
	lifetime  lifetime
}

// New returns the component.
func New(s *kube.Scope, v Values) *Certificate {
	c := &Certificate{scope: s, values: v, namespace: s.Namespace()}
	if v.CA != nil {
		c.namespace = v.CA.values.Namespace
	}
	var err error
	c.lifetime, err = newLifetime(v.Duration, defaultDuration, v.RenewBefore, v.Algorithm)
	c.Component = s.Declare(kube.Definition{
		Name:    names.Component("certificate", s.Namespace(), c.namespace, v.Name),
		Objects: v.Policy.For(c.blank()),
		Patches: v.Patches,
		Err:     cmp.Or(v.check(), checkSamePlace(s, v.CA), err),
		Deploy:  c.deploy,
		Ready:   c.ready,
	})
	return c
}

// checkSamePlace refuses a CA in another cluster, whose Secret the certificate's scope would look for in its own.
func checkSamePlace(s *kube.Scope, ca *CA) error {
	if ca == nil {
		return nil
	}
	own, other := (*scope.Scope)(s).Key().Target, (*scope.Scope)(ca.scope).Key().Target
	if own != other && own.Hub+other.Hub != "" {
		return component.Invalid("CA", "must be on the certificate's target: issue the certificate beside the CA, and copy its Secret")
	}
	return nil
}

func (v *Values) check() error {
	for _, name := range v.DNSNames {
		if err := check.Problems("DNSNames", name, validation.IsDNS1123Subdomain(strings.TrimPrefix(strings.ToLower(name), "*."))); err != nil {
			return err
		}
	}
	switch badAddress := slices.IndexFunc(v.IPAddresses, func(text string) bool { return net.ParseIP(text) == nil }); {
	case v.CA == nil:
		return component.Invalid("CA", "must not be nil")
	case v.CA.values.Name == v.Name:
		return component.Invalid("Name", "must differ from the CA's")
	case extendedUsages[v.Usage] == nil:
		return component.Invalid("Usage", "%q is not one of the constants", v.Usage)
	case badAddress >= 0:
		return component.Invalid("IPAddresses", "%q is no IP address", v.IPAddresses[badAddress])
	case v.Usage == Server && len(v.DNSNames)+len(v.IPAddresses) == 0:
		return component.Invalid("DNSNames", "a server's certificate needs a DNS name or an IP address")
	case len(v.CommonName) > maxCommonName:
		return component.Invalid("CommonName", "must not have more than %d bytes", maxCommonName)
	default:
		return cmp.Or(check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength), checkRenewable("a certificate", v.Policy))
	}
}

func (c *Certificate) blank() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: c.values.Name}}
}

func (c *Certificate) template() *x509.Certificate {
	v := &c.values
	t := &x509.Certificate{
		Subject:  pkix.Name{CommonName: cmp.Or(v.CommonName, v.Name[:min(len(v.Name), maxCommonName)]), Organization: v.Organizations},
		DNSNames: v.DNSNames, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: extendedUsages[v.Usage], BasicConstraintsValid: true,
	}
	if v.Algorithm == secret.RSA2048 || v.Algorithm == secret.RSA4096 {
		t.KeyUsage |= x509.KeyUsageKeyEncipherment
	}
	for _, address := range v.IPAddresses {
		t.IPAddresses = append(t.IPAddresses, net.ParseIP(address))
	}
	return t
}

func (c *Certificate) deploy(ctx context.Context, h *kube.Handle) error {
	v, now := &c.values, c.scope.Now()
	ca, err := v.CA.deployed(ctx, h)
	if err != nil {
		return err
	}
	live, err := readVersion(ctx, h, c.blank())
	if err != nil {
		return err
	}
	if live.Annotations[stored.ExpiryAnnotation] != "" && live.Labels[stored.IssuerLabel] == "" {
		if _, err := readSigner(live.Data); err == nil {
			return component.Invalid("Name", "the Secret %s holds a CA, whose key would be lost: choose another name, or delete the Secret", v.Name)
		}
	}
	pair, err := live.pair()
	if err != nil || !c.isGood(pair, ca, now) {
		if pair, err = c.issue(ca, now); err != nil {
			return err
		}
	}

	object := c.blank()
	object.Type, object.Labels, object.Annotations = cmp.Or(live.Type, corev1.SecretTypeTLS), maps.Clone(v.Labels), maps.Clone(v.Annotations)
	metav1.SetMetaDataLabel(&object.ObjectMeta, stored.IssuerLabel, v.CA.issuerID())
	writePair(object, pair, ca.bundle)
	if err := patching.CheckKeys(v.Patches, object, pairKeys...); err != nil {
		return err
	}
	h.RetryAfter(c.renewal(pair.certificate(), ca).Sub(now))
	return h.Apply(ctx, v.Policy.For(object)...)
}

// isGood reports whether a certificate can stay.
func (c *Certificate) isGood(pair *keyPair, ca *authority, now time.Time) bool {
	return ca.hasIssued(pair) && c.isAsDesired(pair.certificate(), ca) && now.Before(c.renewal(pair.certificate(), ca)) && pair.verify(ca.bundle, now) == nil
}

// issue returns only a certificate that verifies, so that a bad one replaces none, and none is issued over and over.
func (c *Certificate) issue(ca *authority, now time.Time) (*keyPair, error) {
	if err := c.values.CA.checkValid(ca, now); err != nil {
		return nil, err
	}
	pair, err := issue(c.template(), c.lifetime, now, ca.signer)
	if err != nil {
		return nil, err
	}
	if err := pair.verify(ca.bundle, now); err != nil {
		return nil, component.Terminal(fmt.Errorf("the CA %s cannot vouch for this certificate: %w", c.values.CA.values.Name, err))
	}
	return pair, nil
}

// ready judges what the Secret holds, since time may have passed and anyone may have written since the last Deploy.
func (c *Certificate) ready(ctx context.Context, h *kube.Handle) error {
	now := c.scope.Now()
	if err := h.Ready(ctx); err != nil {
		return err
	}
	live, err := readVersion(ctx, h, c.blank())
	if err != nil || live.presence == kube.Absent {
		return err
	}
	pair, err := live.pair()
	if err == nil {
		err = pair.verify(live.Data[bundleKey], now)
	}
	if err == nil && c.values.CA != nil {
		// A CA that cannot be read says so itself, and the certificate still works.
		if ca, unreadable := c.values.CA.deployed(ctx, h); unreadable == nil {
			err = pair.verify(ca.bundle, now)
		}
	}
	if err != nil {
		return notValid(fmt.Sprintf("the certificate in the Secret %s is not valid: %v", live.Name, err), 0)
	}
	return nil
}

// renewal is never due early for a certificate that ends with its CA, since a new one would end then too.
func (c *Certificate) renewal(current *x509.Certificate, ca *authority) time.Time {
	if current.NotAfter.Equal(ca.signer.certificate().NotAfter) {
		return current.NotAfter.Add(time.Second)
	}
	return c.lifetime.renewal(current)
}

func (c *Certificate) isAsDesired(current *x509.Certificate, ca *authority) bool {
	duration := c.lifetime.duration.Truncate(time.Second)
	excess, endsWithCA := validity(current)-duration, current.NotAfter.Equal(ca.signer.certificate().NotAfter)
	return haveSameClaims(current, c.template()) && algorithmOf(current) == c.lifetime.algorithm && excess <= time.Second && (excess >= 0 || endsWithCA)
}

// haveSameClaims reports whether two certificates say the same about their subject, in any order.
func haveSameClaims(a, b *x509.Certificate) bool {
	isSame := func(x, y string) bool { return x == y }
	return a.Subject.CommonName == b.Subject.CommonName && slices.Equal(a.ExtKeyUsage, b.ExtKeyUsage) &&
		isSameSet(a.Subject.Organization, b.Subject.Organization, isSame) && isSameSet(a.DNSNames, b.DNSNames, isSame) &&
		isSameSet(a.IPAddresses, b.IPAddresses, net.IP.Equal)
}

func isSameSet[T any](a, b []T, isSame func(T, T) bool) bool {
	hasMore := func(a, b []T) bool {
		return slices.ContainsFunc(a, func(x T) bool { return !slices.ContainsFunc(b, func(y T) bool { return isSame(x, y) }) })
	}
	return slices.EqualFunc(a, b, isSame) || !hasMore(a, b) && !hasMore(b, a)
}

func algorithmOf(c *x509.Certificate) secret.Algorithm {
	switch key := c.PublicKey.(type) {
	case *rsa.PublicKey:
		return secret.Algorithm(fmt.Sprintf("RSA-%d", key.N.BitLen()))
	case *ecdsa.PublicKey:
		return secret.Algorithm(fmt.Sprintf("ECDSA-P%d", key.Params().BitSize))
	case ed25519.PublicKey:
		return secret.Ed25519
	default:
		return ""
	}
}
