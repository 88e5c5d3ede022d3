package certificate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/patch"
)

func TestAPatchMayOnlyCopyAKeyOrCertificate(t *testing.T) {
	s := newSite(t)
	refuses := func(c component.Deployer, text string) {
		t.Helper()
		s.Tap.Reset()
		err := c.Deploy(t.Context())
		assert.ErrorContains(t, err, "must not change the generated key", text)
		assert.True(t, component.IsTerminal(err), text)
		assert.Empty(t, s.Tap.Writes(), text)
	}
	changes := []string{"[{op: move, from: /data/tls.key, path: /data/key.pem}]", "{stringData: {tls.crt: x}}", "{data: {ca.crt: null}}"}
	for _, text := range append([]string{"{stringData: {next.key: x}}"}, changes...) {
		refuses(certificate.NewCA(s.Scope(), certificate.CAValues{Name: "ca", Patches: []patch.Patch{{Patch: text}}}), text)
	}
	s.Deploy(certificate.NewCA(s.Scope(), s.ca))
	for _, text := range changes {
		scope := s.Scope()
		refuses(certificate.New(scope, certificate.Values{Name: "tls", CA: certificate.NewCA(scope, s.ca), Patches: []patch.Patch{{Patch: text}}}), text)
	}

	s.leaf.Patches = []patch.Patch{{Patch: "[{op: copy, from: /data/tls.key, path: /data/key.pem}]"}}
	s.step()
	s.Tap.Reset()
	s.step()
	assert.Empty(t, s.Tap.Writes())
	assert.Equal(t, s.data("tls")["tls.key"], s.data("tls")["key.pem"])
}
