package kube_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAdoptionTakesTheFieldsOfTheNamedManagersOnly(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.ConfigMap("c", "a", "1", "b", "2"), client.FieldOwner("old-operator"))
	fixture.Edit(e, "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["theirs"] = "3" })
	data := func() map[string]string { return fixture.Get(e, "c", &corev1.ConfigMap{}).Data }
	desired := fixture.ConfigMap("c", "a", "1")

	assert.ErrorIs(t, set(e.Scope(), desired).Deploy(t.Context()), component.ErrNotOurs)
	e.Deploy(setWith(e.Scope(), kube.Policy{Adopt: kube.AdoptUnowned}, desired))
	assert.Len(t, data(), 3)
	e.Deploy(setWith(e.Scope(), kube.Policy{AdoptFrom: []string{"old-operator"}}, desired))
	assert.Equal(t, map[string]string{"a": "1", "theirs": "3"}, data())
}

func TestOnlyAdoptAlwaysTakesWhatHasAnotherOwner(t *testing.T) {
	e := fixture.New(t, cp)
	controller := owner(e)
	controlled := fixture.ConfigMap("controlled")
	controlled.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(controller, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	e.Create(controlled)
	rival := func() *kube.Component {
		return set(e.Cluster.Scope(e.Namespace, "rival"), fixture.ConfigMap("stamped"))
	}
	e.Deploy(rival())

	for _, name := range []string{"controlled", "stamped"} {
		err := setWith(e.Scope(), kube.Policy{Adopt: kube.AdoptUnowned}, fixture.ConfigMap(name)).Deploy(t.Context())
		assert.ErrorIs(t, err, component.ErrNotOurs, name)
	}
	e.Deploy(setWith(e.Scope(), kube.Policy{Adopt: kube.AdoptAlways}, fixture.ConfigMap("controlled"), fixture.ConfigMap("stamped")))
	e.Destroy(rival())
	assert.True(t, e.Exists("stamped", &corev1.ConfigMap{}), "the earlier owner's record is no proof")
}

func TestAStrangerThatTookTheNameJustBeforeOurDeleteSurvives(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	e.Tap.Before(1, func() {
		e.Delete("c", &corev1.ConfigMap{})
		e.Create(fixture.ConfigMap("c", "theirs", "yes"))
	})
	e.Destroy(set(e.Scope(), fixture.ConfigMap("c")))
	assert.Equal(t, "yes", fixture.Get(e, "c", &corev1.ConfigMap{}).Data["theirs"])
}

func TestOwnerReferencesAreSetOnlyWhereValid(t *testing.T) {
	e := fixture.New(t, cp)
	elsewhere, o := fixture.NewSerial(t, cp), owner(e)
	far := &corev1.Secret{ObjectMeta: fixture.Meta(elsewhere.Namespace, "far")}
	role := &rbacv1.ClusterRole{ObjectMeta: fixture.Meta("", e.Namespace)}
	e.Deploy(set(e.Cluster.ScopeFor(o), fixture.ConfigMap("near"), far, role, fixture.Claim("data")))

	assert.True(t, metav1.IsControlledBy(fixture.Get(e, "near", &corev1.ConfigMap{}), o))
	assert.Empty(t, fixture.Get(elsewhere, "far", &corev1.Secret{}).OwnerReferences)
	assert.Empty(t, fixture.Get(e, e.Namespace, &rbacv1.ClusterRole{}).OwnerReferences)
	assert.Empty(t, fixture.Get(e, "data", &corev1.PersistentVolumeClaim{}).OwnerReferences)

	e.Restart()
	settle(t, e, e.Cluster.ScopeFor(o).Destroy)
	assert.False(t, elsewhere.Exists("far", &corev1.Secret{}))
	assert.False(t, e.Exists(e.Namespace, &rbacv1.ClusterRole{}))
	assert.True(t, e.Exists("data", &corev1.PersistentVolumeClaim{}))
	assert.Empty(t, e.Records())
}

func TestAKeptObjectLosesItsReferenceToOurOwner(t *testing.T) {
	e := fixture.New(t, cp)
	o := owner(e)
	claim := fixture.Claim("data")
	claim.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(o, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	e.Create(claim)
	e.Deploy(setWith(e.Cluster.ScopeFor(o), kube.Policy{Adopt: kube.AdoptUnowned}, fixture.Claim("data"), fixture.ConfigMap("c")))
	assert.Empty(t, fixture.Get(e, "data", &corev1.PersistentVolumeClaim{}).OwnerReferences, "an earlier operator's")

	e.Destroy(setWith(e.Cluster.ScopeFor(o), kube.Policy{Keep: kube.KeepAlways}, fixture.ConfigMap("c")))
	assert.Empty(t, fixture.Get(e, "c", &corev1.ConfigMap{}).OwnerReferences, "kept only since the last Deploy")
}

func TestRestoreUnderAnOwnerWithANewUIDLeavesNothingToCollect(t *testing.T) {
	e := fixture.New(t, cp)
	old := owner(e)
	e.Deploy(set(e.Cluster.ScopeFor(old), fixture.ConfigMap("c")))
	state := e.Move(set(e.Cluster.ScopeFor(old), fixture.ConfigMap("c")))
	require.NoError(t, cp.Client().Delete(t.Context(), old, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	e.Eventually("the owner is gone", func() bool { return !e.Exists("owner", &corev1.ConfigMap{}) })

	reborn := owner(e)
	e.Restart()
	require.NoError(t, set(e.Cluster.ScopeFor(reborn), fixture.ConfigMap("c")).Restore(t.Context(), state))
	for _, obj := range append(e.Records(), *fixture.Get(e, "c", &corev1.ConfigMap{})) {
		require.Len(t, obj.OwnerReferences, 1, obj.Name)
		assert.Equal(t, reborn.UID, obj.OwnerReferences[0].UID, obj.Name)
	}
}

func TestClaimsThatInheritOurMarksAreNotOurs(t *testing.T) {
	e := fixture.New(t, cp)
	template := web(nil).Spec
	db := &appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{
		Selector: template.Selector, Template: template.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("disk")},
	}}
	never := kube.Policy{Keep: kube.KeepNever}
	e.Deploy(setWith(e.Scope(), never, db))
	claim, live := fixture.Claim("disk-db-0"), fixture.Get(e, "db", &appsv1.StatefulSet{})
	claim.Labels, claim.Annotations = live.Labels, live.Annotations
	e.Create(claim)

	e.Restart()
	e.Deploy(setWith(e.Scope(), never, db))
	assert.Empty(t, e.Tap.Writes())
	e.Destroy(setWith(e.Scope(), never, db))
	assert.Nil(t, fixture.Get(e, "disk-db-0", &corev1.PersistentVolumeClaim{}).DeletionTimestamp)
}

func TestSharedContentChangesOnceAllHoldersAgree(t *testing.T) {
	e := fixture.New(t, cp)
	holder := func(name string, pairs ...string) *kube.Component {
		return setWith(e.Cluster.Scope(e.Namespace, name), kube.Policy{Shared: true}, fixture.ConfigMap("shared", pairs...))
	}
	data := func() map[string]string { return fixture.Get(e, "shared", &corev1.ConfigMap{}).Data }
	e.Deploy(holder("a", "old", "1"))
	e.Deploy(holder("b", "old", "1"))

	assert.ErrorIs(t, holder("newcomer", "odd", "1").Deploy(t.Context()), kube.ErrDisagreement)
	assert.ErrorIs(t, holder("a", "new", "2").Deploy(t.Context()), kube.ErrDisagreement)
	e.Deploy(holder("b", "old", "1"))
	assert.Equal(t, map[string]string{"old": "1"}, data())

	e.Deploy(holder("b", "new", "2"))
	e.Deploy(holder("a", "new", "2"))
	assert.Equal(t, map[string]string{"new": "2"}, data())

	assert.ErrorIs(t, set(e.Cluster.Scope(e.Namespace, "a"), fixture.ConfigMap("shared")).Deploy(t.Context()), component.ErrNotOurs)
	e.Destroy(holder("b"))
	e.Deploy(set(e.Cluster.Scope(e.Namespace, "a"), fixture.ConfigMap("shared", "sole", "3")))
	assert.Equal(t, map[string]string{"sole": "3"}, data(), "the last holder may stop sharing")
}
