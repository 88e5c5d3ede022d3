package kubeconfig_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/engine/kubeconfig"
)

const plain = `apiVersion: v1
kind: Config
current-context: shoot
contexts:
- {name: unused, context: {cluster: shoot, user: unsafe}}
- {name: shoot, context: {cluster: shoot, user: agent}}
clusters:
- name: shoot
  cluster:
    server: https://api.example.com:6443
    #cluster
users:
- {name: unsafe, user: {tokenFile: /no/such/file}}
- name: agent
  user:
    token: top-secret
    #user
`

func load(p kubeconfig.Policy, text string) (*rest.Config, error) {
	return p.Load(map[string][]byte{"value": []byte(text)})
}

func TestAKubeconfigLoadsHoweverItWasSaved(t *testing.T) {
	asJSON, err := yaml.YAMLToJSON([]byte(plain))
	require.NoError(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain": plain, "JSON": string(asJSON), "CRLF": strings.ReplaceAll(plain, "\n", "\r\n"), "BOM": "\ufeff" + plain, "UTF-16": wide,
		"a newline after the token": strings.Replace(plain, "top-secret", `"top-secret\n"`, 1),
	} {
		config, err := load(kubeconfig.Policy{}, text)
		if assert.NoError(t, err, name) {
			assert.Equal(t, []string{"https://api.example.com:6443", "top-secret"}, []string{config.Host, config.BearerToken}, name)
		}
	}
}

func TestTheKeysAreThoseOfGardenerClusterAPIAndFlux(t *testing.T) {
	for key, isRead := range map[string]bool{"kubeconfig": true, "value": true, "value.yaml": true, "config": false} {
		_, err := kubeconfig.Policy{}.Load(map[string][]byte{key: []byte(plain)})
		assert.Equal(t, isRead, err == nil, key)
	}
}

func TestUnsafeFieldsNeedTheirOption(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, []byte("x"), 0o600))
	exec, files, others := kubeconfig.Policy{AllowExec: true}, kubeconfig.Policy{AllowFiles: true}, kubeconfig.Policy{AllowImpersonation: true}
	for _, c := range []struct {
		section, field, value string
		allowedBy             kubeconfig.Policy
	}{
		{"user", "exec", "{apiVersion: client.authentication.k8s.io/v1, command: x, interactiveMode: Never}", exec},
		{"user", "auth-provider", "{name: oidc}", exec},
		{"user", "tokenFile", file, files},
		{"user", "client-certificate", file + "\n    client-key-data: eA==", files},
		{"user", "client-key", file, files},
		{"cluster", "certificate-authority", file, files},
		{"user", "as", "admin", others},
		{"cluster", "proxy-url", "http://proxy.example.com", kubeconfig.Policy{AllowProxy: true}},
		{"cluster", "insecure-skip-tls-verify", "true", kubeconfig.Policy{AllowInsecure: true}},
	} {
		text := strings.Replace(plain, "#"+c.section, c.field+": "+c.value, 1)
		_, err := load(kubeconfig.Policy{}, text)
		assert.ErrorContains(t, err, "the field "+c.field+" is refused")
		_, err = load(c.allowedBy, text)
		assert.NoError(t, err, c.field)
	}
	for field, value := range map[string]string{"as-uid": "x", "as-groups": "[admins]", "as-user-extra": "{a: [b]}"} {
		_, err := load(kubeconfig.Policy{}, strings.Replace(plain, "#user", field+": "+value, 1))
		assert.ErrorContains(t, err, "the field "+field+" is refused")
	}
}

func TestABadKubeconfigIsNotQuoted(t *testing.T) {
	for cause, text := range map[string]string{
		"not a kubeconfig":    "kind: top-secret\napiVersion: top-secret",
		"current-context":     strings.Replace(plain, "current-context: shoot", "current-context: top-secret", 1),
		"a cluster or a user": strings.Replace(plain, "user: agent", "user: top-secret", 1),
		"without a user":      strings.Replace(plain, "https://", "https://me:top-secret@", 1),
		"http or https":       strings.Replace(plain, "https://", "unix://top-secret", 1),
	} {
		_, err := load(kubeconfig.Policy{}, text)
		if assert.ErrorContains(t, err, cause) {
			assert.NotContains(t, err.Error(), "top-secret")
		}
	}
}

func TestTheAuthorChecksTheAddressThatIsUsed(t *testing.T) {
	var checked string
	policy := kubeconfig.Policy{CheckServer: func(server *url.URL) error {
		checked = server.String()
		return errors.New("not a shoot")
	}}

	_, err := load(policy, strings.Replace(plain, "https://", "", 1))

	assert.ErrorContains(t, err, "not a shoot")
	assert.Equal(t, "http://api.example.com:6443", checked)
}
