package deploytest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

var (
	errWatchDropped = errors.New("deploytest: the watch was dropped")
	errWatchExpired = errors.New("deploytest: the watch has expired")
)

// HoldWatches makes caches lag: it withholds the events of open and new watches
// until release is called, and then delivers them in order. Lists still answer,
// streamed ones too, so a cache that starts meanwhile does fill.
func (t *Tap) HoldWatches() (release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holds++; t.holds == 1 {
		t.released = make(chan struct{})
	}
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.holds--; t.holds == 0 {
			close(t.released)
		}
	})
}

// DropWatches ends the open watches as a closed connection does. Withheld events are lost.
func (t *Tap) DropWatches() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endWatches(errWatchDropped)
}

// ExpireWatches ends the open watches with 410 Gone, after which a client has to
// list again. Withheld events are lost.
func (t *Tap) ExpireWatches() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endWatches(errWatchExpired)
}

// endWatches needs t.mu held.
func (t *Tap) endWatches(cause error) {
	for w := range t.watches {
		w.cancel(cause)
	}
}

// awaitRelease returns once events may flow or done is closed.
func (t *Tap) awaitRelease(done <-chan struct{}) {
	t.mu.Lock()
	released := t.released
	t.mu.Unlock()
	if released == nil {
		return
	}
	select {
	case <-released:
	case <-done:
	}
}

func (t *Tap) openWatch(next http.RoundTripper, req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(req.Context())
	req = req.Clone(ctx)
	req.Header.Set("Accept", onlyJSON(req.Header.Get("Accept")))
	resp, err := next.RoundTrip(req)
	if err != nil {
		cancel(err)
		return nil, err
	}
	w := &watchBody{
		tap:      t,
		ctx:      ctx,
		cancel:   cancel,
		upstream: resp.Body,
		events:   json.NewDecoder(resp.Body),
		listing:  req.URL.Query().Get("sendInitialEvents") == "true",
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body = struct {
			io.Reader
			io.Closer
		}{resp.Body, w}
		return resp, nil
	}
	resp.Body = w

	t.mu.Lock()
	defer t.mu.Unlock()
	t.watches[w] = struct{}{}
	if t.crashed {
		cancel(errCrashed)
	}
	return resp, nil
}

// onlyJSON narrows an Accept header to the one encoding that watchBody can split.
// Clients decode by the reply's content type, so they do not notice.
func onlyJSON(accept string) string {
	offers := slices.DeleteFunc(strings.Split(accept, ","), func(offer string) bool {
		return !strings.HasPrefix(strings.TrimSpace(offer), runtime.ContentTypeJSON)
	})
	return strings.Join(append(offers, runtime.ContentTypeJSON), ",")
}

// watchBody passes a watch on by whole events, so that a fault never cuts one in two.
type watchBody struct {
	tap      *Tap
	ctx      context.Context
	cancel   context.CancelCauseFunc
	upstream io.Closer
	events   *json.Decoder

	listing bool // the events so far are the initial state
	unread  bytes.Buffer
	err     error // returned once unread is drained
}

func (w *watchBody) Read(p []byte) (int, error) {
	if w.unread.Len() == 0 && w.err == nil {
		w.err = w.fill()
	}
	if w.unread.Len() > 0 {
		return w.unread.Read(p)
	}
	return 0, w.err
}

// fill puts the next event in unread. An error means that no more follow.
func (w *watchBody) fill() error {
	var event json.RawMessage
	err := w.events.Decode(&event)
	if err == nil && !w.listing {
		w.tap.awaitRelease(w.ctx.Done())
	}
	if cause := context.Cause(w.ctx); errors.Is(cause, errWatchExpired) {
		gone := wireStatus(apierrors.NewResourceExpired("too old resource version"))
		if err := json.NewEncoder(&w.unread).Encode(map[string]any{"type": watch.Error, "object": gone}); err != nil {
			return err
		}
		return io.EOF
	} else if cause != nil {
		return io.EOF
	}
	if err != nil {
		return err
	}
	w.listing = w.listing && !endsInitialEvents(event)
	w.unread.Write(event)
	return w.unread.WriteByte('\n')
}

func (w *watchBody) Close() error {
	w.cancel(nil)
	w.tap.mu.Lock()
	delete(w.tap.watches, w)
	w.tap.mu.Unlock()
	return w.upstream.Close()
}

func endsInitialEvents(data []byte) bool {
	var event struct {
		Type   watch.EventType              `json:"type"`
		Object metav1.PartialObjectMetadata `json:"object"`
	}
	return json.Unmarshal(data, &event) == nil && event.Type == watch.Bookmark &&
		event.Object.Annotations[metav1.InitialEventsAnnotationKey] == "true"
}
