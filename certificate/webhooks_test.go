package certificate_test

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	managerconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func (s *site) crd(kind, plural string) *apiextensionsv1.CustomResourceDefinition {
	crd := fixture.WithOwners().CRDs[0]
	crd.Spec.Group, crd.Spec.Names = s.Namespace+".example.com", apiextensionsv1.CustomResourceDefinitionNames{Kind: kind, Plural: plural}
	crd.Name = plural + "." + crd.Spec.Group
	return crd
}

func TestTheBundleOfAConversionWebhookIsFilled(t *testing.T) {
	s := newSite(t)
	converted, plain := s.crd("Shop", "shops"), s.crd("Cart", "carts")
	converted.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: &apiextensionsv1.WebhookConversion{
		ConversionReviewVersions: []string{"v1"}, // The kind has one version, so the webhook is never called.
		ClientConfig:             &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{Namespace: s.Namespace, Name: "hook"}},
	}}
	s.ca.Webhooks = []client.Object{converted, plain}
	s.more = func(scope *kube.Scope, g *component.Graph, issued *component.Node) {
		g.Add("crds", resources.New(scope, resources.Values{Name: "crds", Objects: []client.Object{converted, plain}}), issued)
	}
	s.Deploy(s.graph(s.Scope()))
	requireFilled := func() {
		t.Helper()
		s.step()
		live := &apiextensionsv1.CustomResourceDefinition{}
		require.NoError(t, cp.Client().Get(t.Context(), client.ObjectKeyFromObject(converted), live))
		require.Equal(t, s.data("ca")["ca.crt"], live.Spec.Conversion.Webhook.ClientConfig.CABundle)
	}
	requireFilled()
	s.Tap.Reset()
	s.step()
	assert.Empty(t, s.Tap.Writes())

	s.ca.RotationKey = "next"
	converted.Labels = map[string]string{"release": "2"}
	requireFilled()
}

func TestServingStartsOverWhenAsked(t *testing.T) {
	s := newSite(t)
	serving := &certificate.Serving{Namespace: s.Namespace, Name: "hook", DNSNames: []string{"*.db"}}
	s.Deploy(serving.Graph(s.Cluster))
	s.Delete("hook-ca", &corev1.Secret{})
	s.Restart()
	assert.ErrorContains(t, serving.Graph(s.Cluster).Deploy(t.Context()), "change RotationKey")

	serving.RotationKey = "anew"
	s.Deploy(serving.Graph(s.Cluster))
	assert.NoError(t, s.verify(s.data("hook-tls"), s.data("hook-ca"), x509.ExtKeyUsageServerAuth))
}

func TestServingPresentsOnlyAValidCertificate(t *testing.T) {
	s := newSite(t)
	serving, config := &certificate.Serving{Namespace: s.Namespace, Name: "hook"}, &tls.Config{}
	mgr, err := manager.New(cp.Config(), manager.Options{Metrics: server.Options{BindAddress: "0"}, Controller: managerconfig.Controller{SkipNameValidation: new(true)}})
	require.NoError(t, err)
	require.NoError(t, serving.AddTo(mgr, s.Cluster)) // The manager is not started, so that nothing mends the Secret.
	serving.ConfigureTLS(config)
	s.Deploy(serving.Graph(s.Cluster))
	handshake := func() error {
		clientEnd, serverEnd := net.Pipe()
		defer serverEnd.Close()
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(s.data("hook-ca")["ca.crt"])
		go func() {
			defer clientEnd.Close()
			_, _ = io.Copy(io.Discard, tls.Client(clientEnd, &tls.Config{RootCAs: roots, ServerName: "hook." + s.Namespace + ".svc"}))
		}()
		return tls.Server(serverEnd, config).HandshakeContext(t.Context())
	}
	require.NoError(t, handshake())

	s.pass(91 * day)
	assert.ErrorContains(t, handshake(), "is valid only from")
}
