package sidecar_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestTheSourceIsPassiveOnlyWhenTheOldPodsAreGone(t *testing.T) {
	e, _ := withApp(t)
	c := inject(e.Scope(), backup("backup:1"))
	e.Deploy(c)
	cp.Script(e.Namespace, "app", deploytest.Behavior{Running: true})
	require.NoError(t, c.Migrate(t.Context()))
	assert.ErrorContains(t, c.WaitMigrate(e.Soon()), "still has pods")
	cp.Script(e.Namespace, "app", deploytest.Behavior{})
	require.NoError(t, c.WaitMigrate(t.Context()))
}

func TestAPodThatIsShuttingDownKeepsTheSourceActive(t *testing.T) {
	for _, others := range []int{0, 120} {
		t.Run(fmt.Sprint("among ", others), func(t *testing.T) {
			e, template := withApp(t)
			create := func(name string) {
				replica := &corev1.Pod{ObjectMeta: fixture.Meta("", name), Spec: template.Spec}
				// No kubelet confirms a deletion on this Node.
				replica.Labels, replica.Spec.NodeName = template.Labels, "unreachable"
				e.Create(replica)
			}
			c := inject(e.Scope(), backup("backup:1"))
			e.Deploy(c)
			for i := range others {
				create(fmt.Sprint("new-", i))
			}
			create("old")
			e.Delete("old", &corev1.Pod{})

			require.NoError(t, c.Migrate(t.Context()))
			e.Until(c, component.Migrated, "pod old is still shutting down")
			require.NoError(t, cp.Client().Delete(t.Context(), fixture.Get(e, "old", &corev1.Pod{}), client.GracePeriodSeconds(0)))
			require.NoError(t, c.WaitMigrate(t.Context()))
		})
	}
}
