package template_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/template"
)

const header = "apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n"

func renderSpec(t *testing.T, spec string, data values) any {
	t.Helper()
	objects, err := template.Manifests("a.yaml", []byte(header+"spec:\n  "+spec), data)
	require.NoError(t, err, spec)
	require.Len(t, objects, 1)
	require.Len(t, objects[0].Object, 4)
	return objects[0].Object["spec"]
}

func requireUnchanged(t *testing.T, value string) {
	t.Helper()
	for spec, want := range map[string]any{
		`k: {{ .v }}`:                values{"k": value},
		`k: "{{ .v }}"`:              values{"k": value},
		`k: '{{ .v }}' # {{ .v }}`:   values{"k": value},
		`k: a{{ .v }}b{{ .v }}`:      values{"k": "a" + value + "b" + value},
		`k: {{ .v | quote }}`:        values{"k": value},
		`k: {{ squote .v }}`:         values{"k": value},
		"k: |-\n    {{ .v }}":        values{"k": value},
		"k: |-\n{{ .v | indent 4 }}": values{"k": value},
		"k: |-{{ .v | nindent 4 }}":  values{"k": value},
		`{{ .v }}: k`:                values{value: "k"},
		`[{{ .v }}, {k: {{ .v }}}]`:  []any{value, values{"k": value}},
		`{a: &a {{ .v }}, b: *a}`:    values{"a": value, "b": value},
	} {
		require.Equal(t, want, renderSpec(t, spec, values{"v": value, "x": "evaluated"}), spec)
	}
}

func TestValuesAddNoFieldOrObjectToAManifest(t *testing.T) {
	for _, value := range awkwardValues {
		requireUnchanged(t, value)
	}
}

func TestManifestScalarsKeepTheirType(t *testing.T) {
	data := values{"n": 3, "decoded": 3e6, "large": int64(9007199254740993), "yes": true, "s": "3", "size": resource.MustParse("1")}
	for source, want := range map[string]any{
		`{{ .n }}`:               int64(3),
		`{{ .decoded }}`:         int64(3000000),
		`{{ .large }}`:           int64(9007199254740993),
		`{{ .yes }}`:             true,
		`{{ 0.5 }}`:              0.5,
		`{{ .s }}`:               "3",
		`{{ int .s }}`:           int64(3),
		`"{{ .n }}"`:             "3",
		`{{ quote .n }}`:         "3",
		`{{ .n }}Gi`:             "3Gi",
		`{{ .size }}`:            "1",
		`{{ toJson .s }}`:        "3",
		`{{ toJson (list .n) }}`: "[3]",
		`echo {{ quote .s }}`:    `echo "3"`,
	} {
		assert.Equal(t, want, renderSpec(t, source, data), source)
	}
}

func TestTemplateTextDecidesTheStructure(t *testing.T) {
	source := "\ufeff{{ range .names }}\n---\napiVersion: v1\nkind: Thing\nmetadata:\n  name: {{ . }}\n" +
		"  {{- if $.namespace }}\n  namespace: {{ $.namespace }}\n  {{- end }}\n{{ end }}"
	objects, err := template.Manifests("a.yaml", []byte(strings.ReplaceAll(source, "\n", "\r\n")), values{"names": []string{"a", "b"}})
	require.NoError(t, err)
	require.Len(t, objects, 2)
	assert.Equal(t, values{"name": "b"}, objects[1].Object["metadata"])
}

func TestManifestErrors(t *testing.T) {
	data := values{"v": "hunter2", "m": values{"a": 1}, "n": 2}
	for _, c := range []struct{ reason, body, want string }{
		{"a misspelt key", "spec: {{ .x }}", "template in a.yaml: line 4: .x has no value"},
		{"a map would be structure", "spec: {{ .m }}", "line 4: a value cannot add structure"},
		{"so would a chosen indent", "spec: {{ nindent .n .v }}", "literal number"},
		{"keys collide", "{{ .v }}: 1\n{{ .v }}: 2", "a.yaml: document 1: line 5: duplicate key"},
		{"a value is no document", "---\n{{ .v }}", "document 2: not an object"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			_, err := template.Manifests("a.yaml", []byte(header+c.body), data)
			requireTerminal(t, err, c.want)
			assert.NotContains(t, err.Error(), "hunter2")
		})
	}
}

func FuzzManifestValue(f *testing.F) {
	for _, value := range awkwardValues {
		f.Add(value)
	}
	f.Fuzz(requireUnchanged)
}
