package oci_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/source/oci"
)

func withPullSecrets(v oci.Values, names ...string) oci.Values {
	v.PullSecrets = names
	return v
}

func TestOneTenantsCredentialsNeverServeAnother(t *testing.T) {
	entitled, stranger, s := fixture.New(t, cp), fixture.NewSerial(t, cp), newServer(t)
	digest, v := s.pushFolder("main", configMap("a", "1")), withPullSecrets(s.values("main"), "pull")
	s.requirePassword()
	entitled.Create(s.pullSecret("pull", password))
	entitled.Create(s.pullSecret("expired", "expired-password"))
	stranger.Create(s.pullSecret("pull", "guessed-password"))
	require.NoError(t, fetch(t, entitled, withPullSecrets(v, "expired", "pull"), ""))
	require.NoError(t, fetch(t, entitled, v, ""))

	for _, pinned := range []string{"", digest} {
		err := fetch(t, stranger, v, pinned)
		assertRetryable(t, err, "401 Unauthorized to the credentials in PullSecrets")
		assert.NotContains(t, err.Error(), "guessed-password")
		assertRetryable(t, fetch(t, stranger, s.values("main"), pinned), "PullSecrets has no entry")
	}
	assert.ErrorContains(t, fetch(t, stranger, withPullSecrets(v, "expired"), digest), "the pull secret expired does not exist")

	s.front.Store(nil)
	v.Reference = strings.Replace(v.Reference, "/shop", "/public", 1)
	assert.ErrorIs(t, fetch(t, entitled, v, digest), fs.ErrNotExist, "the digest is cached for another repository")
}

func TestTheMachinesCredentialsAreNotUsed(t *testing.T) {
	e, s, home := fixture.NewSerial(t, cp), newServer(t), t.TempDir()
	s.pushFolder("main", configMap("a", "1"))
	s.requirePassword()
	require.NoError(t, os.WriteFile(filepath.Join(home, "config.json"), []byte(s.pullSecret("", password).StringData[corev1.DockerConfigJsonKey]), 0o600))
	t.Setenv("DOCKER_CONFIG", home)
	assertRetryable(t, fetch(t, e, s.values("main"), ""), "401")
}

func TestATokenServerAndABlobStoreAreFollowedAndNotQuoted(t *testing.T) {
	e, s, store := fixture.New(t, cp), newServer(t), newServer(t)
	s.pushFolder("main", configMap("a", "1"))
	auth := base64.StdEncoding.EncodeToString([]byte("robot:" + password))
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "pull"), StringData: map[string]string{corev1.DockerConfigKey: fmt.Sprintf(`{%q: {"auth": %q}}`, s.host, auth)}})
	serve := func(tokenField string, blobs http.HandlerFunc) error {
		s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
			switch _, given, _ := r.BasicAuth(); {
			case r.URL.Path == "/token" && given == password:
				fmt.Fprintf(w, `{%q: "hush-token"}`, tokenField)
			case r.Header.Get("Authorization") != "Bearer hush-token":
				w.Header().Set("WWW-Authenticate", `Bearer realm="https://`+s.host+`/token"`)
				w.WriteHeader(http.StatusUnauthorized)
			case strings.Contains(r.URL.Path, "/blobs/"):
				http.Redirect(w, r, "https://"+store.host+r.URL.Path+"?signature=hush", http.StatusTemporaryRedirect)
			default:
				return false
			}
			return true
		})
		store.intercept(func(w http.ResponseWriter, r *http.Request) bool {
			assert.Empty(t, r.Header.Get("Authorization"))
			blobs(w, r)
			return true
		})
		return fetch(t, e, withPullSecrets(s.values("main"), "pull"), "")
	}
	for says, err := range map[string]error{
		"no token":                       serve("misnamed", nil),
		"404 Not Found after a redirect": serve("token", func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.URL.String(), http.StatusNotFound) }),
		"the download has failed":        serve("token", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
	} {
		assertRetryable(t, err, says)
		assert.NotContains(t, err.Error(), "hush")
		assert.NotErrorIs(t, err, fs.ErrNotExist)
	}
	assert.NoError(t, serve("token", s.store.ServeHTTP))
}

func TestAPrivateCAIsTrustedOnlyByThoseWhoNameIt(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	digest := s.pushFolder("main", configMap("a", "1"))
	with := func(secret string) error {
		return fetch(t, e, oci.Values{Reference: s.values("main").Reference, CASecret: secret}, digest)
	}
	for name, data := range map[string]map[string]string{
		"flux": {"ca.crt": string(s.ca)}, "gardener": {"bundle.crt": "\ufeff" + strings.ReplaceAll(string(s.ca), "\n", "\r\n")},
		"misnamed": {"tls.crt": string(s.ca)}, "encoded-twice": {"ca.crt": base64.StdEncoding.EncodeToString(s.ca)},
	} {
		e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", name), StringData: data})
	}
	assert.NoError(t, with("flux"))
	assert.NoError(t, with("gardener"))
	assertRetryable(t, with(""), "unknown authority: set CA or CASecret")
	assertTerminal(t, with("misnamed"), "neither ca.crt nor bundle.crt")
	assertTerminal(t, with("encoded-twice"), "holds no certificate")
	assertTerminal(t, with("other/flux"), "CASecret")
	assert.ErrorAs(t, with("absent"), new(*component.PendingError))
}

func TestPlainHTTPIsUsedOnlyOnRequest(t *testing.T) {
	e, s := fixture.New(t, cp), startServer(t, (*httptest.Server).Start)
	digest, v := s.pushFolder("main", configMap("a", "1")), s.values("main")
	v.PlainHTTP = true
	require.NoError(t, fetch(t, e, v, ""))
	s.requests.Store(0)
	assertRetryable(t, fetch(t, e, s.values("main"), digest), "set PlainHTTP")

	secure := newServer(t)
	secure.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, "http://"+s.host+r.URL.Path, http.StatusTemporaryRedirect)
		return true
	})
	assertRetryable(t, fetch(t, e, secure.values("main"), ""), "set PlainHTTP")
	assert.Zero(t, s.requests.Load())
}

func TestARegistryThatDoesNotAnswerIsAwaitedOnceInAReconcile(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	s.intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	})
	v := s.values("main")
	v.Timeout = time.Second
	source := oci.New(e.Scope(), v)
	for range 2 {
		_, _, err := source.Fetch(t.Context(), "")
		assertRetryable(t, err, "within the Timeout of 1s")
	}
	assert.LessOrEqual(t, s.requests.Load(), int64(1))
}
