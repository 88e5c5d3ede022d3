package template_test

import (
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/template"
)

type values = map[string]any

func render(source string, data values, opts ...template.Option) (string, error) {
	out, err := template.Render(&source, data, opts...)
	if err != nil {
		return "", err
	}
	return *out, nil
}

func requireTerminal(t *testing.T, err error, want string) {
	t.Helper()
	require.ErrorContains(t, err, want)
	var terminal interface{ Terminal() bool }
	require.ErrorAs(t, err, &terminal)
	require.True(t, terminal.Terminal())
}

func TestMisspeltKeyIsAnErrorWithTheFieldsPath(t *testing.T) {
	typed := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Env: []corev1.EnvVar{{}, {Value: "{{ .App.Nome }}"}}}}}}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	require.NoError(t, err)
	data := values{"App": values{"Name": "shop"}}
	const want = "template in spec.containers[0].env[1].value: line 1: .App.Nome has no value"

	_, err = template.Render(typed, data)
	requireTerminal(t, err, want)
	_, err = template.Render(&unstructured.Unstructured{Object: content}, data)
	requireTerminal(t, err, want)
	_, err = template.Render(&metav1.ObjectMeta{Labels: map[string]string{"a.io/b": "{{ .x }}"}}, nil)
	requireTerminal(t, err, `labels["a.io/b"]`)
}

func TestUsingAMissingValueIsAnErrorUnlessLenient(t *testing.T) {
	data := values{"null": nil, "typed": map[string]string{}, "pointer": (*int)(nil)}
	for _, c := range []struct{ reason, source, lenient string }{
		{"absent", `{{ .x }}`, ""},
		{"below an absent key", `{{ .x.y.z }}`, ""},
		{"null", `{{ .null }}`, ""},
		{"nil pointer", `{{ .pointer }}`, ""},
		{"absent from a typed map", `{{ .typed.x }}`, ""},
		{"index would give the zero value", `{{ index .typed "x" }}`, ""},
		{"quote would drop it", `{{ .x | quote }}`, `""`},
		{"printf would print nil", `{{ printf "a%s" .x }}`, "a"},
		{"through a variable", `{{ $v := .x }}{{ $v }}`, ""},
		{"the default is missing too", `{{ default .y .x }}`, ""},
		{"in a defined template", `{{ define "t" }}{{ .x }}{{ end }}{{ template "t" . }}`, ""},
	} {
		t.Run(c.reason, func(t *testing.T) {
			_, err := render(c.source, data)
			requireTerminal(t, err, "has no value")
			got, err := render(c.source, data, template.Lenient())
			require.NoError(t, err)
			assert.Equal(t, c.lenient, got)
		})
	}
}

func TestTestingForAMissingKeyIsNoError(t *testing.T) {
	for source, want := range map[string]string{
		`{{ if .Backup }}{{ .Backup.Name }}{{ end }}`:         "",
		`{{ default "x" .Values.y }}`:                         "x",
		`{{ .Values.y.z | default "x" | upper }}`:             "X",
		`{{ default "x" (index .Values "y") }}`:               "x",
		`{{ with .Backup }}a{{ else }}b{{ end }}`:             "b",
		`{{ range .Values.list }}a{{ else }}b{{ end }}`:       "b",
		`{{ if and .Backup (upper .Backup.Name) }}a{{ end }}`: "",
		`{{ eq .Backup.Name "a" }} {{ hasKey .Values "y" }}`:  "false false",
	} {
		for _, data := range []values{nil, {"Backup": nil, "Values": nil}, {"Values": values{}}} {
			got, err := render(source, data)
			require.NoError(t, err, source)
			assert.Equal(t, want, got, source)
		}
	}
}

func TestIntegersPrintExactly(t *testing.T) {
	data := values{"decoded": float64(3000000), "large": int64(9007199254740993), "pointer": new(int32(3))}
	for source, want := range map[string]string{
		`{{ .decoded }} {{ .large }} {{ .pointer }}`:           "3000000 9007199254740993 3",
		`{{ quote .decoded .pointer }}`:                        `"3000000" "3"`,
		`{{ toString .decoded }} {{ shellQuote .decoded }}`:    "3000000 '3000000'",
		`{{ printf "%d %v %.1f" .decoded .decoded .decoded }}`: "3000000 3000000 3000000.0",
		`{{ list .decoded .large | join "," }}`:                "3000000,9007199254740993",
		`{{ fromJson "9007199254740993" }}`:                    "9007199254740993",
	} {
		got, err := render(source, data)
		require.NoError(t, err, source)
		assert.Equal(t, want, got, source)
	}
	got, err := template.Render(&values{"n": int64(9007199254740993)}, nil)
	require.NoError(t, err)
	assert.Equal(t, int64(9007199254740993), (*got)["n"])
}

var awkwardValues = []string{
	"007", "{{ .x }}", "a\n---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: b\n", "", "true", "null", "<<",
	`", "b": "c`, "it's", "a: b # c", "*a", "[a, b]", " padded ", `back\slash`, "a\r\nb", "$(reboot) `reboot`",
}

func TestValuesArriveUnchanged(t *testing.T) {
	for _, value := range awkwardValues {
		got, err := template.Render(&values{"{{ .v }}": []any{"{{ .v }}", "{{ print .v }}"}}, values{"v": value, "x": "evaluated"})
		require.NoError(t, err)
		assert.Equal(t, values{value: []any{value, value}}, *got)
	}
}

func TestEnvOrderIsKept(t *testing.T) {
	got, err := template.Render(&[]corev1.EnvVar{{Name: "ZONE", Value: "{{ .zone }}"}, {Name: "ADDR", Value: "$(ZONE).svc"}}, values{"zone": "a"})
	require.NoError(t, err)
	assert.Equal(t, []corev1.EnvVar{{Name: "ZONE", Value: "a"}, {Name: "ADDR", Value: "$(ZONE).svc"}}, *got)
}

func TestKeysThatCollideAreAnError(t *testing.T) {
	_, err := template.Render(&map[string]string{"a": "1", "{{ .k }}": "2"}, values{"k": "a"})
	requireTerminal(t, err, `["{{ .k }}"]: this key and another render to the same text`)
}

func TestInputIsNeitherModifiedNorShared(t *testing.T) {
	in := podTemplate()
	got, err := template.Render(in, podData)
	require.NoError(t, err)
	got.Labels["new"] = "x"
	got.Spec.Containers[0].Command[0] = "x"
	*got.Spec.SecurityContext.RunAsNonRoot = false
	assert.Equal(t, podTemplate(), in)
}

func TestDataIsNotModified(t *testing.T) {
	data := values{"list": []string{"b", "a"}, "map": values{"a": 1}}
	got, err := render(`{{ sortAlpha .list }}`, data)
	require.NoError(t, err)
	assert.Equal(t, "[a b]", got)
	for _, source := range []string{`{{ set .map "b" 1 }}`, `{{ unset . "map" }}`} {
		_, err = render(source, data)
		requireTerminal(t, err, "read-only")
	}
	assert.Equal(t, values{"list": []string{"b", "a"}, "map": values{"a": 1}}, data)
}

func TestEmbeddedJSONIsRenderedAndOtherBytesAreNot(t *testing.T) {
	type embedded struct{ Name string }
	type object struct {
		embedded
		Extension runtime.RawExtension
		Message   json.RawMessage
		Bytes     []byte
		private   string
	}
	raw := []byte(`{"a":"{{ .v }}","n":9007199254740993}`)
	got, err := template.Render(&object{embedded{"{{ .v }}"}, runtime.RawExtension{Raw: raw}, raw, raw, "{{ .v }}"}, values{"v": `"`})
	require.NoError(t, err)
	want := []byte(`{"a":"\"","n":9007199254740993}`)
	assert.Equal(t, &object{embedded{`"`}, runtime.RawExtension{Raw: want}, want, raw, "{{ .v }}"}, got)
}

func TestLanguage(t *testing.T) {
	data := values{
		"m": values{"b": 2, "a": 1, "c": 3}, "typed": map[string]string{}, "size": resource.MustParse("1Gi"),
		"obj": &metav1.ObjectMeta{Name: "shop"}, "list": []any{"x", "y"},
	}
	for _, c := range []struct{ reason, source, want string }{
		{"keys have an order", `{{ keys .m }}{{ values .m }}`, "[a b c][1 2 3]"},
		{"break and continue", `{{ range $i := 9 }}{{ if eq $i 1 }}{{ continue }}{{ else if eq $i 3 }}{{ break }}{{ end }}{{ $i }}{{ end }}`, "02"},
		{"range over a map", `{{ range $k, $v := .m }}{{ $k }}{{ $v }}{{ $.obj.Name | len }}{{ end }}`, "a14b24c34"},
		{"bounded recursion", `{{ define "r" }}{{ . }}{{ if gt . 0 }}{{ template "r" (sub . 1) }}{{ end }}{{ end }}{{ template "r" 3 }}`, "3210"},
		{"calls in turn do not nest", `{{ define "t" }}a{{ end }}{{ range 60 }}{{ template "t" }}{{ end }}`, strings.Repeat("a", 60)},
		{"own dicts can change", `{{ $d := dict }}{{ $_ := set $d "a" 1 }}{{ toJson $d }}`, `{"a":1}`},
		{"methods", `{{ .obj.GetName }} {{ .obj.CreationTimestamp.Format "2006" }}`, "shop 0001"},
		{"String with a pointer receiver", `{{ .size }} {{ quote .size }}`, `1Gi "1Gi"`},
		{"a compared index keeps Go's zero value", `{{ eq (index .typed "x") "" }}`, "true"},
		{"index and slice", `{{ index .list 1 }} {{ slice "abc" 1 }} {{ slice .list 1 }}`, "y bc [y]"},
		{"patterns", `{{ regexReplaceAll "(a+)b" "aab" "$1" }} {{ mustRegexMatch "^a" "ab" }}`, "aa true"},
		{"modest sizes", `{{ repeat 2 "a" }} {{ seq 3 }} {{ until 2 }} {{ printf "%03d" 7 }}`, "aa 1 2 3 [0 1] 007"},
		{"literal braces", `{{ "{{" }} a }}`, "{{ a }}"},
		{"only a comment", `{{/* nothing */}}`, ""},
		{"only a definition", `{{ define "t" }}a{{ end }}`, ""},
	} {
		t.Run(c.reason, func(t *testing.T) {
			got, err := render(c.source, data)
			require.NoError(t, err)
			assert.Equal(t, c.want, got)
		})
	}
}

func TestDefinitionsStayInTheirString(t *testing.T) {
	_, err := template.Render(&[]string{`{{ define "t" }}a{{ end }}{{ template "t" }}`, `{{ template "t" }}`}, nil)
	requireTerminal(t, err, `[1]: line 1: template "t" not defined`)
}

func TestErrorsNameTheCauseAndQuoteNoValue(t *testing.T) {
	data := values{"s": "(hunter2", "m": values{"k": "hunter2"}}
	for source, want := range map[string]string{
		"\n{{ .s ":                    "line 2: unclosed action",
		`{{ range .s }}{{ end }}`:     "cannot range over .s, which is a string",
		`{{ eq .m .m }}`:              "cannot be compared",
		`{{ mustFromJson .s }}`:       "not valid JSON",
		`{{ regexMatch .s "" }}`:      "invalid pattern",
		`{{ urlParse (cat ":" .s) }}`: "not a valid URL",
		`{{ .s.x }}`:                  "line 1: can't evaluate field x in type string",
		`{{ index .m 1 }}`:            "calling index: the key is a int",
		`{{ fail "no bucket" }}`:      "no bucket",
		`{{ div 1 0 }}`:               "divide by zero",
	} {
		_, err := render(source, data)
		requireTerminal(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestCallersFunctions(t *testing.T) {
	errOwn := errors.New("own")
	funcs := template.Funcs(values{
		"upper":  func(s string) string { return "<" + s + ">" },
		"broken": func() (string, error) { return "", errOwn },
	})
	got, err := render(`{{ upper "a" }}`, nil, funcs)
	require.NoError(t, err)
	assert.Equal(t, "<a>", got)
	got, err = render(`{{ upper "a" }}`, nil)
	require.NoError(t, err)
	assert.Equal(t, "A", got, "the cache must not remember an earlier call's functions")

	_, err = render(`{{ broken }}`, nil, funcs)
	require.ErrorIs(t, err, errOwn)
	for name, function := range (values{"a-b": strings.ToUpper, "_print": strings.ToUpper, "text": "", "silent": func() {}}) {
		_, err = render("", nil, template.Funcs(values{name: function}))
		requireTerminal(t, err, name)
	}
}

func TestShellQuoteSurvivesAShell(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no shell")
	}
	for _, value := range []string{"", "it's", "a  b\n*", "$(echo x) `echo y` $HOME", `"\`, "'; echo x; '"} {
		script, err := render(`printf '%s|' {{ shellQuote .v .v }}`, values{"v": value})
		require.NoError(t, err)
		out, err := exec.CommandContext(t.Context(), sh, "-c", script).Output()
		require.NoError(t, err)
		assert.Equal(t, value+"|"+value+"|", string(out))
	}
	_, err = render(`{{ shellQuote .v }}`, values{"v": "a\x00"})
	requireTerminal(t, err, "NUL")
}

func TestNilAndCyclicObjectsAreRefused(t *testing.T) {
	_, err := template.Render[corev1.Pod](nil, nil)
	requireTerminal(t, err, "nil")
	cyclic := values{}
	cyclic["a"] = cyclic
	_, err = template.Render(&cyclic, nil)
	requireTerminal(t, err, "contains itself")
}

func TestConcurrentCallsKeepTheirOwnData(t *testing.T) {
	var wg sync.WaitGroup
	for _, value := range awkwardValues {
		wg.Go(func() {
			got, err := render(`{{ define "t" }}{{ print .v }}{{ end }}{{ template "t" . }}`, values{"v": value})
			assert.NoError(t, err)
			assert.Equal(t, value, got)
		})
	}
	wg.Wait()
}

func TestKeepUnrenderedLeavesOnlyTheStringsThatFail(t *testing.T) {
	failing := []string{
		"{{ nope }}", "{{ nope | upper }}", "{{ .v }} {{ .ID }}", "{{ unclosed", `{{ fail "no" }}`,
		`{{ define "t" }}{{ .x.y }}{{ end }}{{ template "t" . }}`,
	}
	// More failures than calls may nest, each followed by a string that works.
	var sources, want []string
	for range 60 {
		for _, source := range failing {
			sources, want = append(sources, source, "{{ upper .v }}"), append(want, source, "A")
		}
	}
	out, err := template.Render(&sources, values{"v": "a"}, template.KeepUnrendered())
	require.NoError(t, err)
	assert.Equal(t, want, *out)
}
