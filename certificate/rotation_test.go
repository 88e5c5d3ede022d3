package certificate_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func (s *site) addConsumer(policy kube.Policy) {
	s.more = func(scope *kube.Scope, g *component.Graph, issued *component.Node) {
		app := fixture.Deployment("", "app")
		app.Spec.Template.Spec.Volumes[0].VolumeSource = corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "tls"}}
		g.Add("app", resources.New(scope, resources.Values{Name: "app", Objects: []client.Object{app}, Policy: policy}), issued)
	}
}

// nextPhase steps once, and requires that a pod with the earlier data and one with the new accept each other.
func (s *site) nextPhase() map[string][]byte {
	s.t.Helper()
	before := s.data("tls")
	s.step()
	after := s.data("tls")
	require.NotEqual(s.t, before, after)
	require.NoError(s.t, s.verify(before, after, x509.ExtKeyUsageClientAuth))
	require.NoError(s.t, s.verify(after, before, x509.ExtKeyUsageServerAuth))
	return after
}

func (s *site) requireHeldBy(what string) {
	s.t.Helper()
	before := s.data("tls")
	for range 2 {
		s.Restart()
		require.Contains(s.t, s.step().Nodes[0].Message, what)
	}
	require.Equal(s.t, before, s.data("tls"))
}

func TestEachPhaseOfARotationWaitsForTheRollout(t *testing.T) {
	s := newSite(t)
	s.addConsumer(kube.Policy{RestartOnConfigChange: true})
	s.Deploy(s.graph(s.Scope()))
	first := s.data("tls")
	s.ca.RotationKey = "2027"
	var counts []int
	for phase := range 3 {
		counts = append(counts, countCAs(s.nextPhase()))
		if phase < 2 { // No phase follows the last, so there is none to hold.
			cp.Script(s.Namespace, "app", deploytest.Behavior{Running: true})
			s.Eventually("the rollout hangs", func() bool {
				status := health.Check(fixture.Get(s.Env, "app", &appsv1.Deployment{}))
				return status.State != health.Healthy && status.Reason != "NotObserved"
			})
			s.requireHeldBy("waiting for Deployment app")
			cp.Script(s.Namespace, "app", deploytest.Behavior{})
		}
		require.NoError(t, s.graph(s.Scope()).Wait(t.Context()))
	}
	assert.Equal(t, []int{2, 2, 1}, counts)
	assert.Error(t, s.verify(first, s.data("tls"), x509.ExtKeyUsageClientAuth), "the old CA is no longer trusted")
	assert.Len(t, s.data("ca"), 3)
	s.Tap.Reset()
	assert.Empty(t, s.step().Message)
	assert.Empty(t, s.Tap.Requests())
}

func TestACARotatesBeforeItExpiresAndGivesReloadingConsumersTime(t *testing.T) {
	s := newSite(t)
	hooks := &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: fixture.Meta("", s.Namespace), Webhooks: []registrationv1.ValidatingWebhook{{
		Name: "a.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(registrationv1.SideEffectClassNone),
		ClientConfig: registrationv1.WebhookClientConfig{URL: new("https://127.0.0.1:1")}, // It has no rules, and so is never called.
	}}}
	s.ca.Duration, s.ca.Webhooks = 30*day, []client.Object{hooks}
	s.addConsumer(kube.Policy{})
	needs, err := s.graph(s.Scope()).Permissions(t.Context())
	require.NoError(t, err)
	s.RestartAs(cp.User(t, "", needs.Rules()...))
	s.Deploy(s.graph(s.Scope()))
	require.NoError(t, cp.Client().Create(t.Context(), hooks))
	isFilled := func() bool {
		require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKeyFromObject(hooks), hooks))
		return bytes.Equal(hooks.Webhooks[0].ClientConfig.CABundle, s.data("tls")["ca.crt"])
	}
	s.Eventually("the bundle is filled in", func() bool { s.step(); return isFilled() })
	assert.Equal(t, 20*day, s.step().RetryAfter)

	s.pass(20 * day)
	for range 2 {
		s.nextPhase()
		assert.True(t, isFilled())
		assert.Contains(t, s.step().Message, "reload by themselves")
		s.pass(4 * time.Minute)
		assert.Contains(t, s.step().Message, "reload by themselves")
		s.pass(time.Minute)
	}
	assert.Equal(t, 1, countCAs(s.nextPhase()))

	s.pass(100 * day)
	s.step()
	assert.NoError(t, s.verify(s.data("tls"), s.data("tls"), x509.ExtKeyUsageServerAuth), "an expired CA is replaced at once")
}

// corporateCA returns an intermediate CA as a person would save it.
func corporateCA(t *testing.T, now time.Time) map[string][]byte {
	t.Helper()
	var parent *x509.Certificate
	var parentKey *ecdsa.PrivateKey
	data := map[string][]byte{}
	for _, name := range []string{"ca.crt", "tls.crt"} {
		key, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
		require.NoError(t, err)
		template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: now.Add(365 * day), IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
		if parent == nil {
			parent, parentKey = template, key
		}
		der, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), parentKey)
		require.NoError(t, err)
		private, err := x509.MarshalECPrivateKey(key)
		require.NoError(t, err)
		data[name] = []byte("\ufeff" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), "\n", "\r\n"))
		data["tls.key"] = pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private})
	}
	return data
}

func TestAnExistingCACanBeBroughtAndExchanged(t *testing.T) {
	s := newSite(t)
	s.ca.From = "corporate"
	assert.Equal(t, "CANotFound", s.step().Reason)
	s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "corporate"), Data: corporateCA(t, s.clock.Now())})
	s.Restart()
	s.step()
	require.NoError(t, s.verify(s.data("tls"), s.data("tls"), x509.ExtKeyUsageServerAuth))
	assert.Len(t, s.pair(s.data("tls")).Certificate, 2, "the intermediate is sent along")

	fixture.Edit(s.Env, "corporate", &corev1.Secret{}, func(brought *corev1.Secret) { brought.Data = corporateCA(t, s.clock.Now()) })
	s.Restart()
	s.nextPhase()
	s.nextPhase()
	assert.Equal(t, 1, countCAs(s.nextPhase()))

	fixture.Edit(s.Env, "corporate", &corev1.Secret{}, func(brought *corev1.Secret) { brought.Data = s.data("tls") })
	s.Restart()
	_, err := s.graph(s.Scope()).Step(t.Context())
	assert.ErrorContains(t, err, "not that of a CA")
}
