package main

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"time"
)

// Fault is a way in which a proxy stops answering.
type Fault int32

// The faults.
const (
	NoFault Fault = iota
	// Hanging keeps the connections alive and answers no new request, as a load balancer does before a stuck server.
	Hanging
	// Silent lets no byte through, as after a cut cable.
	Silent
)

// proxy makes an API server look like a distant cluster with an address of its own. It has no credentials, and passes
// the client's token on.
type proxy struct {
	*httptest.Server
	fault atomic.Int32
}

func startProxy(server *url.URL, upstream http.RoundTripper, latency time.Duration, count *counter) *proxy {
	p, quiet := &proxy{}, log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(server) }, Transport: upstream, FlushInterval: -1, ErrorLog: quiet}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer count.addRequest(r)()
		time.Sleep(latency)
		p.waitOut(Hanging)
		forward.ServeHTTP(w, r)
	}))
	p.Listener, p.EnableHTTP2 = faultyListener{p.Listener, p}, true
	p.Config.ConnState, p.Config.ErrorLog = count.addConnectionState, quiet
	p.StartTLS()
	return p
}

func (p *proxy) endpoint() Endpoint {
	return Endpoint{URL: p.URL, CA: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw})}
}

func (p *proxy) waitOut(fault Fault) {
	for Fault(p.fault.Load()) == fault {
		time.Sleep(50 * time.Millisecond)
	}
}

func (p *proxy) stop() {
	p.fault.Store(int32(NoFault))
	p.CloseClientConnections()
	p.Close()
}

type faultyListener struct {
	net.Listener
	proxy *proxy
}

func (l faultyListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return faultyConn{conn, l.proxy}, err
}

type faultyConn struct {
	net.Conn
	proxy *proxy
}

func (c faultyConn) Read(data []byte) (int, error) {
	defer c.proxy.waitOut(Silent)
	return c.Conn.Read(data)
}

func (c faultyConn) Write(data []byte) (int, error) {
	c.proxy.waitOut(Silent)
	return c.Conn.Write(data)
}
