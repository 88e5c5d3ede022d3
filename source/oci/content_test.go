package oci_test

import (
	"archive/tar"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/source/oci"
)

func fetch(t *testing.T, e *fixture.Env, v oci.Values, digest string) error {
	_, _, err := oci.New(e.Scope(), v).Fetch(t.Context(), digest)
	return err
}

func assertTerminal(t *testing.T, err error, says string) {
	t.Helper()
	assert.ErrorContains(t, err, says)
	assert.True(t, component.IsTerminal(err), "%v", err)
}

func assertRetryable(t *testing.T, err error, says string) {
	t.Helper()
	assert.ErrorContains(t, err, says)
	assert.False(t, component.IsTerminal(err), "%v", err)
}

func TestAFolderIsFetchedAsItWasPushed(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	pushed := s.pushFolder("main", file("./a.yaml", "a"), file("deep/er/b c.yaml", "b"), entry{Header: tar.Header{Name: "deep/", Typeflag: tar.TypeDir}},
		entry{Header: tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "from git"}}})
	files, digest, err := oci.New(e.Scope(), s.values("main")).Fetch(t.Context(), "")
	require.NoError(t, err)
	assert.Equal(t, pushed, digest)
	assert.NoError(t, fstest.TestFS(files, "a.yaml", "deep/er/b c.yaml"))
	assert.Equal(t, "b", string(must(fs.ReadFile(files, "deep/er/b c.yaml"))))
}

func TestABadArchiveIsRefused(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	var many, deep, headers []entry
	for i := range 10_001 {
		many = append(many, file(fmt.Sprint(i), ""))
	}
	for i := range 30 {
		deep = append(deep, file(fmt.Sprint(i)+strings.Repeat("/a", 400), ""))
	}
	for i := range 60 {
		headers = append(headers, entry{Header: tar.Header{Name: fmt.Sprint(i), PAXRecords: map[string]string{"comment": strings.Repeat("x", 1_000_000)}}})
	}
	special := func(kind byte) []byte {
		return archive(entry{Header: tar.Header{Name: "a.yaml", Typeflag: kind, Linkname: "b.yaml"}})
	}
	for name, c := range map[string]struct {
		archive []byte
		says    string
	}{
		"up":                   {archive(file("../a.yaml", "")), "not a plain relative path"},
		"up, within":           {archive(file("a/../b.yaml", "")), "not a plain relative path"},
		"up, on Windows":       {archive(file(`..\a.yaml`, "")), "not a plain relative path"},
		"absolute":             {archive(file("/a.yaml", "")), "not a plain relative path"},
		"a drive":              {archive(file("C:/a.yaml", "")), "not a plain relative path"},
		"a long path":          {archive(file(strings.Repeat("a", 2000), "")), "longer than the limit"},
		"a symbolic link":      {special(tar.TypeSymlink), "is a link"},
		"a hard link":          {special(tar.TypeLink), "is a link"},
		"a pipe":               {special(tar.TypeFifo), "special file"},
		"a file twice":         {archive(file("a.yaml", "1"), file("./a.yaml", "2")), "twice"},
		"a file as a folder":   {archive(file("a", ""), file("a/b.yaml", "")), "twice"},
		"a folder as a file":   {archive(file("a/b.yaml", ""), file("a", "")), "twice"},
		"many files":           {archive(many...), "10000 files and folders"},
		"many implied folders": {archive(deep...), "10000 files and folders"},
		"a large file":         {archive(entry{Header: tar.Header{Name: "a", Size: 1 << 40}}), "limit of 50 MiB"},
		"large headers":        {archive(headers...), "limit of 50 MiB"},
		"cut short":            {archive(entry{tar.Header{Name: "a", Size: 10}, "half"}), "not a valid gzipped tar"},
		"not gzipped":          {[]byte("kind: ConfigMap"), "not a valid gzipped tar"},
	} {
		t.Run(name, func(t *testing.T) {
			s.push("bad", fluxConfig, s.blob(fluxLayer, c.archive))
			assertTerminal(t, fetch(t, e, s.values("bad"), ""), c.says)
		})
	}
}

func TestTheLayerIsChosenByItsMediaType(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	chart := archive(file("shop/Chart.yaml", "version: 1.0.0"))
	for name, c := range map[string]struct {
		config string
		layers []descriptor
		says   string
	}{
		"after the provenance": {chartConfig, []descriptor{s.blob("application/vnd.cncf.helm.chart.provenance.v1.prov", []byte("x")), s.blob(chartLayer, chart)}, ""},
		"an old chart":         {chartConfig, []descriptor{s.blob("application/tar+gzip", chart)}, ""},
		"an image":             {"application/vnd.oci.image.config.v1+json", []descriptor{s.blob("application/vnd.oci.image.layer.v1.tar+gzip", chart)}, "and has 0"},
		"two":                  {chartConfig, []descriptor{s.blob(chartLayer, chart), s.blob(fluxLayer, chart)}, "and has 2"},
		"no folder":            {chartConfig, []descriptor{s.blob(chartLayer, archive(file("Chart.yaml", "")))}, "in one folder"},
		"no Chart.yaml":        {chartConfig, []descriptor{s.blob(chartLayer, archive(file("shop/values.yaml", "")))}, "has no Chart.yaml"},
		"too large to ask for": {chartConfig, []descriptor{{chartLayer, digestOf([]byte("absent")), 11 << 20}}, "limit of 10 MiB"},
		"larger than it says":  {chartConfig, []descriptor{{chartLayer, s.blob(chartLayer, make([]byte, 11<<20)).Digest, 1}}, "limit of 10 MiB"},
		"a large manifest":     {chartConfig, []descriptor{s.blob(strings.Repeat("x", 1<<20), chart)}, "limit of 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			s.push("1.0.0", c.config, c.layers...)
			if err := fetch(t, e, s.values("1.0.0"), ""); c.says == "" {
				assert.NoError(t, err)
			} else {
				assertTerminal(t, err, c.says)
			}
		})
	}
}

func TestContentMustMatchItsDigest(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	digest := s.pushFolder("main", configMap("a", "1"))
	for kind, says := range map[string]string{"/manifests/": "does not match", "/blobs/": "checksum"} {
		s.intercept(func(w http.ResponseWriter, r *http.Request) bool {
			return strings.Contains(r.URL.Path, kind) && must(w.Write(archive(configMap("a", "other")))) > 0
		})
		assertRetryable(t, fetch(t, e, s.values("main"), digest), says)
	}
}

func TestADigestCannotChooseAnotherVersionOfAChart(t *testing.T) {
	e, s := fixture.New(t, cp), newServer(t)
	old, current := s.pushChart("1.0.0", "1.0.0"), s.pushChart("v2.0.0_b.1", "2.0.0+b.1")
	assert.NoError(t, fetch(t, e, s.values("v2.0.0+b.1"), current))
	assert.NoError(t, fetch(t, e, s.values("latest"), old))
	assertTerminal(t, fetch(t, e, s.values("v2.0.0+b.1"), old), `has the version "1.0.0"`)
	assertTerminal(t, fetch(t, e, s.values("v2.0.0+b.1"), "1.0.0"), "cannot have the digest")
	assertTerminal(t, fetch(t, e, s.values("latest@"+current), old), "cannot have the digest")
}

func TestReferences(t *testing.T) {
	e, digest := fixture.New(t, cp), digestOf(nil)
	for given, want := range map[string]string{
		"example.com/shop:1.0.0":                "oci://example.com/shop:1.0.0",
		"oci://example.com:5000/a/b:1.0.0+x\n":  "oci://example.com:5000/a/b:1.0.0_x",
		"oci://[::1]:5000/shop@" + digest:       "oci://[::1]:5000/shop@" + digest,
		"oci://example.com/shop:main@" + digest: "oci://example.com/shop:main@" + digest,
	} {
		assert.Equal(t, want, oci.New(e.Scope(), oci.Values{Reference: given}).String())
	}
	for _, given := range []string{
		"", "shop:1", "team/shop:1", "127.0.0.1:1/shop", "https://127.0.0.1:1/shop:1", "127.0.0.1:1/Shop:1", "127.0.0.1:1/a/../shop:1",
		"127.0.0.1:1/shop:>=1.0", "127.0.0.1:1/shop@sha256:abc", "oci://robot:" + password + "@127.0.0.1:1/shop:1",
	} {
		source := oci.New(e.Scope(), oci.Values{Reference: given})
		require.Equal(t, "an invalid reference", source.String(), given)
		_, _, err := source.Fetch(t.Context(), "")
		assertTerminal(t, err, "Reference")
		assert.NotContains(t, err.Error(), password)
	}
}
