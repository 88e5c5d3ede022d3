package oci_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/source/oci"
)

const (
	chartConfig = "application/vnd.cncf.helm.config.v1+json"
	chartLayer  = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	fluxConfig  = "application/vnd.cncf.flux.config.v1+json"
	fluxLayer   = "application/vnd.cncf.flux.content.v1.tar+gzip"
	password    = "open-sesame-4711"
)

// server is a registry on loopback, with one repository.
type server struct {
	t        *testing.T
	host     string
	ca       []byte
	store    http.Handler
	requests atomic.Int64
	// front, if set, returns true for a request that it has answered.
	front atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
	// repository differs between tests, since the cache outlives a server and its port.
	repository string
}

var repositories atomic.Int64

func newServer(t *testing.T) *server { return startServer(t, (*httptest.Server).StartTLS) }

func startServer(t *testing.T, start func(*httptest.Server)) *server {
	silent := log.New(io.Discard, "", 0)
	s := &server{t: t, store: registry.New(registry.Logger(silent)), repository: fmt.Sprintf("team%d/shop", repositories.Add(1))}
	listener := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.requests.Add(1)
		if front := s.front.Load(); front == nil || !(*front)(w, r) {
			s.store.ServeHTTP(w, r)
		}
	}))
	listener.Config.ErrorLog = silent
	start(listener)
	t.Cleanup(listener.Close)
	if s.host = listener.Listener.Addr().String(); listener.TLS != nil {
		s.ca = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: listener.Certificate().Raw})
	}
	return s
}

func (s *server) values(tag string) oci.Values {
	return oci.Values{Reference: "oci://" + s.host + "/" + s.repository + ":" + tag, CA: s.ca}
}

// emptyCache has the effect of a new process on later values, since the certificates are part of the cache's key.
func (s *server) emptyCache() { s.ca = append(bytes.Clone(s.ca), '\n') }

func (s *server) intercept(front func(http.ResponseWriter, *http.Request) bool) {
	s.front.Store(&front)
}

func (s *server) goDown() {
	s.intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
}

func (s *server) requirePassword() {
	s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		_, given, _ := r.BasicAuth()
		if given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "refused: "+given, http.StatusUnauthorized)
		}
		return given != password
	})
}

func (s *server) pullSecret(name, password string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: fixture.Meta("", name), Type: corev1.SecretTypeDockerConfigJson, StringData: map[string]string{
		corev1.DockerConfigJsonKey: fmt.Sprintf(`{"auths": {%q: {"username": "robot", "password": %q}}}`, s.host, password),
	}}
}

func (s *server) send(method, path string, body []byte) {
	request := httptest.NewRequestWithContext(s.t.Context(), method, "/v2/"+s.repository+path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
	reply := httptest.NewRecorder()
	s.store.ServeHTTP(reply, request)
	require.Less(s.t, reply.Code, 300, reply.Body.String())
}

func digestOf(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

type descriptor struct {
	MediaType string `json:"mediaType"`
	Digest    string `json:"digest"`
	Size      int    `json:"size"`
}

func (s *server) blob(mediaType string, content []byte) descriptor {
	s.send(http.MethodPost, "/blobs/uploads/?digest="+digestOf(content), content)
	return descriptor{mediaType, digestOf(content), len(content)}
}

// push returns the manifest's digest.
func (s *server) push(tag, configType string, layers ...descriptor) string {
	manifest := must(json.Marshal(map[string]any{"schemaVersion": 2, "config": s.blob(configType, []byte("{}")), "layers": layers}))
	s.send(http.MethodPut, "/manifests/"+tag, manifest)
	return digestOf(manifest)
}

// pushFolder lays the files out as "flux push artifact" does.
func (s *server) pushFolder(tag string, files ...entry) string {
	root := entry{Header: tar.Header{Name: ".", Typeflag: tar.TypeDir}}
	return s.push(tag, fluxConfig, s.blob(fluxLayer, archive(append([]entry{root}, files...)...)))
}

func (s *server) pushChart(tag, version string) string {
	return s.push(tag, chartConfig, s.blob(chartLayer, archive(file("shop/Chart.yaml", "name: shop\nversion: "+version))))
}

type entry struct {
	tar.Header
	content string
}

func file(name, content string) entry {
	return entry{tar.Header{Name: name, Typeflag: tar.TypeReg, Size: int64(len(content))}, content}
}

func configMap(name, value string) entry {
	return file("config/"+name+".yaml", fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {key: %q}}", name, value))
}

// archive ends after an entry whose content is shorter than its header says.
func archive(entries ...entry) []byte {
	var packed bytes.Buffer
	zipped := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	out := tar.NewWriter(zipped)
	for _, e := range entries {
		must(0, out.WriteHeader(&e.Header))
		must(io.WriteString(out, e.content))
	}
	_ = out.Close()
	must(0, zipped.Close())
	return packed.Bytes()
}
