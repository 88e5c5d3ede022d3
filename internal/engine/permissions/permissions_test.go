package permissions_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/permissions"
)

func TestImplied(t *testing.T) {
	const rbac = "apiVersion: rbac.authorization.k8s.io/v1, "
	for text, want := range map[string][]string{
		"apiVersion: v1, kind: ConfigMap":                                          nil,
		"apiVersion: apps/v1, kind: Deployment":                                    {"[list] [pods] []", "[list] [events] []"},
		rbac + "kind: Role, rules: [{verbs: [get], resources: [pods]}]":            {"[get] [pods] []"},
		rbac + "kind: RoleBinding, roleRef: {kind: Role, name: declared}":          nil,
		rbac + "kind: RoleBinding, roleRef: {kind: ClusterRole, name: undeclared}": {"[bind] [clusterroles] [undeclared]"},
	} {
		u := objecttest.Parse(t, "{"+text+"}")
		needs, err := permissions.Implied(objecttest.Ref(u), u, func(id object.ID) bool { return id.Name == "declared" })
		require.NoError(t, err)
		var got []string
		for _, rule := range needs {
			got = append(got, fmt.Sprint(rule.Verbs, rule.Resources, rule.ResourceNames))
		}
		assert.Equal(t, want, got, text)
	}
}
