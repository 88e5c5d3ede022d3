package fields_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/fields"
)

func decode(t *testing.T, text string) fields.Map {
	t.Helper()
	var content fields.Map
	require.NoError(t, yaml.Unmarshal([]byte(text), &content))
	return content
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		reason, live, desired string
		want                  bool
	}{
		{"defaults are not drift", `{a: 1, b: 2}`, `{a: 1}`, true},
		{"absent counts as zero", `{}`, `{a: 0, b: "", c: false, d: [], e: {}}`, true},
		{"but a value is not zero", `{a: 1}`, `{a: 0}`, false},
		{"quantities go by value", `{limits: {cpu: "2"}}`, `{limits: {cpu: 2000m}}`, true},
		{"other strings do not", `{value: "1"}`, `{value: 1000m}`, false},
		{"others may add items", `{env: [{name: a}, {name: x}, {name: b}]}`, `{env: [{name: a}, {name: b}]}`, true},
		{"but not reorder ours", `{env: [{name: b}, {name: a}]}`, `{env: [{name: a}, {name: b}]}`, false},
		{"a map is not a scalar", `{a: {b: 1}}`, `{a: 1}`, false},
	} {
		assert.Equal(t, c.want, fields.Contains(decode(t, c.live), decode(t, c.desired)), c.reason)
	}
}

func TestEncodeKeepsWhatACustomTypeMayRequire(t *testing.T) {
	type spec struct {
		Count    int                `json:"count"`
		Name     string             `json:"name"`
		Port     intstr.IntOrString `json:"port,omitempty"`
		Optional *bool              `json:"optional"`
		Zero     *int               `json:"zero,omitempty"`
	}
	content, err := fields.Encode(&struct {
		Specs map[string]spec `json:"specs"`
	}{map[string]spec{"a": {Zero: new(0)}}})
	require.NoError(t, err)
	assert.Equal(t, fields.Map{"specs": fields.Map{"a": fields.Map{"count": int64(0), "name": "", "zero": int64(0)}}}, content)
}
