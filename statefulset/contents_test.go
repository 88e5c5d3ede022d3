package statefulset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/statefulset"
)

// carried returns a set whose pods, of the user 999, prefer not to share a node, and need a cache on theirs.
func carried(replicas int32) statefulset.Values {
	via := fixture.Restic()
	via.SecurityContext = nil
	v := statefulset.Values{StatefulSet: members(replicas, "1Gi"), MigrateVia: via}
	pod := &v.StatefulSet.Spec.Template.Spec
	pod.SecurityContext = &corev1.PodSecurityContext{RunAsUser: new(int64(999))}
	pod.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/var/lib/db"}}
	pod.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
		{Weight: 1, PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: v.StatefulSet.Spec.Selector}},
	}}}
	pod.Affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
		{TopologyKey: corev1.LabelHostname, LabelSelector: metav1.SetAsLabelSelector(map[string]string{"app": "cache"})},
	}}
	return v
}

func TestAMigrationCarriesEveryClaimAndStartsTheSetAfterwards(t *testing.T) {
	source, destination := fixture.New(t, cp), fixture.NewSerial(t, cp)
	source.Deploy(statefulset.New(source.Scope(), carried(2)))
	source.Deploy(statefulset.New(source.Scope(), carried(1)))
	state := source.Move(statefulset.New(source.Scope(), carried(1)))
	assert.Zero(t, fixture.Get(source, "db", &appsv1.StatefulSet{}).Status.Replicas)
	assert.Empty(t, source.Jobs())

	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{Running: true})
	err := statefulset.New(destination.Scope(), carried(1)).Restore(component.NonBlocking(t.Context()), state)
	require.ErrorContains(t, err, "Filling")
	assert.False(t, destination.Exists("db", &appsv1.StatefulSet{}))
	require.Len(t, destination.Jobs(), 2, "also for the claim that the scale-down has left")
	pod := destination.Jobs()[0].Spec.Template
	assert.EqualValues(t, 999, *pod.Spec.Containers[0].SecurityContext.RunAsUser)
	assert.NotContains(t, pod.Labels, "app")
	assert.Empty(t, pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, "the cache may be stopped too")
	assert.Subset(t, pod.Labels, pod.Spec.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0].PodAffinityTerm.LabelSelector.MatchLabels)

	cp.ScriptImage(destination.Namespace, fixture.ResticImage, deploytest.Behavior{})
	destination.Restart()
	require.NoError(t, statefulset.New(destination.Scope(), carried(1)).Restore(t.Context(), state))
	destination.Deploy(statefulset.New(destination.Scope(), carried(1)))
	assert.Equal(t, map[string]string{"app": "db"}, fixture.Get(destination, "data-db-1", &corev1.PersistentVolumeClaim{}).Labels)

	// The first place still has the claims from before.
	state = destination.Move(statefulset.New(destination.Scope(), carried(1)))
	require.ErrorContains(t, statefulset.New(source.Scope(), carried(1)).Restore(t.Context(), state), "exists already")
	assert.Zero(t, *fixture.Get(source, "db", &appsv1.StatefulSet{}).Spec.Replicas)
}

func TestASetDoesNotStartOnAClaimThatAnEarlierOwnerHasLeftUnfilled(t *testing.T) {
	e, claim := fixture.New(t, cp), fixture.Claim("data-db-0")
	claim.Annotations = map[string]string{"deploykit.io/contents": "unfilled"}
	e.Create(claim)
	assert.ErrorContains(t, statefulset.New(e.Scope(), carried(1)).Deploy(t.Context()), "has not been filled")
}

func TestASetStopsAlthoughTheRecordIsLost(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(build(e.Scope(), members(1, "1Gi")))
	e.Delete(e.Records()[0].Name, &corev1.ConfigMap{})
	e.Restart()
	e.Move(build(e.Scope(), members(1, "1Gi")))
	assert.Empty(t, podUIDs(t, e))
}

func TestStoppingASetDeletesNoClaimAndIsUndone(t *testing.T) {
	e, v := fixture.New(t, cp), carried(1)
	v.StatefulSet.Spec.Replicas = nil
	v.StatefulSet.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: appsv1.DeletePersistentVolumeClaimRetentionPolicyType}
	e.Deploy(statefulset.New(e.Scope(), v))
	fixture.Edit(e, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Replicas = new(int32(2)) })
	e.Eventually("the set has grown", func() bool { return fixture.Get(e, "db", &appsv1.StatefulSet{}).Status.ReadyReplicas == 2 })
	before := fixture.Get(e, "data-db-1", &corev1.PersistentVolumeClaim{}).UID

	state := e.Move(statefulset.New(e.Scope(), v))
	require.NoError(t, statefulset.New(e.Scope(), v).Restore(t.Context(), state))
	e.Deploy(statefulset.New(e.Scope(), v))
	set := fixture.Get(e, "db", &appsv1.StatefulSet{})
	assert.EqualValues(t, 2, set.Status.ReadyReplicas)
	assert.EqualValues(t, "Delete", set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled)
	claim := fixture.Get(e, "data-db-1", &corev1.PersistentVolumeClaim{})
	assert.Equal(t, before, claim.UID)
	assert.False(t, metav1.HasAnnotation(claim.ObjectMeta, "deploykit.io/contents"))
}

func TestASetStopsAlthoughItsPodsAreNotReady(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(statefulset.New(e.Scope(), carried(3)))
	cp.Script(e.Namespace, "db", deploytest.Behavior{Running: true})
	e.Eventually("no pod is ready", func() bool { return fixture.Get(e, "db", &appsv1.StatefulSet{}).Status.ReadyReplicas == 0 })
	e.Move(statefulset.New(e.Scope(), statefulset.Values{StatefulSet: carried(3).StatefulSet}))
	assert.Empty(t, podUIDs(t, e))
}

func TestAClaimWithoutASnapshotKeepsItsPodFromStarting(t *testing.T) {
	e, v := fixture.New(t, cp), carried(1)
	v.FromBackup = map[string]kube.Backup{"logs": fixture.Source()}
	require.ErrorContains(t, statefulset.New(e.Scope(), v).Deploy(t.Context()), `no claim template "logs"`)

	v.FromBackup = map[string]kube.Backup{"data": fixture.Source()}
	cp.ScriptImage(e.Namespace, fixture.ResticImage, deploytest.Behavior{ExitCode: restic.ExitNoSnapshot, Message: "there is no snapshot"})
	require.NoError(t, statefulset.New(e.Scope(), v).Deploy(t.Context()))
	e.Until(statefulset.New(e.Scope(), v), component.Ready, "there is no snapshot")
	assert.Contains(t, fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.Template.Spec.InitContainers[0].Command, "origin-$(POD_INDEX)")
	assert.Empty(t, v.StatefulSet.Spec.Template.Spec.InitContainers, "the values are not modified")
}
