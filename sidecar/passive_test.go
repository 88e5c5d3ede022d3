package sidecar_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/fixture"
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
			create := func(name string, finalizers ...string) {
				replica := &corev1.Pod{ObjectMeta: fixture.Meta("", name), Spec: template.Spec}
				replica.Labels, replica.Finalizers = template.Labels, finalizers
				e.Create(replica)
			}
			c := inject(e.Scope(), backup("backup:1"))
			e.Deploy(c)
			for i := range others {
				create(fmt.Sprint("new-", i))
			}
			create("old", "example.com/hold")
			e.Delete("old", &corev1.Pod{})

			require.NoError(t, c.Migrate(t.Context()))
			e.Until(c, component.Migrated, "pod old is still shutting down")
			fixture.Edit(e, "old", &corev1.Pod{}, func(p *corev1.Pod) { p.Finalizers = nil })
			require.NoError(t, c.WaitMigrate(t.Context()))
		})
	}
}
