package pool

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/deploykit/deploykit/internal/engine/watchdog"
)

const (
	// The API server itself gives up on a request after a minute.
	readTimeout  = 65 * time.Second
	writeTimeout = 25 * time.Second
	// maxReplyBytes is far above a page of a list.
	maxReplyBytes = 256 << 20
)

// distrusting is the transport to an address that a tenant may have chosen, where any program may answer.
type distrusting struct{ next http.RoundTripper }

func (d distrusting) RoundTrip(request *http.Request) (*http.Response, error) {
	isWatch, cancel := watchdog.IsWatch(request), context.CancelFunc(func() {})
	if !isWatch {
		timeout := writeTimeout
		if request.Method == http.MethodGet {
			timeout = readTimeout
		}
		var ctx context.Context
		ctx, cancel = context.WithTimeout(request.Context(), timeout)
		request = request.WithContext(ctx)
	}
	response, err := d.next.RoundTrip(request)
	if err != nil {
		cancel()
		return nil, err
	}
	// For this header client-go would sleep in the step. The controller backs off without holding a worker.
	response.Header.Del("Retry-After")
	// A watch that reaches the limit starts again.
	reply := &limitedBody{Reader: http.MaxBytesReader(nil, response.Body, maxReplyBytes), closer: response.Body, cancel: cancel}
	// client-go quotes the text of a refusal, and a tenant could so read the pages of any server that the operator reaches.
	if kind := response.Header.Get("Content-Type"); response.StatusCode >= http.StatusMultipleChoices && !strings.HasPrefix(kind, "application/") {
		reply.Reader = strings.NewReader(http.StatusText(response.StatusCode))
	}
	response.Body = reply
	return response, nil
}

type limitedBody struct {
	io.Reader
	closer io.Closer
	cancel context.CancelFunc
}

func (b *limitedBody) Close() error {
	defer b.cancel()
	return b.closer.Close()
}
