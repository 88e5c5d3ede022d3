package certificate_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

const day = 24 * time.Hour

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, fixture.WithOwners())) }

// site has a CA "ca" and a certificate "tls", and a clock.
type site struct {
	*fixture.Env
	t     *testing.T
	clock *clocktesting.FakePassiveClock
	ca    certificate.CAValues
	leaf  certificate.Values
	// more adds the consumers.
	more func(*kube.Scope, *component.Graph, *component.Node)
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{
		Env: fixture.New(t, cp), t: t, clock: clocktesting.NewFakePassiveClock(time.Now().Truncate(time.Second)),
		ca: certificate.CAValues{Name: "ca"}, leaf: certificate.Values{Name: "tls", DNSNames: []string{"db", "*.db"}},
	}
	s.Options.Clock = s.clock
	s.Restart()
	return s
}

func (s *site) graph(scope *kube.Scope) *component.Graph {
	g, leaf := component.NewGraph(), s.leaf
	leaf.CA = certificate.NewCA(scope, s.ca)
	issued := g.Add("tls", certificate.New(scope, leaf), g.Add("ca", leaf.CA))
	if s.more != nil {
		s.more(scope, g, issued)
	}
	return g
}

func (s *site) step() component.Report {
	s.t.Helper()
	report, err := s.graph(s.Scope()).Step(s.t.Context())
	require.NoError(s.t, err)
	return report
}

func (s *site) pass(d time.Duration) { s.clock.SetTime(s.clock.Now().Add(d)) }

func (s *site) data(name string) map[string][]byte {
	return fixture.Get(s.Env, name, &corev1.Secret{}).Data
}

func (s *site) pair(data map[string][]byte) tls.Certificate {
	s.t.Helper()
	pair, err := tls.X509KeyPair(data["tls.crt"], data["tls.key"])
	require.NoError(s.t, err)
	return pair
}

// verify is what one end of a handshake does with the other's certificate.
func (s *site) verify(presenter, verifier map[string][]byte, usage x509.ExtKeyUsage) error {
	options := x509.VerifyOptions{
		Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(), DNSName: "member-0.db", CurrentTime: s.clock.Now(), KeyUsages: []x509.ExtKeyUsage{usage},
	}
	options.Roots.AppendCertsFromPEM(verifier["ca.crt"])
	options.Intermediates.AppendCertsFromPEM(presenter["tls.crt"])
	_, err := s.pair(presenter).Leaf.Verify(options)
	return err
}

func countCAs(data map[string][]byte) int { return bytes.Count(data["ca.crt"], []byte("BEGIN")) }

func TestACertificateIsRenewedOnATimer(t *testing.T) {
	s := newSite(t)
	assert.Equal(t, 60*day, s.step().RetryAfter)
	first := s.data("tls")
	require.NoError(t, s.verify(first, first, x509.ExtKeyUsageClientAuth))
	assert.InDelta(t, s.clock.Now().Add(90*day).Unix(), expiry(t, s.Namespace), 0)

	s.pass(59 * day)
	s.Tap.Reset()
	assert.Equal(t, day, s.step().RetryAfter)
	assert.Empty(t, s.Tap.Requests())

	s.pass(day)
	assert.Equal(t, 60*day, s.step().RetryAfter)
	assert.NotEqual(t, first["tls.key"], s.data("tls")["tls.key"])
	require.NoError(t, s.verify(s.data("tls"), first, x509.ExtKeyUsageServerAuth))

	s.Destroy(s.graph(s.Scope()))
	s.Eventually("the metric goes with the Secret", func() bool { return expiry(t, s.Namespace) == 0 })
	assert.True(t, s.Exists("ca", &corev1.Secret{}))
}

func expiry(t *testing.T, namespace string) float64 {
	t.Helper()
	families, err := metrics.Registry.Gather()
	require.NoError(t, err)
	for _, family := range families {
		for _, m := range family.GetMetric() {
			if l := m.GetLabel(); family.GetName() == "deploykit_certificate_expiration_timestamp_seconds" && l[0].GetValue() == namespace && l[2].GetValue() == "tls" {
				return m.GetGauge().GetValue()
			}
		}
	}
	return 0
}

func TestOnlyAChangeOfWhatACertificateSaysIssuesANewOne(t *testing.T) {
	s := newSite(t)
	s.step()
	for _, c := range []struct {
		change func(*certificate.Values)
		issues bool
	}{
		{func(v *certificate.Values) { v.DNSNames, v.RenewBefore = []string{"*.db", "db", "db"}, day }, false},
		{func(v *certificate.Values) { v.IPAddresses = []string{"192.0.2.1", "2001:DB8::1"} }, true},
		{func(v *certificate.Values) { v.Organizations = []string{"b", "a"} }, true},
		{func(v *certificate.Values) { v.Duration = 20 * 365 * day }, true},
		{func(v *certificate.Values) { v.Duration = 2*day + time.Millisecond }, true},
		{func(v *certificate.Values) { v.Algorithm = secret.RSA2048 }, true},
		{func(v *certificate.Values) { v.Usage = certificate.Server }, true},
	} {
		before := s.data("tls")
		c.change(&s.leaf)
		s.step()
		after := s.data("tls")
		assert.Equal(t, c.issues, !bytes.Equal(before["tls.crt"], after["tls.crt"]), "%+v", s.leaf)
		s.step()
		assert.Equal(t, after, s.data("tls"), "%+v", s.leaf)
	}
	assert.Error(t, s.verify(s.data("tls"), s.data("tls"), x509.ExtKeyUsageClientAuth))
}

func TestALostCAIsNotReplacedUnasked(t *testing.T) {
	s := newSite(t)
	s.step()
	s.Delete("ca", &corev1.Secret{})
	s.Restart()
	_, err := s.graph(s.Scope()).Step(t.Context())
	assert.ErrorContains(t, err, "put the CA back, or change RotationKey")
	assert.Empty(t, s.Tap.Writes())

	s.ca.RotationKey = "anew"
	s.step()
	assert.NoError(t, s.verify(s.data("tls"), s.data("ca"), x509.ExtKeyUsageServerAuth))
}

func TestTheCATravelsInAMigration(t *testing.T) {
	source := newSite(t)
	source.ca.RotationKey = "first"
	source.step()
	state := source.Move(source.graph(source.Scope()))

	destination := *source
	destination.Env = fixture.NewSerial(t, cp)
	require.NoError(t, destination.graph(destination.Scope()).Restore(t.Context(), state))
	destination.step()
	assert.Equal(t, source.data("ca"), destination.data("ca"))
	assert.NoError(t, source.verify(destination.data("tls"), source.data("tls"), x509.ExtKeyUsageServerAuth))
}

func TestOnTheFakeClient(t *testing.T) {
	cluster, err := kube.FromClient(fake.NewClientBuilder().Build(), kube.Options{Name: "test"})
	require.NoError(t, err)
	s := &site{ca: certificate.CAValues{Name: "ca"}, leaf: certificate.Values{Name: "tls"}}
	var counts []int
	for _, s.ca.RotationKey = range []string{"", "next", "next", "next"} {
		require.NoError(t, s.graph(cluster.Scope("default", "owner")).Deploy(t.Context()))
		bundle, err := certificate.NewCA(cluster.Scope("default", "owner"), s.ca).Bundle(t.Context())
		require.NoError(t, err)
		counts = append(counts, countCAs(map[string][]byte{"ca.crt": bundle}))
	}
	assert.Equal(t, []int{1, 2, 2, 1}, counts)
}

func TestConforms(t *testing.T) {
	builder := func(commonName string, duration time.Duration) conformance.Builder {
		s := &site{ca: certificate.CAValues{Name: "ca", Duration: duration}, leaf: certificate.Values{Name: "tls", CommonName: commonName}}
		return func(scope *kube.Scope) component.DeployMigrateWaiter { return s.graph(scope) }
	}
	fixture.Conform(t, cp, conformance.Subject{Build: builder("a", 0), Changed: builder("b", 0), Invalid: builder("a", time.Second), InvalidField: "Duration"})
}
