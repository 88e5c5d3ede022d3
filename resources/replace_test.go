package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

var replace = kube.Policy{Replace: true}

func database(app, size string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {app: %[1]s}},
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: db, image: db}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}}]}}`, app, size)
}

func TestAReplacedStatefulSetAdoptsItsPodsAndClaimsOrIsRefused(t *testing.T) {
	e := fixture.New(t, cp)
	uids := func() []types.UID {
		pod, claim := fixture.Get(e, "db-0", &corev1.Pod{}), fixture.Get(e, "data-db-0", &corev1.PersistentVolumeClaim{})
		require.Nil(t, claim.DeletionTimestamp)
		return []types.UID{pod.UID, claim.UID}
	}
	e.Deploy(fromYAML(e.Scope(), replace, database("db", "1Gi")))
	before, first := uids(), fixture.Get(e, "db", &appsv1.StatefulSet{})

	err := fromYAML(e.Scope(), replace, database("other", "1Gi")).Deploy(t.Context())
	assert.ErrorContains(t, err, "whenDeleted to Retain")
	assert.True(t, component.IsTerminal(err))

	e.Deploy(fromYAML(e.Scope(), replace, database("db", "2Gi")))
	second := fixture.Get(e, "db", &appsv1.StatefulSet{})
	assert.NotEqual(t, first.UID, second.UID)
	assert.Equal(t, before, uids())
	assert.True(t, metav1.IsControlledBy(fixture.Get(e, "db-0", &corev1.Pod{}), second))
}

func TestNothingIsReplacedThatHoldsOrOwnsAClaim(t *testing.T) {
	e := fixture.New(t, cp)
	const settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster}, immutable: true, data: {k: %s}}"
	e.Deploy(fromYAML(e.Scope(), replace, fmt.Sprintf(settings, "a")))
	ownedBy := func(owner client.Object) []metav1.OwnerReference {
		return []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	}
	member, claim := fixture.ConfigMap("member"), fixture.Claim("data")
	member.OwnerReferences = ownedBy(fixture.Get(e, "cluster", &corev1.ConfigMap{}))
	e.Create(member)
	claim.OwnerReferences = ownedBy(member)
	e.Create(claim)
	assert.ErrorContains(t, fromYAML(e.Scope(), replace, fmt.Sprintf(settings, "b")).Deploy(t.Context()), "data would be deleted")

	disk := func(mode string) error {
		return fromYAML(e.Cluster.Scope(e.Namespace, "disk"), kube.Policy{Replace: true, Keep: kube.KeepNever},
			"{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: disk}, spec: {accessModes: ["+mode+"], resources: {requests: {storage: 1Gi}}}}").Deploy(t.Context())
	}
	require.NoError(t, disk("ReadWriteOnce"))
	assert.ErrorContains(t, disk("ReadWriteMany"), "data would be lost")
}

func TestARenamedObjectGetsTheQuotaOfTheOldOne(t *testing.T) {
	e := fixture.New(t, cp)
	const quota = `{apiVersion: v1, kind: ResourceQuota, metadata: {name: one}, spec: {hard: {services: "1"}}}`
	const service = "{apiVersion: v1, kind: Service, metadata: {name: old}, spec: {ports: [{port: 80}]}}"
	awaitUse := func(count int64) {
		e.Eventually("the quota is counted", func() bool {
			used, known := fixture.Get(e, "one", &corev1.ResourceQuota{}).Status.Used[corev1.ResourceServices]
			return known && used.Value() == count
		})
	}
	e.Deploy(fromYAML(e.Scope(), kube.Policy{}, quota))
	awaitUse(0)
	e.Deploy(fromYAML(e.Scope(), kube.Policy{}, quota, service))
	awaitUse(1)
	e.Eventually("the rename converges", func() bool {
		return fromYAML(e.Scope(), kube.Policy{}, quota, strings.Replace(service, "old", "new", 1)).Deploy(t.Context()) == nil
	})
	assert.False(t, e.Exists("old", &corev1.Service{}))
}

func TestAggregatedRulesAreLeftToTheirController(t *testing.T) {
	e := fixture.New(t, cp)
	roles := func(release string) string {
		return strings.ReplaceAll(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS-part, labels: {of: NS}},
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: NS, labels: {release: `+release+`}},
  aggregationRule: {clusterRoleSelectors: [{matchLabels: {of: NS}}]}, rules: []}`, "NS", e.Namespace)
	}
	e.Deploy(fromYAML(e.Scope(), kube.Policy{}, roles("a")))
	e.Eventually("the rules are aggregated", func() bool { return len(fixture.Get(e, e.Namespace, &rbacv1.ClusterRole{}).Rules) > 0 })
	e.Restart()
	plan, err := fromYAML(e.Scope(), kube.Policy{}, roles("a")).Plan(t.Context())
	require.NoError(t, err)
	assert.Empty(t, plan)
	plan, err = fromYAML(e.Scope(), kube.Policy{}, roles("b")).Plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "~ metadata.labels.release: \"a\" -> \"b\"\n", plan[0].Diff)
}
