package imagevector_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/deploykit/deploykit/imagevector"
)

type query = imagevector.Query

const plain = `images:
- name: a
  repository: r/a
  tag: 1.10
  targetVersion: 1.30
- name: a
  repository: r/a
  tag: v2
  labels:
  - {name: x, value: {y: 1}}
`

func parse(t *testing.T, text string) imagevector.Vector {
	t.Helper()
	v, err := imagevector.Parse([]byte(text))
	require.NoError(t, err)
	return v
}

func find(t *testing.T, v imagevector.Vector, name string, q query) string {
	t.Helper()
	image, err := v.Find(name, q)
	require.NoError(t, err)
	return image.String()
}

func assertTerminal(t *testing.T, err error) {
	t.Helper()
	var terminal interface{ Terminal() bool }
	assert.ErrorAs(t, err, &terminal)
}

func TestMostSpecificEntryWins(t *testing.T) {
	v := parse(t, `images:
- {name: a, ref: any}
- {name: a, ref: any-later}
- {name: a, ref: range, targetVersion: ">= 1.30"}
- {name: a, ref: exact, targetVersion: 1.31.2}
- {name: a, ref: both, targetVersion: 1.32.x, runtimeVersion: "< 1.20"}
- {name: a, ref: arm, architectures: [arm64]}
`)
	for want, q := range map[string]query{
		"any":   {TargetVersion: "1.29.0"},
		"range": {TargetVersion: "v1.30.0-rc1"},
		"exact": {TargetVersion: "1.31.2+build"},
		"both":  {TargetVersion: "1.32", RuntimeVersion: "1.19.1"},
		"arm":   {Architecture: "arm64"},
	} {
		assert.Equal(t, want, find(t, v, "a", q))
	}
}

func TestReferenceForms(t *testing.T) {
	v := parse(t, `images: [{name: untagged, repository: r}, {name: digest, repository: r, tag: "sha256:ab"}, {name: ref, ref: "r:1"}]`)
	assert.Equal(t, "r", find(t, v, "untagged", query{}))
	assert.Equal(t, "r:v1.30.1-rc1", find(t, v, "untagged", query{TargetVersion: "v1.30.1-rc1"}))
	assert.Equal(t, "r@sha256:ab", find(t, v, "digest", query{}))
	assert.Equal(t, "r:1", find(t, v, "ref", query{TargetVersion: "1.30.1"}))
}

func TestFindSaysWhyNothingFits(t *testing.T) {
	v := parse(t, plain)
	_, err := v.Find("b", query{})
	assert.ErrorIs(t, err, imagevector.ErrNotFound)
	assertTerminal(t, err)
	_, err = v.Find("a", query{Architecture: "s390x"})
	assert.ErrorIs(t, err, imagevector.ErrNotFound)
	assert.ErrorContains(t, err, "s390x")
	_, err = v.Find("a", query{TargetVersion: "latest"})
	assert.ErrorContains(t, err, `TargetVersion "latest"`)
}

func TestFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain":    plain,
		"BOM":      "\uFEFF" + plain,
		"UTF-16":   utf16,
		"CRLF":     strings.ReplaceAll(plain, "\n", "\r\n"),
		"comments": "# head\n---\n" + strings.ReplaceAll(plain, "\n", " # note\n") + "---\n",
		"anchors":  "base: &a {name: a, repository: r/a, tag: v2}\nimages:\n- {<<: *a, tag: 1.10, targetVersion: 1.30}\n- *a\n",
		"JSON": "{\n\t\"images\": [\n\t\t" + `{"name":"a","repository":"r\/a","tag":"1.10","targetVersion":"1.30"},` +
			"\n\t\t" + `{"name":"a","repository":"r/a","tag":"v2","ref":null,"note":"\ud83d\ude80"}` + "\n\t]\n}",
	} {
		t.Run(name, func(t *testing.T) {
			v := parse(t, text)
			assert.Equal(t, "r/a:1.10", find(t, v, "a", query{TargetVersion: "1.30.4"}))
			assert.Equal(t, "r/a:v2", find(t, v, "a", query{TargetVersion: "1.3.0"}))
		})
	}
}

func TestBadFileIsRefusedWithItsCause(t *testing.T) {
	bomb := "a0: &a0 {name: a, ref: r}\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%d {<<: [%s]}\n", i+1, i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	for cause, text := range map[string]string{
		"images[1] is empty":      "images: [{name: a, ref: r}, null]",
		"name must not be empty":  "images: [{ref: r}]",
		"(a): needs ref":          "images: [{name: a, tag: v1}]",
		"ref excludes":            "images: [{name: a, ref: r, tag: v1}]",
		"tag must not be empty":   `images: [{name: a, repository: r, tag: ""}]`,
		`"v1\u00a0" has a space`:  "images: [{name: a, repository: r, tag: v1\u00a0}]",
		`runtimeVersion "new"`:    "images: [{name: a, ref: r, runtimeVersion: new}]",
		`spelt "targetVersion"`:   "images: [{name: a, ref: r, targetversion: 1.x}]",
		`"tag" already defined`:   "images: [{name: a, repository: r, tag: a, tag: b}]",
		`only the keys ["image"]`: "image: [{name: a, ref: r}]",
		"more than one document":  plain + "---\n" + plain,
		"``` or //":               "```yaml\n" + plain + "```",
		"line 2":                  "images:\n\t- name: a",
		"cannot unmarshal !!seq":  "- {name: a, ref: r}",
		"limit of 1 MiB":          plain + strings.Repeat("#", 1<<20),
		"excessive aliasing":      bomb + "images: [*a12]",
	} {
		_, err := imagevector.Parse([]byte(text))
		assert.ErrorContains(t, err, cause)
		assertTerminal(t, err)
	}
}

func TestOverwriteFileChangesMatchingEntriesAndAppendsOthers(t *testing.T) {
	base := parse(t, plain)
	mergeEnv := func(text string) (imagevector.Vector, error) {
		path := filepath.Join(t.TempDir(), "overwrite.yaml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		t.Setenv("IMAGEVECTOR_OVERWRITE", path)
		return base.MergeEnv()
	}
	v, err := mergeEnv(`images: [{name: a, repository: mirror/a}, {name: a, ref: pinned, targetVersion: "1.30"}, {name: b, ref: b}]`)
	require.NoError(t, err)
	assert.Equal(t, "mirror/a:v2", find(t, v, "a", query{TargetVersion: "1.31.0"}))
	assert.Equal(t, "b", find(t, v, "b", query{}))
	image, err := v.Find("a", query{TargetVersion: "1.30.0"})
	require.NoError(t, err)
	assert.Equal(t, imagevector.Image{Name: "a", Ref: "pinned", Version: "1.10"}, image)
	assert.Equal(t, "r/a:v2", find(t, base, "a", query{TargetVersion: "1.31.0"}), "the base is unchanged")

	for _, nothing := range []string{"", "# none\n", "images:\n", "caBundle: {inline: x}"} {
		v, err = mergeEnv(nothing)
		require.NoError(t, err)
		assert.Equal(t, base, v)
	}
	_, err = mergeEnv("images: [{name: a}]")
	assert.ErrorContains(t, err, "overwrite.yaml")

	t.Setenv("IMAGEVECTOR_OVERWRITE", filepath.Join(t.TempDir(), "absent"))
	_, err = base.MergeEnv()
	assert.ErrorIs(t, err, os.ErrNotExist)
	t.Setenv("IMAGEVECTOR_OVERWRITE", "")
	v, err = base.MergeEnv()
	require.NoError(t, err)
	assert.Equal(t, base, v)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(plain), "1.30.1")
	f.Add([]byte(`{"images":[&a {"name":"a","ref":"r","runtimeVersion":"~1","architectures":[]},{<<: *a}]}`), "v1-x")
	f.Fuzz(func(t *testing.T, data []byte, version string) {
		v, err := imagevector.Parse(data)
		if err != nil {
			assertTerminal(t, err)
			return
		}
		if image, err := v.Merge(v).Find("a", query{RuntimeVersion: version, TargetVersion: version}); err == nil {
			assert.NotEmpty(t, image.String())
		}
	})
}
