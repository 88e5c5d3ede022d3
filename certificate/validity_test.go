package certificate_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

const year = 365 * day

func (s *site) requireValid() {
	s.t.Helper()
	require.True(s.t, s.step().Done)
	require.NoError(s.t, s.verify(s.data("tls"), s.data("tls"), x509.ExtKeyUsageServerAuth))
}

// bring puts a root in the Secret that From names. All such roots have one key.
func (s *site) bring(change func(*x509.Certificate)) {
	s.t.Helper()
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "company"}, NotBefore: s.clock.Now().Add(-time.Hour), NotAfter: s.clock.Now().Add(year),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	change(template)
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	require.NoError(s.t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(s.t, err)
	if s.Exists("company", &corev1.Secret{}) {
		s.Delete("company", &corev1.Secret{})
	}
	s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "company"), Data: map[string][]byte{
		"tls.crt": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), "tls.key": pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}})
	s.ca.From = "company"
	s.Restart()
}

func TestWhatAClockThatWasAheadHasIssuedIsMended(t *testing.T) {
	t.Parallel()
	for name, ahead := range map[string]time.Duration{"the certificate is due": 70 * day, "the CA is due": 7 * year, "the CA has expired": 11 * year} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.step()
			s.pass(ahead)
			s.step()
			key := s.data("ca")["tls.key"]
			if next := s.data("ca")["next.key"]; next != nil {
				key = next
			}
			s.pass(-ahead)
			for range 3 {
				s.requireValid()
			}
			assert.Equal(t, key, s.data("ca")["tls.key"])
			assert.Equal(t, 1, countCAs(s.data("tls")))
		})
	}
}

func TestAClockThatIsBehindChangesNothing(t *testing.T) {
	s := newSite(t)
	s.step()
	s.pass(-year)
	s.Tap.Reset()
	report := s.step()
	assert.False(t, report.Done)
	assert.Equal(t, "CertificateNotValid", report.Reason)
	assert.Contains(t, report.Message, "check the operator's clock, or change RotationKey")
	assert.Empty(t, s.Tap.Writes())

	s.ca.RotationKey = "anew"
	s.requireValid()
}

func TestAnInvalidCertificateIsNotReadyBetweenDeploys(t *testing.T) {
	s := newSite(t)
	observe := func() component.Observation {
		scope, leaf := s.Scope(), s.leaf
		leaf.CA = certificate.NewCA(scope, s.ca)
		seen, err := certificate.New(scope, leaf).Observe(t.Context(), component.Ready)
		require.NoError(t, err)
		return seen
	}
	s.step()
	s.pass(91 * day)
	assert.Equal(t, "CertificateNotValid", observe().Reason)
	s.requireValid()
	assert.True(t, observe().Done)

	fixture.Edit(s.Env, "tls", &corev1.Secret{}, func(issued *corev1.Secret) { issued.Data["ca.crt"] = corporateCA(t, s.clock.Now())["ca.crt"] })
	s.Restart()
	assert.Equal(t, "CertificateNotValid", observe().Reason)
	s.requireValid()
}

func TestACertificateFollowsACAThatKeepsItsKey(t *testing.T) {
	s := newSite(t)
	s.bring(func(*x509.Certificate) {})
	s.step()
	s.bring(func(c *x509.Certificate) { c.Subject.CommonName = "renamed" })
	for range 3 {
		s.nextPhase()
	}
	s.requireValid()
	assert.Equal(t, "renamed", s.pair(s.data("tls")).Leaf.Issuer.CommonName)
}

func TestANewCASignsOnlyOnceItIsValid(t *testing.T) {
	s := newSite(t)
	s.bring(func(*x509.Certificate) {})
	s.step()
	s.bring(func(c *x509.Certificate) { c.Subject.CommonName, c.NotBefore = "successor", s.clock.Now().Add(day) })
	s.nextPhase()
	s.requireIdleWait("waiting for the new CA to be valid")
	assert.Equal(t, day, s.step().RetryAfter)
	s.pass(day)
	s.nextPhase()
}

func TestACertificateThatTheCAMayNotIssueIsRefused(t *testing.T) {
	s := newSite(t)
	s.bring(func(c *x509.Certificate) { c.PermittedDNSDomains = []string{"example.com"} })
	_, err := s.graph(s.Scope()).Step(t.Context())
	assert.ErrorContains(t, err, "cannot vouch for this certificate")
	assert.False(t, s.Exists("tls", &corev1.Secret{}))
}

func TestACAsKeyChangesOnlyWhenAsked(t *testing.T) {
	s := newSite(t)
	existing := corporateCA(t, s.clock.Now())
	s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "ca"), Data: existing})
	s.ca.RotationKey, s.ca.Policy = "first", kube.Policy{Adopt: kube.AdoptUnowned}
	s.ca.RenewBefore = day
	requireKept := func(when string) {
		t.Helper()
		s.Restart()
		s.step()
		require.Empty(t, s.step().Message, when)
		require.Equal(t, existing["tls.key"], s.data("ca")["tls.key"], when)
	}
	requireKept("after an adoption")
	fixture.Edit(s.Env, "ca", &corev1.Secret{}, func(ca *corev1.Secret) { delete(ca.Annotations, "deploykit.io/rotation-key") })
	requireKept("without the annotation")

	scope := s.Scope()
	successor := certificate.NewCA(scope, certificate.CAValues{Name: "successor"})
	s.Deploy(successor)
	assert.ErrorContains(t, certificate.New(scope, certificate.Values{Name: "ca", CA: successor}).Deploy(t.Context()), "holds a CA")
}
