package main

import (
	"context"
	"net"
	"net/http"
	"net/rpc"
	"net/url"
	"sync"
	"time"

	"k8s.io/client-go/rest"
)

// Endpoint is what a kubeconfig says about a proxy.
type Endpoint struct {
	URL string
	CA  []byte
}

// FaultAt is a fault for the proxy with that URL.
type FaultAt struct {
	URL   string
	Fault Fault
}

// Proxies are the proxies of one API server. They run in that server's process and are driven by net/rpc, so that
// they are not in the measured heap.
type Proxies struct {
	server   *url.URL
	upstream http.RoundTripper
	counter  counter
	byURL    sync.Map
}

// Start adds a proxy that delays each request.
func (p *Proxies) Start(latency time.Duration, reply *Endpoint) error {
	started := startProxy(p.server, p.upstream, latency, &p.counter)
	p.byURL.Store(started.URL, started)
	*reply = started.endpoint()
	return nil
}

// Set begins or ends a fault.
func (p *Proxies) Set(at FaultAt, _ *struct{}) error {
	found, _ := p.byURL.Load(at.URL)
	found.(*proxy).fault.Store(int32(at.Fault))
	return nil
}

// Traffic sums up all proxies.
func (p *Proxies) Traffic(_ struct{}, reply *Traffic) error {
	p.counter.update(func(t *Traffic) { *reply = *t })
	return nil
}

// serveProxies returns the address at which to call the methods of [Proxies].
func serveProxies(config *rest.Config) (address string, stop func()) {
	p := &Proxies{
		server: need(url.Parse(config.Host)), upstream: need(rest.TransportFor(rest.AnonymousClientConfig(config))),
		counter: counter{tokens: map[string]bool{}},
	}
	calls, listener := rpc.NewServer(), need((&net.ListenConfig{}).Listen(context.Background(), "tcp", "127.0.0.1:0"))
	must(calls.Register(p))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go calls.ServeConn(conn)
		}
	}()
	return listener.Addr().String(), func() {
		must(listener.Close())
		for _, started := range p.byURL.Range {
			started.(*proxy).stop()
		}
	}
}

// proxyClient calls the methods of [Proxies].
type proxyClient struct{ calls *rpc.Client }

func dialProxies(address string) proxyClient { return proxyClient{need(rpc.Dial("tcp", address))} }

func (c proxyClient) start(latency time.Duration) (e Endpoint) {
	must(c.calls.Call("Proxies.Start", latency, &e))
	return e
}

func (c proxyClient) set(e Endpoint, fault Fault) {
	must(c.calls.Call("Proxies.Set", FaultAt{e.URL, fault}, &struct{}{}))
}

func (c proxyClient) traffic() (t Traffic) {
	must(c.calls.Call("Proxies.Traffic", struct{}{}, &t))
	return t
}
