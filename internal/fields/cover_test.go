package fields_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/fields"
)

func TestCover(t *testing.T) {
	for _, c := range []struct {
		reason, owned, desired string
		want                   bool
	}{
		{"nobody owns what identifies an object", `f:metadata: {f:labels: {f:a: {}}}`, `apiVersion: v1, kind: K, metadata: {name: x, labels: {a: b}}`, true},
		{"a field was taken", `f:a: {f:b: {}}`, `a: {b: 1, c: 1}`, false},
		{"an atomic value", `f:a: {}`, `a: {b: [1]}`, true},
		{"nothing has no owner", `f:a: {}`, `b: null, c: []`, true},
		{"an atomic item", `f:a: {'k:{"name":"x"}': {}}`, `a: [{name: x, b: 1}]`, true},
		{"an item was taken", `f:a: {'k:{"name":"x"}': {}}`, `a: [{name: x}, {name: z}]`, false},
		{"an item's field was taken", `f:a: {'k:{"name":"x"}': {.: {}, f:name: {}}}`, `a: [{name: x, b: 1}]`, false},
		{"a defaulted key", `f:a: {'k:{"id":1,"zone":"z"}': {.: {}, f:id: {}}}`, `a: [{id: 1}]`, true},
		{"a port of another protocol", `f:a: {'k:{"port":1,"protocol":"UDP"}': {}}`, `a: [{port: 1}]`, false},
		{"a set", `f:a: {'v:"x"': {}, 'v:1': {}, 'v:{"b":1}': {}}`, `a: [x, 1, {b: 1}]`, true},
		{"a member of a set was taken", `f:a: {'v:"x"': {}}`, `a: [x, z]`, false},
	} {
		owned, err := fieldSet(t, c.owned).ToJSON()
		require.NoError(t, err)
		managers := fields.Managers{{Manager: "m", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: metav1.NewFieldsV1(string(owned))}}
		assert.Equal(t, c.want, managers.Cover("m", decode(t, "{"+c.desired+"}")), c.reason)
	}
}
