package oci

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/manifest"
)

var errPlainHTTP = errors.New("the registry refers to an address without TLS: set PlainHTTP to allow that")

// connection carries the requests of one download. It shares no socket with another, whose trust may differ.
type connection struct {
	*http.Transport
	plainHTTP bool
	// maxBody limits each answer. The client's own limit for a manifest is 100 MiB.
	maxBody atomic.Int64
}

func connect(a *access) (*connection, error) {
	roots, err := trustedRoots(a.CAs)
	if err != nil {
		return nil, err
	}
	c := &connection{plainHTTP: a.PlainHTTP, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, DisableCompression: true,
		TLSClientConfig: &tls.Config{RootCAs: roots},
	}}
	c.maxBody.Store(maxManifestBytes)
	return c, nil
}

// trustedRoots returns nil for the system's alone.
func trustedRoots(cas map[string][]byte) (*x509.CertPool, error) {
	if len(cas) == 0 {
		return nil, nil
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	for _, field := range slices.Sorted(maps.Keys(cas)) {
		if text, err := manifest.Text(field, cas[field]); err != nil || !roots.AppendCertsFromPEM(text) {
			return nil, component.Invalid(field, "holds no certificate in PEM")
		}
	}
	return roots, nil
}

// RoundTrip refuses plain HTTP, to which the client falls back by itself on loopback and private addresses.
func (c *connection) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && !c.plainHTTP {
		return nil, errPlainHTTP
	}
	response, err := c.Transport.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, c.maxBody.Load())
	}
	return response, err
}
