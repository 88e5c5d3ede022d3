package ownership_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/ownership"
)

func TestATargetsKeyIsStoredLikeThis(t *testing.T) {
	const text = "op@eu%2Fshoot%2C1,kube-system,hub-1/example.com/Shop/team/shop/a/b"
	key := ownership.ScopeKey{
		Operator: "op", OwnerKind: schema.GroupKind{Group: "example.com", Kind: "Shop"}, NamespacedName: types.NamespacedName{Namespace: "team", Name: "shop"},
		ScopeName: "a/b", Target: ownership.TargetKey{Name: "eu/shoot,1", Namespace: "kube-system", Hub: "hub-1"},
	}

	parsed, isValid := ownership.ParseScopeKey(text)

	assert.Equal(t, text, key.String())
	assert.True(t, isValid)
	assert.Equal(t, key, parsed)
	for _, damaged := range []string{"op@,ns,hub/g/K/n/o/", "op@t,ns/g/K/n/o/", "op@%zz,ns,hub/g/K/n/o/"} {
		_, isValid := ownership.ParseScopeKey(damaged)
		assert.False(t, isValid, damaged)
	}
}
