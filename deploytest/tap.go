package deploytest

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"

	"k8s.io/client-go/rest"
)

// Tap sits in the HTTP transport of the clients built from its Config. It records
// their requests and injects faults. It is safe for concurrent use.
//
// A fault is armed for the nth write after the call that arms it, where 1 is the
// next; a lower n panics. Writes are the requests for which [Request.IsWrite]
// holds, in the order in which they arrive.
type Tap struct {
	config *rest.Config

	mu       sync.Mutex
	requests []Request
	writes   int            // since NewTap
	faults   map[int]*fault // by the value of writes at which they strike
	crashed  bool
	dead     chan struct{} // closed when crashed is set
	watches  map[*watchBody]struct{}
	holds    int
	released chan struct{} // closed when holds drops to zero
}

// NewTap returns a tap on the way to the server of cfg, which it does not modify.
func NewTap(cfg *rest.Config) *Tap {
	t := &Tap{config: rest.CopyConfig(cfg), dead: make(chan struct{}), faults: map[int]*fault{}, watches: map[*watchBody]struct{}{}}
	t.config.Wrap(t.Wrap)
	return t
}

// Wrap puts the tap into another transport too, which may lead to any server. As kube.TargetOptions.WrapTransport,
// it has the requests to an operator's targets counted and struck together with the rest.
func (t *Tap) Wrap(next http.RoundTripper) http.RoundTripper {
	return &tapTransport{tap: t, next: next}
}

// Config returns a configuration whose clients go through the tap.
func (t *Tap) Config() *rest.Config {
	return rest.CopyConfig(t.config)
}

// Requests returns the requests since NewTap or Reset, oldest first. Those that
// failed are included, except those that a crash kept from being sent.
func (t *Tap) Requests() []Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.requests)
}

// Writes returns the writes among Requests.
func (t *Tap) Writes() []Request {
	return slices.DeleteFunc(t.Requests(), func(r Request) bool { return !r.IsWrite() })
}

// Reset forgets the requests so far. Armed faults, holds and a crash remain.
func (t *Tap) Reset() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests = nil
}

// admit records a request and returns the fault due for it. The error is a crash.
func (t *Tap) admit(r Request) (fault, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.crashed {
		return fault{}, errCrashed
	}
	var f fault
	if r.IsWrite() {
		t.writes++
		if due, ok := t.faults[t.writes]; ok {
			f = *due
			delete(t.faults, t.writes)
		}
	}
	// Crashing here, not after the reply, keeps parallel writes from slipping past.
	if f.crash != noCrash {
		t.crashed = true
		close(t.dead)
		t.endWatches(errCrashed)
	}
	if f.crash == crashBefore {
		return f, errCrashed
	}
	t.requests = append(t.requests, r)
	return f, nil
}

type tapTransport struct {
	tap  *Tap
	next http.RoundTripper
}

func (tt *tapTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	r := describe(req)
	f, err := tt.tap.admit(r)
	for _, hook := range f.before {
		hook()
	}
	if err != nil || f.statusCode != 0 {
		if req.Body != nil {
			_ = req.Body.Close() // A RoundTripper must, even if it sends nothing.
		}
		if err != nil {
			return nil, err
		}
		return refusal(req, f.statusCode)
	}
	if r.Watch {
		return tt.tap.openWatch(tt.next, req)
	}

	if r.IsWrite() {
		ctx, detach := tt.tap.outlastCrash(req.Context())
		defer detach() // Or the client's context would hold on to every write.
		req = req.WithContext(ctx)
	}
	resp, err := tt.next.RoundTrip(req)
	if err != nil || !f.loseReply && f.crash == noCrash {
		return resp, err
	}
	_, _ = io.Copy(io.Discard, resp.Body)
	_ = resp.Body.Close()
	if f.crash == crashAfter {
		return nil, errCrashed
	}
	return nil, errReplyLost
}

// outlastCrash returns a context that ends with ctx, unless the client has crashed by then. A test cancels
// the client's context at the crash, and a write that was let through must arrive all the same.
func (t *Tap) outlastCrash(ctx context.Context) (_ context.Context, detach func() bool) {
	if ctx.Err() != nil && !t.Crashed() {
		return ctx, func() bool { return false }
	}
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	return detached, context.AfterFunc(ctx, func() {
		if !t.Crashed() {
			cancel()
		}
	})
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (tt *tapTransport) WrappedRoundTripper() http.RoundTripper {
	return tt.next
}
