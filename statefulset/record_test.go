package statefulset_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/statefulset"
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
	for name, c := range map[string]struct{ restarts, hasOnlyTheNote bool }{
		"same process": {}, "new process": {restarts: true}, "new process with only the note": {restarts: true, hasOnlyTheNote: true},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			forged := interruptGrowth(t, e)
			forged.Spec.Template.Spec.HostPID = true
			if c.hasOnlyTheNote {
				e.Delete(copies(t, e)[0], &appsv1.ControllerRevision{})
			}
			if forgeCopy(t, e, forged); c.restarts {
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

func copies(t *testing.T, e *fixture.Env) (names []string) {
	t.Helper()
	var all appsv1.ControllerRevisionList
	require.NoError(t, cp.Client().List(t.Context(), &all, client.InNamespace(e.Namespace)))
	for i := range all.Items {
		if name := all.Items[i].Name; strings.HasPrefix(name, "deploykit-recreating-") {
			names = append(names, name)
		}
	}
	return names
}

func TestACrashLosesNoMemberWhosePodDiffersFromTheTemplate(t *testing.T) {
	e := fixture.New(t, cp)
	db := func(image, size string) *statefulset.StatefulSet {
		set := members(1, size)
		set.Spec.Replicas, set.Spec.Template.Spec.Containers[0].Image = nil, image
		set.Spec.UpdateStrategy.Type = appsv1.OnDeleteStatefulSetStrategyType
		set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: appsv1.DeletePersistentVolumeClaimRetentionPolicyType}
		return build(e.Scope(), set)
	}
	e.Deploy(db("db:1", "1Gi"))
	fixture.Edit(e, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Replicas = new(int32(2)) })
	e.Eventually("the second member runs", func() bool { return len(podUIDs(t, e)) == 2 })
	e.Restart()
	e.Deploy(db("db:2", "1Gi"))
	pods := podUIDs(t, e)
	require.ErrorContains(t, db("db:2", "2Gi").Deploy(component.NonBlocking(t.Context())), "is being deleted")
	e.Eventually("the old set is gone", func() bool { return !e.Exists("db", &appsv1.StatefulSet{}) })
	require.Len(t, copies(t, e), 1)

	e.Restart()
	e.Deploy(db("db:2", "2Gi"))
	assert.EqualValues(t, 2, *fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.Replicas)
	assert.Equal(t, pods, podUIDs(t, e))
	assert.Equal(t, "2Gi", size(e, "data-db-1"))
	assert.Empty(t, copies(t, e))
}

func TestASetStaysIfNoCopyOfItCanBeKept(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(build(e.Scope(), members(1, "1Gi")))
	before := fixture.Get(e, "db", &appsv1.StatefulSet{}).UID
	needs, err := build(e.Scope(), members(1, "2Gi")).Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, "", slices.DeleteFunc(needs.Rules(), func(r rbacv1.PolicyRule) bool { return slices.Contains(r.Resources, "controllerrevisions") })...))
	for range 2 {
		e.Tap.Reset()
		require.ErrorContains(t, build(e.Scope(), members(1, "2Gi")).Deploy(t.Context()), `cannot create resource "controllerrevisions"`)
	}
	assert.Empty(t, e.Tap.Writes(), "a further attempt")
	live := fixture.Get(e, "db", &appsv1.StatefulSet{})
	assert.Equal(t, before, live.UID)
	assert.Nil(t, live.DeletionTimestamp)

	e.Restart()
	e.Deploy(build(e.Scope(), members(1, "2Gi")))
	assert.NotEqual(t, before, fixture.Get(e, "db", &appsv1.StatefulSet{}).UID)
}
