package oci_test

import (
	"archive/tar"
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/oci"
	"github.com/deploykit/deploykit/component"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// layer takes pairs of name and content. Content that starts with "->" makes a symbolic link.
func layer(pairs ...string) v1.Layer {
	var content bytes.Buffer
	archive := tar.NewWriter(&content)
	for i := 0; i < len(pairs); i += 2 {
		header, text := &tar.Header{Name: pairs[i], Size: int64(len(pairs[i+1]))}, pairs[i+1]
		if target, isLink := strings.CutPrefix(text, "->"); isLink {
			header.Typeflag, header.Linkname, header.Size, text = tar.TypeSymlink, target, 0, ""
		}
		must(0, archive.WriteHeader(header))
		must(io.WriteString(archive, text))
	}
	must(0, archive.Close())
	return static.NewLayer(content.Bytes(), types.DockerUncompressedLayer)
}

// server is a registry on loopback.
type server struct {
	*httptest.Server
	host     string
	requests atomic.Int64
	// guard, if set, returns true for a request that it has answered.
	guard atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newServer() *server {
	s, images := &server{}, registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if guard := s.guard.Load(); guard == nil || !(*guard)(w, r) {
			images.ServeHTTP(w, r)
		}
	}))
	s.host = s.Listener.Addr().String()
	return s
}

func (s *server) push(tag string, layers ...v1.Layer) app.ImageRequest {
	image := must(mutate.Config(must(mutate.AppendLayers(empty.Image, layers...)), v1.Config{
		Env: []string{"A=b=c", "SERVICE_TAGS=webapp"}, ExposedPorts: map[string]struct{}{"8080/tcp": {}},
	}))
	must(0, remote.Write(must(name.NewTag(s.host+"/"+tag)), image))
	return app.ImageRequest{Reference: s.host + "/" + tag, Paths: []string{"/k8s"}}
}

func start(t *testing.T) (*server, *oci.Reader) {
	t.Helper()
	s := newServer()
	t.Cleanup(s.Close)
	return s, oci.NewReader(oci.Options{})
}

func TestFilesAreReadAsAContainerSeesThem(t *testing.T) {
	s, reader := start(t)
	request := s.push("wiki:1",
		layer("k8s/a.yaml", "old", "k8s/gone.yaml", "x", "k8s/hidden/a", "x", "k8s-not/a", "x", "usr/bin/pre", "script", "bin", "->usr/bin"),
		layer("./k8s/a.yaml", "new", "k8s/with space.yaml", "spaced", "k8s/.wh.gone.yaml", "", "k8s/hidden/.wh..wh..opq", "", "k8s/link", "->a.yaml"))
	request.Paths = append(request.Paths, "/bin/pre", "/absent")
	image, err := reader.ReadImage(t.Context(), request)
	require.NoError(t, err)
	assert.Equal(t, map[string][]byte{
		"/k8s/a.yaml": []byte("new"), "/k8s/with space.yaml": []byte("spaced"), "/k8s/link": []byte("new"), "/bin/pre": []byte("script"),
	}, image.Files)
	assert.Contains(t, image.Env, "A=b=c")
}

func TestCacheSparesTheRegistryButNotStrangers(t *testing.T) {
	s, reader := start(t)
	request := s.push("team/wiki:1", layer("k8s/a", "a"))
	s.guard.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "a:b" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "a:b"
	}))
	read := func(pullSecrets ...string) error {
		request.PullSecrets = nil
		for _, text := range pullSecrets {
			request.PullSecrets = append(request.PullSecrets, []byte(strings.ReplaceAll(text, "HOST", s.host)))
		}
		_, err := reader.ReadImage(t.Context(), request)
		return err
	}
	const right, wrong = `{"auths": {"https://HOST/v2/": {"auth": "bWU6YTpi"}}}`, `{"auths": {"HOST": {"username": "me", "password": "old"}}}`
	require.NoError(t, read(wrong, right))
	s.requests.Store(0)
	require.NoError(t, read(wrong, right))
	assert.Zero(t, s.requests.Load())

	assert.NoError(t, read(`{"HOST/team": {"auth": "bWU6YTpi"}}`))
	assert.NoError(t, read(`{"https://HOST/v2/team": {"auth": "bWU6YTpi"}}`))
	assert.ErrorContains(t, read(`{"https://HOST/v2/other": {"auth": "bWU6YTpi"}}`), "401")
	assert.ErrorContains(t, read(), "401")
	assert.ErrorContains(t, read(`{"auths": {"HOST/tea": {"auth": "bWU6YTpi"}, "other.test": {"auth": "bWU6YTpi"}}}`), "401")
	assert.ErrorContains(t, read("hunter2"), "PullSecrets[0]: not a Docker configuration")
}

func TestRefusalsAreToldApart(t *testing.T) {
	for code, terminal := range map[int]bool{401: true, 404: true, 429: false, 503: false} {
		s, reader := start(t)
		s.guard.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/v2/" {
				w.WriteHeader(code)
			}
			return true
		}))
		_, err := reader.ReadImage(t.Context(), app.ImageRequest{Reference: s.host + "/wiki:1"})
		var refusal *app.RegistryError
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, code, refusal.StatusCode)
		assert.Equal(t, terminal, component.IsTerminal(err))
	}
}

func TestBlobStoresRefusalIsRetried(t *testing.T) {
	for redirected, terminal := range map[string]bool{"/blobs/": false, "/manifests/": true} {
		s, reader := start(t)
		request := s.push("wiki:1", layer("k8s/a", "a"))
		s.guard.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
			switch {
			case strings.Contains(r.URL.Path, redirected):
				http.Redirect(w, r, "/store?signature=hunter2", http.StatusTemporaryRedirect)
			case r.URL.Path == "/store":
				w.WriteHeader(http.StatusForbidden)
			default:
				return false
			}
			return true
		}))
		_, err := reader.ReadImage(t.Context(), request)
		require.ErrorContains(t, err, "403")
		assert.Equal(t, terminal, component.IsTerminal(err), redirected)
		assert.Equal(t, terminal, strings.Contains(err.Error(), "credentials"), redirected)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestLimitsAreKept(t *testing.T) {
	s, reader := start(t)
	_, err := reader.ReadImage(t.Context(), s.push("large:1", layer("k8s/a", strings.Repeat("x", 8<<20+1))))
	require.ErrorContains(t, err, "8 MiB")
	loop := s.push("loop:1", layer("k8s/a", "->a"))
	_, err = reader.ReadImage(t.Context(), loop)
	require.ErrorContains(t, err, "/k8s/a: too many levels of links")

	s.guard.Store(new(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true }))
	_, err = oci.NewReader(oci.Options{Timeout: 100 * time.Millisecond}).ReadImage(t.Context(), loop)
	assert.ErrorContains(t, err, "deadline exceeded")
}

func TestLayerThatCannotBeReadIsNoEmptyFolder(t *testing.T) {
	s, reader := start(t)
	content := layer("k8s/a", "a")
	request := s.push("wiki:1", content)
	s.guard.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		isLayer := strings.HasSuffix(r.URL.Path, must(content.Digest()).String())
		if isLayer {
			w.WriteHeader(http.StatusBadGateway)
		}
		return isLayer
	}))
	_, err := reader.ReadImage(t.Context(), request)
	assert.ErrorContains(t, err, "502")
}

func Example() {
	registry := newServer()
	defer registry.Close()
	reference := registry.push("wiki:1", layer("k8s/service.yaml", "kind: Service")).Reference

	image, err := oci.NewReader(oci.Options{}).ReadImage(context.Background(), app.ImageRequest{Reference: reference, Paths: []string{"/k8s"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(image.ExposedPorts, string(image.Files["/k8s/service.yaml"]))
	// Output: [8080/tcp] kind: Service
}
