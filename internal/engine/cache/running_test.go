package cache

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

func TestStoredHasTheLabelledObjectsOfRunningCaches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stored := func(kind schema.GroupKind) (names []string) {
			for operator, live := range Stored(kind) {
				if operator == t.Name() {
					names = append(names, live.Key().Name)
				}
			}
			return names
		}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		s := &server{version: "100"}
		c, err := New[string](ctx, Config{Get: getStrangers, Server: s, Kinds: s, Selector: ours.AsSelector(), Operator: t.Name()})
		require.NoError(t, err)

		_, err = c.Get(ctx, "reader", settings, Named)
		require.NoError(t, err)
		assert.Empty(t, stored(object.ConfigMap), "a watch by name may be on anyone's object")

		_, err = c.Get(ctx, "reader", settings, Labelled)
		require.NoError(t, err)
		assert.Equal(t, []string{settings.Name}, stored(object.ConfigMap))
		assert.Empty(t, stored(object.Secret))

		stop()
		synctest.Wait()
		assert.Empty(t, stored(object.ConfigMap))
	})
}
