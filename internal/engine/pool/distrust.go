package pool

import (
	"errors"
	"io"
	"net/http"
	"strings"
)

// maxReplyBytes is far above a page of a list. A watch that reaches it starts again.
const maxReplyBytes = 256 << 20

var errRedirect = errors.New("the server has answered with a redirect, which is not followed")

// distrusting is the transport to an address that a tenant may have chosen, where any program may answer.
type distrusting struct{ next http.RoundTripper }

func (d distrusting) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := d.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// For this header client-go would sleep in the step. The controller backs off without holding a worker.
	response.Header.Del("Retry-After")
	switch code := response.StatusCode; {
	case code >= http.StatusMultipleChoices && code < http.StatusBadRequest:
		_ = response.Body.Close()
		return nil, errRedirect
	case code >= http.StatusBadRequest && !strings.HasPrefix(response.Header.Get("Content-Type"), "application/"):
		// client-go quotes the text of a refusal, and a tenant could so read the pages of any server that the operator reaches.
		_ = response.Body.Close()
		response.Body = io.NopCloser(strings.NewReader(http.StatusText(code)))
	default:
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, nil
}
