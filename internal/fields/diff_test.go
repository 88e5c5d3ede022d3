package fields_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/internal/fields"
)

func TestDiff(t *testing.T) {
	for _, c := range []struct{ reason, before, after, want string }{
		{"a field takes a line", `{a: 1, b: x, d: [p]}`, `{a: 2, c: z, d: [q]}`, "~ a: 1 -> 2\n- b: \"x\"\n+ c: \"z\"\n~ d: [\"p\"] -> [\"q\"]\n"},
		{"an unchanged text is not shown", `{a: "1\n2"}`, `{a: "1\n2"}`, ""},
		{"a changed text has one line of context", `{a: "1\n2\n3\n4\n5\n"}`, `{a: "1\n2\nthree\n4\n5\n"}`, `~ a:
    @@ -2,3 +2,3 @@
     2
    -3
    +three
     4
`},
		{"a text that gains lines", `{a: "1"}`, `{a: "1\n2"}`, "~ a:\n    @@ -1 +1,2 @@\n     1\n    +2\n"},
		{"a final newline is a change", `{a: "1"}`, `{a: "1\n"}`, "~ a:\n    @@ -1 +1,2 @@\n     1\n    +\n"},
		{"only control characters are escaped", `{a: "1\n2"}`, `{a: "1\n\t\"ä\" \\ <\e[2J\r"}`, "~ a:\n    @@ -1,2 +1,2 @@\n     1\n    -2\n    +\t\"ä\" \\ <\\x1b[2J\\r\n"},
		{
			"a script among arguments, which an added one moves",
			`{containers: [{name: c, args: [-c, "1\n2\n3\n4\n5"]}]}`, `{containers: [{name: c, args: [-e, -c, "1\n2\n3\n4\nfive"]}]}`,
			`~ containers[name="c"].args:
    @@ -1 +1,2 @@
    +"-e"
     "-c"
    @@ -6,2 +7,2 @@
     4
    -5
    +five
`,
		},
		{"a text that becomes a list", `{a: "1\n2"}`, `{a: ["1\n2"]}`, "~ a:\n    @@ -1 +1,2 @@\n    +|\n     1\n"},
		{"a masked text shows no line", `{secret: "1\n2"}`, `{secret: "1\n3"}`, "~ secret: (hidden) -> (hidden)\n"},
		{"nor does a masked list", `{secret: ["1\n2"]}`, `{secret: ["1\n3"]}`, "~ secret: (hidden) -> (hidden)\n"},
	} {
		got := fields.Diff(decode(t, c.before), decode(t, c.after), func(path string) bool { return path == "secret" })
		assert.Equal(t, c.want, got, c.reason)
	}
}
