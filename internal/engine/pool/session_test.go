package pool

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/internal/engine/ownership"
)

func TestAScopeSendsItsOwnTokenAndAWatchTheBest(t *testing.T) {
	var shared tokens
	first, second, watch := ownership.ScopeKey{ScopeName: "first"}, ownership.ScopeKey{ScopeName: "second"}, ownership.ScopeKey{}
	shared.set(first, "older")
	shared.set(second, "newer")
	assert.Equal(t, "older", shared.choose(first))
	assert.Equal(t, "newer", shared.choose(watch))

	shared.refuse("newer")
	assert.Equal(t, "older", shared.choose(watch))
	assert.True(t, shared.isRefused(second))

	shared.remove(first)
	assert.Equal(t, "newer", shared.choose(watch), "a request without a token would be anonymous")
}

func TestOnlyATokenMayDifferBetweenTheUsersOfASession(t *testing.T) {
	accessOf := func(change func(*rest.Config)) *Access {
		config := &rest.Config{Host: "https://a", BearerToken: "one"}
		change(config)
		access, err := FromConfig(config)
		require.NoError(t, err)
		return access
	}
	isShared := func(a, b *Access) bool { return a.key == b.key && a.credentials == b.credentials }
	first := accessOf(func(*rest.Config) {})

	assert.True(t, isShared(first, accessOf(func(c *rest.Config) { c.BearerToken = "two" })))
	for name, change := range map[string]func(*rest.Config){
		"address":       func(c *rest.Config) { c.Host += "/prefix" },
		"CA":            func(c *rest.Config) { c.CAData = []byte("x") },
		"certificate":   func(c *rest.Config) { c.CertData = []byte("x") },
		"key":           func(c *rest.Config) { c.KeyData = []byte("x") },
		"server name":   func(c *rest.Config) { c.ServerName = "x" },
		"password":      func(c *rest.Config) { c.Password = "x" },
		"token file":    func(c *rest.Config) { c.BearerTokenFile = "x" },
		"impersonation": func(c *rest.Config) { c.Impersonate.Groups = []string{"x"} },
		"transport":     func(c *rest.Config) { c.Transport = http.DefaultTransport },
	} {
		assert.False(t, isShared(first, accessOf(change)), name)
	}
}

func TestARefusalDoesNotQuoteTheToken(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusBadRequest)
	}))
	defer echo.Close()
	var shared tokens
	shared.set(ownership.ScopeKey{ScopeName: "only"}, "top-secret")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, echo.URL, nil)
	require.NoError(t, err)

	response, err := bearer{&shared, echo.Client().Transport}.RoundTrip(request)

	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, "Bearer (hidden)\n", string(text))
}
