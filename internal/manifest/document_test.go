package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/manifest"
)

func TestEscapesOfJSONHoldOnlyBetweenDoubleQuotes(t *testing.T) {
	const escapes, meant = `\ud83d\uDE80 a\/b`, "🚀 a/b"
	for text, want := range map[string]string{
		`["` + escapes + `"]`:            meant,
		`- "` + escapes + `"`:            meant,
		`- !!str "` + escapes + `" # \/`: meant,
		`- "\\/ \\\/ \\ud83d\\ude80"`:    `\/ \/ \ud83d\ude80`,
		`- ` + escapes:                   escapes,
		`- '"` + escapes + `"'`:          `"` + escapes + `"`,
		"- |-\n  \"" + escapes + `"`:     `"` + escapes + `"`,
	} {
		got, err := manifest.Value("patch", []byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, []any{want}, got, text)
	}
}

func TestACommentInJSONIsNotTakenForText(t *testing.T) {
	for _, text := range []string{"{\"a\": 1 // one\n}", "{\"a\": true// one\n}", `{/* one */ "a": 1}`, `[{"a": 1, /* two */ "b": 2}]`} {
		_, err := manifest.Value("patch", []byte(text))
		requireTerminal(t, err, "patch: line 1: JSON has no // or /* comments")
	}
	for _, text := range []string{`{"a": "// one"}`, `{path: /*}`, `"path": /*`, `{"url": http://a/b}`} {
		_, err := manifest.Value("patch", []byte(text))
		assert.NoError(t, err, text)
	}
}

func TestJSON(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeff{ \"b\": 1.10,\n\"a\": 2 }": "{ \"b\": 1.10,\n\"a\": 2 }",
		"b: 1.10\na: [0x10, yes, '7']":     `{"a":[16,true,"7"],"b":1.10}`,
		"# nothing":                        "null",
	} {
		got, err := manifest.JSON("file", []byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, string(got))
	}
	_, err := manifest.JSON("file", []byte("a: 1\n---\nb: 2"))
	requireTerminal(t, err, "file: there is more than one document")
}
