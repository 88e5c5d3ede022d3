package pool

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/internal/names"
)

// Access is a way into another cluster. Two that are equal share all.
type Access struct {
	// Server is the address, and Endpoint a digest of that and of the CA.
	Server, Endpoint string

	config *rest.Config
	key    serverKey
	// credentials is a digest of what identifies the client, beside its certificate and its token.
	credentials string
	token       string
}

// serverKey is equal for the clients that can share HTTP connections.
type serverKey struct {
	digest string
	// custom stands for a configuration with functions, which cannot be compared.
	custom *rest.Config
}

// FromConfig returns the access that an author's configuration gives.
func FromConfig(config *rest.Config) (*Access, error) {
	a, err := FromKubeconfig(config)
	if err == nil && (config.Transport != nil || config.WrapTransport != nil || config.Dial != nil || config.Proxy != nil || config.RateLimiter != nil) {
		a.key.custom = config
	}
	return a, err
}

// FromKubeconfig is FromConfig for a configuration whose only function can be a fixed proxy.
func FromKubeconfig(config *rest.Config) (*Access, error) {
	address, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	address.User, address.RawQuery, address.Fragment = nil, "", ""
	a := &Access{Server: strings.TrimSuffix(address.String(), "/"), config: rest.CopyConfig(config)}
	a.Endpoint = names.Digest(a.Server, string(config.CAData), config.CAFile)[:16]
	if config.BearerTokenFile == "" {
		a.token, a.config.BearerToken = config.BearerToken, ""
	}
	tls := config.TLSClientConfig
	a.key.digest = digest(a.Endpoint, tls.Insecure, tls.ServerName, tls.CertData, tls.KeyData, tls.CertFile, tls.KeyFile, tls.NextProtos,
		config.ExecProvider, config.DisableCompression, proxyOf(config, address))
	a.credentials = digest(config.BearerTokenFile, config.Username, config.Password, config.AuthProvider, config.Impersonate,
		config.UserAgent, config.QPS, config.Burst)
	return a, nil
}

// Secrets returns the credentials, for a redactor.
func (a *Access) Secrets() []string {
	return []string{a.token, a.config.Password, string(a.config.KeyData)}
}

func (a *Access) equals(other *Access) bool {
	return other != nil && a.key == other.key && a.credentials == other.credentials && a.token == other.token
}

// digest uses JSON, since the configuration's types hide their secrets when they are printed.
func digest(parts ...any) string {
	data, _ := json.Marshal(parts) // They are plain values.
	return names.Digest(string(data))
}

func proxyOf(config *rest.Config, address *url.URL) string {
	if config.Proxy == nil {
		return ""
	}
	proxy, err := config.Proxy(&http.Request{URL: address})
	return fmt.Sprint(proxy, err)
}
