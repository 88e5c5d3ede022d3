package fields_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/fields"
)

// fieldSet decodes a manager's fields, written as YAML.
func fieldSet(t *testing.T, text string) *fieldpath.Set {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	require.NoError(t, err)
	set := fieldpath.NewSet()
	require.NoError(t, set.FromJSON(bytes.NewReader(data)))
	return set
}

func TestPreserve(t *testing.T) {
	for reason, c := range map[string]struct{ path, live, ours, theirs, desired, want string }{
		"an atomic list is sent whole": {
			path: "a", live: "a: [x, z]", ours: "f:a: {}", desired: "a: [new]", want: "a: [x, z]",
		},
		"or not at all": {
			path: "a", live: "a: [x, z]", theirs: "f:a: {}", desired: "a: [new]",
		},
		"a keyed list of atomic items": {
			path: "a", live: "a: [{name: x, b: 1}, {name: z}]", desired: "a: [{name: new}]", want: "a: [{name: x, b: 1}]",
			ours: `f:a: {'k:{"name":"x"}': {}}`, theirs: `f:a: {'k:{"name":"z"}': {}}`,
		},
		"an item whose key is empty": {
			path: "a", live: "a: [{}]", ours: `f:a: {'k:{"name":""}': {}}`, want: "a: [{}]",
		},
		"an item whose key is part of another's": {
			path: "a", live: "a: [{id: x}, {id: x, port: 1}]", want: "a: [{id: x, port: 1}]",
			ours: `f:a: {'k:{"id":"x","port":1}': {}}`, theirs: `f:a: {'k:{"id":"x"}': {}}`,
		},
		"a set of scalars": {
			path: "a", live: "a: [x, z]", ours: `f:a: {'v:"x"': {}}`, theirs: `f:a: {'v:"z"': {}}`, want: "a: [x]",
		},
		"a set of maps": {
			path: "a", live: "a: [{b: x}, {b: z}]", ours: `f:a: {'v:{"b":"x"}': {}}`, theirs: `f:a: {'v:{"b":"z"}': {}}`, want: "a: [{b: x}]",
		},
		"an empty map that someone has filled": {
			path: "a", live: "a: {emptyDir: {size: 1}}", ours: "f:a: {f:emptyDir: {}}", theirs: "f:a: {f:emptyDir: {f:size: {}}}", want: "a: {emptyDir: {}}",
		},
		"a null in a map": {
			path: "a", live: "a: {b: null}", ours: "f:a: {f:b: {}}", desired: "a: {b: 1}", want: "a: {b: null}",
		},
		"a null at the path": {
			path: "a", live: "a: null", ours: "f:a: {}", desired: "a: 1", want: "a: null",
		},
		"a field of someone else's item comes with the key": {
			path: "a", live: "a: [{name: x, b: 1, c: 2}]", want: "a: [{name: x, b: 1}]",
			ours: `f:a: {'k:{"name":"x"}': {f:b: {}}}`, theirs: `f:a: {'k:{"name":"x"}': {.: {}, f:name: {}, f:c: {}}}`,
		},
		"a defaulted part of a key is left to the server": {
			path: "a", live: "a: [{port: 1, protocol: TCP}]", ours: `f:a: {'k:{"port":1,"protocol":"TCP"}': {.: {}, f:port: {}}}`, want: "a: [{port: 1}]",
		},
		"the map around the field was dropped": {
			path: "a.b", live: "a: {b: 1, c: 2}", ours: "f:a: {f:b: {}, f:c: {}}", want: "a: {b: 1}",
		},
		"and is someone else's atomic map": {
			path: "a.b", live: "a: {b: 1, c: 2}", theirs: "f:a: {}",
		},
		"an empty map in an atomic value": {
			path: "a[*].selector.b", live: "a: [{selector: {}}]", ours: "f:a: {}", desired: "a: [{selector: {b: 1}}]", want: "a: [{selector: {}}]",
		},
		"all items are the whole list": {
			path: "a[*]", live: "a: [x, z]", ours: "f:a: {}", desired: "a: [new]", want: "a: [x, z]",
		},
		"a dropped item keeps its place": {
			path: "a[name=x]", live: "a: [{name: w}, {name: x}, {name: z}]", ours: "f:a: {}",
			desired: "a: [{name: w}, {name: z}]", want: "a: [{name: w}, {name: x}, {name: z}]",
		},
		"also when its list was dropped": {
			path: "a[name=x]", live: "a: [{name: x}, {name: z}]", ours: `f:a: {'k:{"name":"x"}': {}, 'k:{"name":"z"}': {}}`, want: "a: [{name: x}]",
		},
		"an item that only contains the field may go": {
			path: "a[name=x].b", live: "a: [{name: x, b: 1}]", ours: "f:a: {}",
		},
		"items are paired by the server's key": {
			path: "a[*].b", live: "a: [{id: x, b: 1}]", ours: `f:a: {'k:{"id":"x"}': {.: {}, f:id: {}, f:b: {}}}`,
			desired: "a: [{id: new, b: 2}, {id: x, b: 3}]", want: "a: [{id: new, b: 2}, {id: x, b: 1}]",
		},
		"or by the path's": {
			path: "a[id=x].b", live: "a: [{id: x, b: 1}]", ours: "f:a: {}",
			desired: "a: [{id: new, b: 2}, {id: x, b: 3}]", want: "a: [{id: new, b: 2}, {id: x, b: 1}]",
		},
	} {
		t.Run(reason, func(t *testing.T) {
			pattern, err := fields.ParsePattern(c.path)
			require.NoError(t, err)
			ours, desired := fieldSet(t, c.ours), decode(t, "{"+c.desired+"}")
			pattern.Preserve(decode(t, "{"+c.live+"}"), desired, fields.Owners{Applier: ours, Anyone: ours.Union(fieldSet(t, c.theirs))})
			assert.Equal(t, decode(t, "{"+c.want+"}"), desired)
		})
	}
}

// Stored digests are taken of these results.
func TestRemove(t *testing.T) {
	for _, c := range []struct{ path, content, want string }{
		{"a.b", "{a: {b: 1}, c: 1}", "{c: 1}"},
		{"a.b", "{a: {b: null, c: 1}}", "{a: {c: 1}}"},
		{"a.b", "{a: {}}", "{a: {}}"},
		{"a.b", "{a: 1}", "{a: 1}"},
		{"a[*]", "{a: [1]}", "{}"},
		{"a[*]", "{a: []}", "{a: []}"},
		{"a[name=x]", "{a: [{name: x}, {name: z}]}", "{a: [{name: z}]}"},
		{"a[*].b", "{a: [{name: x, b: 1}, {b: 2}, {b: 3, c: 4}]}", "{a: [{name: x}, {c: 4}]}"},
	} {
		pattern, err := fields.ParsePattern(c.path)
		require.NoError(t, err)
		content := decode(t, c.content)
		pattern.Remove(content)
		assert.Equal(t, decode(t, c.want), content, "%s in %s", c.path, c.content)
	}
}
