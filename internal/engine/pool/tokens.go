package pool

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/redact"

	"k8s.io/client-go/transport"

	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/runstate"
)

// tokens are those of the scopes that share a session. The server has said that each stands for the session's identity.
type tokens struct {
	mu sync.Mutex
	// all has the latest last.
	all []heldToken
}

type heldToken struct {
	holder    ownership.ScopeKey
	value     string
	isRefused bool
}

func (t *tokens) set(holder ownership.ScopeKey, value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.without(holder), heldToken{holder: holder, value: value})
}

func (t *tokens) remove(holder ownership.ScopeKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = t.without(holder)
}

func (t *tokens) without(holder ownership.ScopeKey) []heldToken {
	return slices.DeleteFunc(t.all, func(one heldToken) bool { return one.holder == holder })
}

// choose returns the caller's own token, so that revoking that cuts the caller off. A watch is nobody's, and gets the
// latest that has not been refused.
func (t *tokens) choose(caller ownership.ScopeKey) (value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.IndexFunc(t.all, func(one heldToken) bool { return one.holder == caller }); at >= 0 {
		return t.all[at].value
	}
	for _, one := range slices.Backward(t.all) {
		if value = one.value; !one.isRefused {
			break
		}
	}
	return value
}

func (t *tokens) refuse(value string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i := range t.all {
		t.all[i].isRefused = t.all[i].isRefused || t.all[i].value == value
	}
}

func (t *tokens) isRefused(holder ownership.ScopeKey) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.ContainsFunc(t.all, func(one heldToken) bool { return one.isRefused && one.holder == holder })
}

// bearer chooses the token for each request, so that a new one needs no new watch.
type bearer struct {
	tokens *tokens
	next   http.RoundTripper
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	caller, _ := runstate.PositionOf(request.Context()).Target.(ownership.ScopeKey)
	token := b.tokens.choose(caller)
	if token == "" {
		return b.next.RoundTrip(request)
	}
	response, err := transport.NewBearerAuthRoundTripper(token, b.next).RoundTrip(request)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	if response.StatusCode == http.StatusUnauthorized {
		b.tokens.refuse(token)
	}
	// A refusal may quote the token, and that of a watch is logged outside any scope.
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	refusal := *response
	refusal.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(text, []byte(token), []byte(redact.Hidden))))
	return &refusal, nil
}
