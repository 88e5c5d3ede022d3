package main

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

// span runs from sending a request to the headers of its reply.
type span struct{ start, end time.Time }

// timeline has the spans of a process's requests.
type timeline struct {
	mu    sync.Mutex
	spans []span
}

type timedTransport struct {
	timeline *timeline
	next     http.RoundTripper
}

func (t *timeline) wrap(next http.RoundTripper) http.RoundTripper { return timedTransport{t, next} }

func (t timedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	start := time.Now()
	response, err := t.next.RoundTrip(r)
	t.timeline.mu.Lock()
	defer t.timeline.mu.Unlock()
	t.timeline.spans = append(t.timeline.spans, span{start, time.Now()})
	return response, err
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (t timedTransport) WrappedRoundTripper() http.RoundTripper { return t.next }

// take returns the spans since its last call.
func (t *timeline) take() (spans []span) {
	t.mu.Lock()
	defer t.mu.Unlock()
	spans, t.spans = t.spans, nil
	return spans
}

// inARow returns the length of the longest chain of spans that do not overlap.
func inARow(spans []span) (length int) {
	var end time.Time
	for _, s := range slices.SortedFunc(slices.Values(spans), func(a, b span) int { return a.end.Compare(b.end) }) {
		if !s.start.Before(end) {
			length, end = length+1, s.end
		}
	}
	return length
}

func sentBefore(end time.Time, spans []span) []span {
	return slices.DeleteFunc(spans, func(s span) bool { return s.start.After(end) })
}
