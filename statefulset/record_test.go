package statefulset_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// interruptGrowth leaves the set deleted and its pod orphaned. It returns the set as it was.
func interruptGrowth(t *testing.T, e *fixture.Env) *appsv1.StatefulSet {
	t.Helper()
	e.Deploy(build(e.Scope(), members(1, "1Gi")))
	fixture.Edit(e, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Template.Annotations = map[string]string{"restartedAt": "now"} })
	e.Deploy(build(e.Scope(), members(1, "1Gi")))
	before := fixture.Get(e, "db", &appsv1.StatefulSet{})
	require.ErrorContains(t, build(e.Scope(), members(1, "2Gi")).Deploy(component.NonBlocking(t.Context())), "is being deleted")
	e.Eventually("the old set is gone", func() bool { return !e.Exists("db", &appsv1.StatefulSet{}) })
	return before
}

// forgeCopy puts obj into the record as the object that is being created again.
func forgeCopy(t *testing.T, e *fixture.Env, obj client.Object) {
	t.Helper()
	kind, err := cp.Client().GroupVersionKindFor(obj)
	require.NoError(t, err)
	obj.GetObjectKind().SetGroupVersionKind(kind)
	forged, err := json.Marshal(obj)
	require.NoError(t, err)
	fixture.Edit(e, e.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
		var record map[string]any
		require.NoError(t, json.Unmarshal([]byte(c.Data["record.json"]), &record))
		record["components"].([]any)[0].(map[string]any)["notes"] = map[string]string{"deploykit.io/recreating": string(forged)}
		edited, err := json.Marshal(record)
		require.NoError(t, err)
		c.Data["record.json"] = string(edited)
	})
}

func TestANewProcessFinishesAGrowthWithOthersFields(t *testing.T) {
	e := fixture.New(t, cp)
	before := interruptGrowth(t, e)
	pods := podUIDs(t, e)
	e.Restart()
	e.Deploy(build(e.Scope(), members(1, "2Gi")))
	assert.Equal(t, before.Spec.Template, fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.Template)
	assert.Equal(t, pods, podUIDs(t, e))
}

func TestAnEditedCopyOfTheSetIsNotCreated(t *testing.T) {
	for name, restarts := range map[string]bool{"same process": false, "new process": true} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			forged := interruptGrowth(t, e)
			forged.Spec.Template.Spec.HostPID = true
			if forgeCopy(t, e, forged); restarts {
				e.Restart()
			}
			e.Deploy(build(e.Scope(), members(1, "2Gi")))
			assert.False(t, fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.Template.Spec.HostPID)
		})
	}
}

func TestANoteCreatesNothingThatIsNotDeclared(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(build(e.Scope(), members(1, "1Gi")))
	set := fixture.Get(e, "db", &appsv1.StatefulSet{})
	set.Name = "stray"
	role := &rbacv1.ClusterRole{ObjectMeta: fixture.Meta("", e.Namespace)}
	role.Annotations = set.Annotations
	for _, stray := range []client.Object{role, set} {
		forgeCopy(t, e, stray)
		e.Restart()
		e.Deploy(build(e.Scope(), members(1, "1Gi")))
		assert.False(t, e.Exists(stray.GetName(), stray))
		assert.NotContains(t, e.Records()[0].Data["record.json"], "recreating")
	}
}
