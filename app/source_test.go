package app_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
)

func registryOf(t *testing.T, handler http.HandlerFunc) app.Registry {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return app.Registry{URL: server.URL + "/api/"}
}

func TestRegistryIsAskedInItsLayout(t *testing.T) {
	r := registryOf(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		_, _ = io.WriteString(w, user+" "+password+" "+r.URL.Path)
	})
	r.Username, r.Password = "me", "a:b"
	var asked []string
	for _, r.Static = range []bool{false, true} {
		for _, v := range []app.Version{version(t, "1.2-3"), {}} {
			data, err := r.Descriptor(t.Context(), "test/wiki", v)
			require.NoError(t, err)
			asked = append(asked, string(data))
		}
	}
	assert.Equal(t, []string{
		"me a:b /api/dogus/test/wiki/1.2-3", "me a:b /api/dogus/test/wiki", "me a:b /api/test/wiki/1.2-3/index.json", "me a:b /api/test/wiki/index.json",
	}, asked)
}

func TestRegistrysRefusalsAreToldApart(t *testing.T) {
	for code, terminal := range map[int]bool{401: true, 404: true, 429: false, 503: false} {
		r := registryOf(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) })
		r.URL = strings.Replace(r.URL, "//", "//me:hunter2@", 1)
		_, err := r.Descriptor(t.Context(), "test/wiki", app.Version{})
		var refusal *app.RegistryError
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, code, refusal.StatusCode)
		assert.Equal(t, terminal, component.IsTerminal(err))
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestRegistrysReplyIsLimitedInSizeAndTime(t *testing.T) {
	r := registryOf(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1<<20)) })
	_, err := r.Descriptor(t.Context(), "test/wiki", app.Version{})
	require.ErrorContains(t, err, "limit of 256 KiB")

	r = registryOf(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	r.Timeout = 50 * time.Millisecond
	_, err = r.Descriptor(t.Context(), "test/wiki", app.Version{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func version(t *testing.T, text string) app.Version {
	t.Helper()
	v, err := app.ParseVersion(text)
	require.NoError(t, err)
	return v
}
