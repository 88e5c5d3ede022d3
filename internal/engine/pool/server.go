package pool

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"

	"github.com/deploykit/deploykit/internal/engine/watchdog"
)

// Together with the 15 seconds for which a cache outlives its watch, these put a silent server into a status within 30.
const (
	patience     = 5 * time.Second
	probeTimeout = 8 * time.Second
	requestLimit = 25 * time.Second
	// pingAfter is for a connection on which only watches are open. A ping is no request.
	pingAfter   = 5 * time.Second
	pingTimeout = 5 * time.Second
)

// server has the HTTP connections to one address.
type server struct {
	key      serverKey
	watchdog *watchdog.Watchdog
	// transport has no credentials but the client's certificate.
	transport http.RoundTripper
	stop      context.CancelFunc

	// The pool's lock guards these.
	holds    map[*hold]struct{}
	sessions map[string]*session
}

// newServer makes its own transport, since client-go would keep its own for as long as the process lives.
func (p *Pool) newServer(a *Access) (*server, error) {
	tlsConfig, err := rest.TLSConfigFor(a.config)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(p.lifetime)
	own := &http.Transport{
		TLSClientConfig: tlsConfig, Proxy: http.ProxyFromEnvironment, DisableCompression: a.config.DisableCompression,
		ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: pingAfter, PingTimeout: pingTimeout},
		TLSHandshakeTimeout: 2 * probeTimeout, MaxIdleConnsPerHost: 25, IdleConnTimeout: 90 * time.Second,
		DialContext: dialUntil(ctx, a.config.Dial),
	}
	if a.config.Proxy != nil {
		own.Proxy = a.config.Proxy
	}
	next := cmp.Or[http.RoundTripper](a.config.Transport, own)
	if wrap := transport.Wrappers(a.config.WrapTransport, p.options.WrapTransport); wrap != nil {
		next = wrap(next)
	}
	s := &server{key: a.key, stop: stop, holds: map[*hold]struct{}{}, sessions: map[string]*session{}}
	s.watchdog = watchdog.New(ctx, watchdog.Config{
		Next: next, Server: a.Server, Patience: patience, ProbeTimeout: probeTimeout, Limit: requestLimit, Changed: func() { p.enqueueAll(s) },
	})
	s.transport = distrusting{s.watchdog}
	return s, nil
}

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// dialUntil closes the connections when lifetime ends. The transport would close only those that are idle by then.
func dialUntil(lifetime context.Context, dial dialer) dialer {
	if dial == nil {
		dial = (&net.Dialer{Timeout: 2 * probeTimeout, KeepAlive: pingAfter}).DialContext
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return closing{conn, context.AfterFunc(lifetime, func() { _ = conn.Close() })}, nil
	}
}

type closing struct {
	net.Conn
	forget func() bool
}

func (c closing) Close() error {
	c.forget()
	return c.Conn.Close()
}

// clientFor adds a configuration's credentials to the requests that next sends.
func clientFor(config *rest.Config, next http.RoundTripper) (*http.Client, error) {
	config = rest.CopyConfig(config)
	config.WrapTransport, config.UserAgent = nil, cmp.Or(config.UserAgent, rest.DefaultKubernetesUserAgent())
	wrapped, err := rest.HTTPWrappersForConfig(config, next)
	return &http.Client{Transport: wrapped}, err
}
