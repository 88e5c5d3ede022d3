package template_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/template"
)

const big = `{{ $s := repeat 1000000 "a" }}`

var greedy = map[string]string{
	"range over a huge integer": `{{ range 9000000000000000000 }}{{ end }}`,
	"nested loops":              `{{ range 1000 }}{{ range 1000 }}{{ range 1000 }}{{ end }}{{ end }}{{ end }}`,
	"endless recursion":         `{{ define "r" }}{{ template "r" }}{{ end }}{{ template "r" }}`,
	"branching recursion":       `{{ define "r" }}{{ if lt . 40 }}{{ template "r" add1 . }}{{ template "r" add1 . }}{{ end }}{{ end }}{{ template "r" 0 }}`,
	"output":                    `{{ range 10000 }}` + strings.Repeat("a", 1000) + `{{ end }}`,
	"printed output":            big + `{{ range 1000 }}{{ $s }}{{ end }}`,
	"repeat":                    `{{ repeat 9000000000 "a" }}`,
	"indent":                    `{{ repeat 100000 "\n" | indent 100000 }}`,
	"until":                     `{{ until -9000000000 }}`,
	"counter that wraps":        `{{ untilStep 9223372036854775806 9223372036854775807 2 }}`,
	"seq":                       `{{ seq 1 9000000000 }}`,
	"chunk":                     `{{ chunk 9000000000 (list) }}`,
	"printf widths":             `{{ printf (repeat 9000 "%999999[1]d") 1 }}`,
	"printf star":               `{{ printf (repeat 9000 "%[1]*[1]d") 999999 }}`,
	"printf pads each element":  `{{ printf "%999999d" (until 9000) }}`,
	"printf repeats an operand": big + `{{ printf (repeat 9000 "%[1]s") $s }}`,
	"doubling string":           `{{ $s := "a" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}`,
	"doubling by reference":     `{{ $l := list 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}`,
	"doubling escapes":          `{{ $s := "\\" }}{{ range 60 }}{{ $s = js $s }}{{ end }}`,
	"deepening list":            `{{ $l := list }}{{ range 9000 }}{{ $l = list $l }}{{ end }}`,
	"dict that holds itself":    `{{ $d := dict }}{{ set $d "a" $d }}`,
	"replace":                   big + `{{ replace "" $s $s }}`,
	"join":                      big + `{{ until 9000 | join $s }}`,
	"uniq":                      `{{ until 100000 | uniq }}`,
	"trimAll":                   big + `{{ trimAll $s $s }}`,
	"comparing":                 big + `{{ range 9000 }}{{ if lt $s $s }}{{ end }}{{ end }}`,
	"hashing":                   big + `{{ range 9000 }}{{ $_ := sha256sum $s }}{{ end }}`,
	"long keys":                 big + `{{ range 9000 }}{{ $_ := index $ $s }}{{ end }}`,
	"quadratic search":          big + `{{ regexFindAll "a*b|a" $s -1 }}`,
	"large pattern":             `{{ mustRegexMatch (repeat 100 "a{1000}") (repeat 9000 "a") }}`,
	"folding wide ranges":       `{{ range 9000 }}{{ regexMatch "(?i)[B-\U0001e942]" "" }}{{ end }}`,
	"many uses of variables":    "{{ list" + strings.Repeat(" $", 20001) + " }}",
	"pattern replacement":       big + `{{ regexReplaceAll "" (repeat 900 "a") $s }}`,
	"nested blocks":             strings.Repeat("{{ if 1 }}", 100) + strings.Repeat("{{ end }}", 100),
	"nested parentheses":        "{{ " + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + " }}",
	"many actions":              strings.Repeat("{{ 1 }}", 10001),
	"many variables":            strings.Repeat("{{ $a := 1 }}", 1001),
	"long source":               "{{ 1 }}" + strings.Repeat("a", 1<<20),
}

func TestGreedyTemplatesAreRefusedBeforeTheyTakeTheMemory(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-long" runs this`)
	}
	for reason, source := range greedy {
		t.Run(reason, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := render(source, nil)
			runtime.ReadMemStats(&after)
			requireTerminal(t, err, "limit")
			assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(200<<20))

			_, err = render(source, nil, template.KeepUnrendered())
			requireTerminal(t, err, "limit")

			_, err = template.Manifests("a.yaml", []byte(source), nil)
			requireTerminal(t, err, "limit")
		})
	}
}

func TestStringsOfOneObjectShareTheLimits(t *testing.T) {
	const source = `{{ .v }}`
	data := values{"v": strings.Repeat("a", 3<<20)}
	_, err := template.Render(&[]string{source}, data)
	require.NoError(t, err)
	_, err = template.Render(&[]string{source, source}, data)
	requireTerminal(t, err, "[1]: the output exceeds the limit")
}

func TestFunctionsThatLookOutsideAreAbsent(t *testing.T) {
	for _, name := range strings.Fields(`env expandenv getHostByName now ago date dateInZone toDate durationRound randInt osBase _leave`) {
		_, err := render("{{ if false }}{{ "+name+" }}{{ end }}", nil)
		requireTerminal(t, err, `"`+name+`" is not defined`)
	}
}

func FuzzRender(f *testing.F) {
	f.Add(`{{ range $k, $v := .m }}{{ $k }}: {{ default 1 $v.x | quote }}{{ else }}{{ index .l 0 }}{{ end }}`)
	f.Add(`{{ define "t" }}{{ (.m).a.b }}{{ end }}{{ with .s }}{{ printf "%5s" . | nindent 2 }}{{ template "t" $ }}{{ end }}`)
	f.Add(header + `spec: {{ .s }}`)
	f.Fuzz(func(t *testing.T, source string) {
		newData := func() values { return values{"s": "text", "m": values{"a": nil}, "l": []string{"b", "a"}} }
		data := newData()
		if out, err := render(source, data); err != nil {
			requireTerminal(t, err, "template")
		} else {
			require.LessOrEqual(t, len(out), 4<<20)
		}
		if _, err := template.Manifests("a.yaml", []byte(source), data); err != nil {
			requireTerminal(t, err, "a.yaml")
		}
		require.Equal(t, newData(), data)
	})
}
