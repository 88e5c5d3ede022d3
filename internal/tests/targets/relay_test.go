package targets_test

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

// relay is another address of a cluster, which can fall silent or refuse connections.
type relay struct {
	address, to string
	open        atomic.Int32
	// silence is locked while nothing is passed on.
	silence sync.RWMutex
	isDead  atomic.Bool
	conns   sync.Map
}

// newRelay returns the configuration with the relay's address.
func newRelay(t *testing.T, cfg *rest.Config) (*relay, *rest.Config) {
	t.Helper()
	listener, err := (&net.ListenConfig{}).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	server, err := url.Parse(cfg.Host)
	require.NoError(t, err)
	r := &relay{address: listener.Addr().String(), to: server.Host}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(t.Context(), conn)
		}
	}()
	cfg = rest.CopyConfig(cfg)
	cfg.Host = "https://" + r.address
	return r, cfg
}

func (r *relay) serve(ctx context.Context, in net.Conn) {
	defer in.Close()
	r.open.Add(1)
	defer r.open.Add(-1)
	r.conns.Store(in, nil)
	out, err := (&net.Dialer{}).DialContext(ctx, "tcp", r.to)
	if err != nil {
		return
	}
	defer out.Close()
	if r.isDead.Load() {
		return
	}
	go func() { _, _ = io.Copy(gated{in, r}, out) }()
	_, _ = io.Copy(gated{out, r}, in)
}

type gated struct {
	io.Writer
	relay *relay
}

func (g gated) Write(data []byte) (int, error) {
	g.relay.silence.RLock()
	g.relay.silence.RUnlock() //nolint:staticcheck // It only waits for the end of the silence.
	return g.Writer.Write(data)
}

func (r *relay) fallSilent(t *testing.T) (resume func()) {
	r.silence.Lock()
	resume = sync.OnceFunc(r.silence.Unlock)
	t.Cleanup(resume)
	return resume
}

func (r *relay) die() (revive func()) {
	r.isDead.Store(true)
	for conn := range r.conns.Range {
		_ = conn.(net.Conn).Close()
	}
	return func() { r.isDead.Store(false) }
}
