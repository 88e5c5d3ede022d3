// Package watchdog tells a server that is slow from one that is silent, so that no request waits long for the latter.
package watchdog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/deploykit/deploykit/internal/errs"
)

// probePath needs no rights, since a refusal is an answer too. A proxy that has lost its server may still answer /version.
const probePath = "/api/v1/namespaces/kube-system"

// Config describes a watchdog.
type Config struct {
	Next   http.RoundTripper
	Server string
	// Patience is how long a request waits before a probe is sent, and ProbeTimeout how long that may take.
	Patience, ProbeTimeout time.Duration
	// Limit, if set, is how long a request may wait for a server that answers probes. That is then down for Patience.
	Limit time.Duration
	// Changed, if set, hears that the server has gone down or come back. A request that fails then starts a probe too.
	Changed func()
}

// DownError says that the server has not answered.
type DownError struct{ cause string }

func (e *DownError) Error() string { return e.cause }

// IsDown reports whether err is a [DownError].
func IsDown(err error) bool {
	_, isDown := errors.AsType[*DownError](err)
	return isDown
}

// downBy drops the words for which client-go would sleep, and send the request again.
func downBy(cause error) *DownError {
	if utilnet.IsProbableEOF(cause) || utilnet.IsConnectionReset(cause) || utilnet.IsHTTP2ConnectionLost(cause) {
		cause = errs.ErrDisconnected
	}
	return &DownError{cause.Error()}
}

// Watchdog is a transport. Once a probe has failed, it ends all requests, and refuses new ones until a probe succeeds.
// It sends no probe while requests are answered in time.
type Watchdog struct {
	config   Config
	lifetime context.Context

	mu sync.Mutex
	// down is nil while the server answers.
	down      *DownError
	isProbing bool
	// downUntil is when a probe counts again.
	downUntil time.Time
	open      map[*exchange]struct{}
}

// exchange is a request, until its reply has been read.
type exchange struct {
	cancel context.CancelCauseFunc
	// since is zero for a watch that has begun, whose silence means nothing.
	since time.Time
	timer *time.Timer
}

// New returns a watchdog whose probes end with ctx.
func New(ctx context.Context, config Config) *Watchdog {
	return &Watchdog{config: config, lifetime: ctx, open: map[*exchange]struct{}{}}
}

// WrappedRoundTripper lets client-go find the transport.
func (w *Watchdog) WrappedRoundTripper() http.RoundTripper { return w.config.Next }

// RoundTrip implements [http.RoundTripper].
func (w *Watchdog) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	x := &exchange{cancel: cancel, since: time.Now()}
	if err := w.begin(x); err != nil {
		if cancel(nil); request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	response, err := w.config.Next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		defer w.end(x)
		return nil, w.explain(ctx, err)
	}
	if request.URL.Query().Get("watch") == "true" {
		w.mu.Lock()
		x.since = time.Time{}
		x.timer.Stop()
		w.mu.Unlock()
	}
	response.Body = &body{response.Body, w, x}
	return response, nil
}

func (w *Watchdog) begin(x *exchange) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.down != nil {
		return w.down
	}
	w.open[x] = struct{}{}
	x.timer = time.AfterFunc(w.config.Patience, func() { w.losePatience(x) })
	return nil
}

func (w *Watchdog) losePatience(x *exchange) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, isOpen := w.open[x]; !isOpen || x.since.IsZero() {
		return
	}
	if limit := w.config.Limit; limit > 0 && time.Since(x.since) >= limit {
		w.downUntil = time.Now().Add(w.config.Patience)
		w.setDown(&DownError{fmt.Sprintf("the server has left a request unanswered for %s", limit)})
	}
	x.timer.Reset(w.config.Patience)
	w.startProbing()
}

func (w *Watchdog) end(x *exchange) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.open, x)
	x.timer.Stop()
	x.cancel(nil)
}

func (w *Watchdog) explain(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); IsDown(cause) {
		return cause
	}
	if ctx.Err() != nil || w.config.Changed == nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.startProbing()
	return downBy(err)
}

// IsOverdue reports whether a request has been waiting for longer than that.
func (w *Watchdog) IsOverdue(after time.Duration) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for x := range w.open {
		if !x.since.IsZero() && time.Since(x.since) > after {
			return true
		}
	}
	return false
}

// startProbing needs w.mu.
func (w *Watchdog) startProbing() {
	if w.isProbing {
		return
	}
	w.isProbing = true
	go func() {
		delay := wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Jitter: 0.2, Steps: 10, Cap: 8 * time.Second}
		for !w.conclude(w.probe()) {
			select {
			case <-w.lifetime.Done():
				return
			case <-time.After(delay.Step()):
			}
		}
	}()
}

func (w *Watchdog) probe() *DownError {
	ctx, cancel := context.WithTimeout(w.lifetime, w.config.ProbeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, w.config.Server+probePath, nil)
	if err != nil {
		return downBy(err)
	}
	response, err := w.config.Next.RoundTrip(request)
	if err == nil {
		defer response.Body.Close()
		_, err = io.Copy(io.Discard, io.LimitReader(response.Body, 1<<20))
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return &DownError{fmt.Sprintf("the server has not answered for %s", w.config.ProbeTimeout)}
	default:
		return downBy(err)
	}
}

// conclude takes in the result of a probe, and reports whether the server is up.
func (w *Watchdog) conclude(down *DownError) (isUp bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !time.Now().Before(w.downUntil) {
		w.setDown(down)
	}
	w.isProbing = w.down != nil
	return w.down == nil
}

// setDown needs w.mu. The first cause stays, so that a status which quotes it comes to rest.
func (w *Watchdog) setDown(down *DownError) {
	if (down == nil) == (w.down == nil) {
		return
	}
	if w.down = down; down != nil {
		for x := range w.open {
			x.cancel(down)
		}
	}
	if w.config.Changed != nil {
		go w.config.Changed()
	}
}

type body struct {
	io.ReadCloser
	watchdog *Watchdog
	exchange *exchange
}

func (b *body) Close() error {
	defer b.watchdog.end(b.exchange)
	return b.ReadCloser.Close()
}
