package main

import (
	"io"
	"net/http"
	"sync/atomic"
)

// meter counts the bytes in the bodies of requests and replies, before compression.
type meter struct{ sent, received atomic.Int64 }

func (m *meter) wrap(next http.RoundTripper) http.RoundTripper { return meteredTransport{m, next} }

type meteredTransport struct {
	meter *meter
	next  http.RoundTripper
}

func (t meteredTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.meter.sent.Add(max(request.ContentLength, 0))
	response, err := t.next.RoundTrip(request)
	if err == nil {
		response.Body = meteredBody{response.Body, t.meter}
	}
	return response, err
}

type meteredBody struct {
	io.ReadCloser
	meter *meter
}

func (b meteredBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.meter.received.Add(int64(n))
	return n, err
}
