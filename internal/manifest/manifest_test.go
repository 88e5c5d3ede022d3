package manifest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/manifest"
)

const (
	header = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n"
	first  = header + "spec:\n  count: 9007199254740993\n  text: |\n    ---\n    😀\n"
	second = "apiVersion: v1\nkind: Thing\nmetadata:\n  name: b\nspec:\n  name: b\n  size: 1\n"
	clean  = first + "---\n" + second

	firstJSON  = `{"apiVersion":"v1","kind":"Thing","metadata":{"name":"a"},"spec":{"count":9007199254740993,"text":"---\n\ud83d\ude00\n"}}`
	secondJSON = "{\n\t\"apiVersion\":\"v1\",\"kind\":\"Thing\",\"metadata\":{\"name\":\"b\"},\"spec\":{\"name\":\"b\",\"size\":1.0}}"
)

func requireTerminal(t *testing.T, err error, want string) {
	t.Helper()
	require.ErrorContains(t, err, want)
	var terminal interface{ Terminal() bool }
	require.ErrorAs(t, err, &terminal)
	require.True(t, terminal.Terminal())
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	thing := func(name string, spec map[string]any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Thing", "metadata": map[string]any{"name": name}, "spec": spec}}
	}
	want := []*unstructured.Unstructured{
		thing("a", map[string]any{"count": int64(9007199254740993), "text": "---\n😀\n"}),
		thing("b", map[string]any{"name": "b", "size": int64(1)}),
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for reason, text := range map[string]string{
		"clean":              clean,
		"byte order mark":    "\ufeff" + clean,
		"UTF-16":             utf16,
		"CRLF":               strings.ReplaceAll(clean, "\n", "\r\n"),
		"empty documents":    "---\n---\n# note\n---\n" + first + "...\n--- # next\n" + second + "---\nnull\n---",
		"anchors and merges": first + "---\napiVersion: v1\nkind: Thing\nmetadata: &m {name: b}\nspec: {size: 1, <<: [*m, {name: c, size: 2}]}",
		"JSON stream":        "\ufeff" + firstJSON + "\n" + secondJSON,
		"JSON among YAML":    first + "---\n" + secondJSON,
		"JSON with a note":   "# note\n" + firstJSON + "\n---\n" + second,
		"List":               `{"apiVersion":"v1","kind":"List","items":[` + firstJSON + "," + secondJSON + "]}",
		"list of one kind":   first + "---\n{apiVersion: v1, kind: ThingList, items: [{metadata: {name: b}, spec: {name: b, size: 1}}]}",
	} {
		t.Run(reason, func(t *testing.T) {
			got, err := manifest.Parse("a.yaml", []byte(text))
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

func TestFilesWithoutObjects(t *testing.T) {
	for _, text := range []string{"", "\ufeff", "# note", "---\n---\n", "kind: List\nitems: []", "kind: List\nitems:"} {
		got, err := manifest.Parse("a.yaml", []byte(text))
		require.NoError(t, err, text)
		assert.Empty(t, got, text)
	}
}

func TestScalarsMeanWhatTheyDoToKubectl(t *testing.T) {
	text := []byte(header + `spec: [0644, 0x1F, 1_000, 1e3, 0.5, yes, "yes", Off, true, ~, 2026-01-01, 1:30, 500m, !!str 7, !!binary aGk=, <<, ""]`)
	want := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal(text, want))
	got, err := manifest.Parse("a.yaml", text)
	require.NoError(t, err)
	assert.Equal(t, []*unstructured.Unstructured{want}, got)
}

func TestNamedObjectWhoseKindEndsInListStaysWhole(t *testing.T) {
	got, err := manifest.Parse("a.yaml", []byte("{apiVersion: a/v1, kind: AccessList, metadata: {name: a}, items: [x]}"))
	require.NoError(t, err)
	require.Len(t, got, 1)
	assert.Equal(t, "AccessList", got[0].GetKind())
}

func TestAJobMayHaveAGeneratedName(t *testing.T) {
	got, err := manifest.Parse("a.yaml", []byte("{apiVersion: batch/v1, kind: Job, metadata: {generateName: migrate-}}"))
	require.NoError(t, err)
	require.Len(t, got, 1)
	assert.Equal(t, map[string]any{"generateName": "migrate-"}, got[0].Object["metadata"])
}

func TestErrorsNameFileDocumentAndCauseButNoValue(t *testing.T) {
	for _, c := range []struct{ reason, text, want string }{
		{"duplicate key", header + "k: hunter2\nk: hunter2", `line 9: duplicate key "k"`},
		{"no apiVersion", "kind: Secret\ndata: hunter2", "apiVersion is missing"},
		{"bad apiVersion", "{apiVersion: a/b/hunter2, kind: A, metadata: {name: a}}", "apiVersion is neither"},
		{"no kind", "apiVersion: v1\ndata: hunter2", "kind is missing"},
		{"no name", "apiVersion: v1\nkind: Secret\nmetadata: hunter2", "metadata.name is missing"},
		{"generateName on another kind", "{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}", "metadata.name is missing, and only a batch/v1 Job"},
		{"generateName on another group's Job", "{apiVersion: example.com/v1, kind: Job, metadata: {generateName: a-}}", "metadata.name is missing, and only"},
		{"a Job with neither name", "{apiVersion: batch/v1, kind: Job, metadata: {generateName: ''}}", "metadata.name is missing"},
		{"a numeric generateName", "{apiVersion: batch/v1, kind: Job, metadata: {generateName: 1}}", "metadata.generateName is not a string"},
		{"a numeric namespace would be dropped", "{apiVersion: v1, kind: A, metadata: {name: a, namespace: 007}}", "metadata.namespace is not a string"},
		{"a numeric label would drop all labels", "{apiVersion: v1, kind: A, metadata: {name: a, labels: {v: 1}}}", `metadata.labels["v"] is not a string`},
		{"bare text", "hunter2", "not an object"},
		{"bad item", "kind: List\nitems: [hunter2]", "items[0]: not an object"},
		{"misspelt items", "kind: List\nitem: [hunter2]", "a List needs"},
		{"open quote", header + `k: "hunter2`, "invalid YAML or JSON: line"},
		{"indented with a tab", header + "k:\n\ta: hunter2", "invalid YAML or JSON: line 9: found character that cannot start any token (look for a tab"},
		{"looks like an alias", header + "k: *hunter2", "an alias refers to no anchor"},
		{"looks like a tag", header + "k: !hunter2", "line 8: unknown tag"},
		{"wrong tag", header + "k: !!int hunter2", "line 8: the value does not fit"},
		{"unrendered template", header + "k: {{ hunter2 }}", "line 8: a key is a mapping"},
		{"merge of a scalar", header + "<<: hunter2", "line 5: << merges only"},
		{"infinity is not JSON", header + "k: .inf", "line 8: the number is not finite"},
		{"integer overflow", header + "k: 18446744073709551615", "line 8: the integer does not fit"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			_, err := manifest.Parse("a.yaml", []byte(header+"---\n"+c.text))
			requireTerminal(t, err, "a.yaml: document 2: "+c.want)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
}

func TestBadJSONIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\"k\": 1,\n\"k\": 2}": `line 2: duplicate key "k"`,
		firstJSON[:40]:          "invalid YAML or JSON",
		secondJSON + `{"k":`:    "invalid YAML or JSON",
	} {
		_, err := manifest.Parse("a.json", []byte(text))
		requireTerminal(t, err, want)
	}
}

func TestLimits(t *testing.T) {
	laughs := header + "a0: &a0 [x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ reason, text, want string }{
		{"size", strings.Repeat("#", 8<<20+1), "limit of 8 MiB"},
		{"values", "[" + strings.Repeat("1,", 500_000) + "]", "limit of 500000 values"},
		{"nesting", strings.Repeat("[", 200) + strings.Repeat("]", 200), "limit of 100 levels"},
		{"nesting in JSON", strings.Repeat(`{"a":`, 200) + "1" + strings.Repeat("}", 200), "limit of 100 levels"},
		{"objects", strings.Repeat(header+"---\n", 10_001), "limit of 10000 objects"},
		{"aliases that double", laughs, "limit of 500000 values"},
		{"aliases of a long text", "[&a " + strings.Repeat("x", 1<<20) + strings.Repeat(", *a", 9) + "]", "once expanded"},
		{"an alias inside its anchor", "&a {<<: *a}", "limit of 100 levels"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			_, err := manifest.Parse("a.yaml", []byte(c.text))
			requireTerminal(t, err, c.want)
		})
	}
}

func TestParseFS(t *testing.T) {
	fsys := fstest.MapFS{}
	for _, name := range []string{"c.json", "b/z z.YML", "a.yaml", "notes.md", "..2026_01_01/a.yaml"} {
		fsys[name] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"apiVersion":"v1","kind":"A","metadata":{"name":%q}}`, name)}
	}
	found, err := manifest.ParseFS(fsys)
	require.NoError(t, err)
	var names []string
	for _, obj := range found.Objects {
		names = append(names, obj.GetName())
	}
	assert.Equal(t, []string{"a.yaml", "b/z z.YML", "c.json"}, names)

	fsys["b/bad.yaml"] = &fstest.MapFile{Data: []byte("kind: A")}
	_, err = manifest.ParseFS(fsys)
	requireTerminal(t, err, "b/bad.yaml: document 1")

	_, err = manifest.ParseFS(os.DirFS(t.TempDir() + "/absent"))
	require.ErrorIs(t, err, os.ErrNotExist)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, firstJSON + secondJSON, header + "a: &a {b: [1.5, no]}\nc: {<<: *a}"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, err := manifest.Parse("a.yaml", data)
		if err != nil {
			requireTerminal(t, err, "a.yaml: ")
		}
		for _, obj := range objects {
			// DeepCopy panics on a Go type that JSON does not have.
			require.NotEmpty(t, obj.DeepCopy().GetName()+obj.GetGenerateName())
			_, err := json.Marshal(obj.Object)
			require.NoError(t, err)
		}
	})
}
