package statefulset_test

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/statefulset"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{ControllerManager: true}))
}

func members(replicas int32, size string) *appsv1.StatefulSet {
	labels, pod, claim := map[string]string{"app": "db"}, fixture.Pod("db:1"), fixture.Claim("data")
	pod.Labels, claim.Spec.Resources.Requests[corev1.ResourceStorage] = labels, resource.MustParse(size)
	return &appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{
		Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: pod,
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim},
	}}
}

func build(s *kube.Scope, set *appsv1.StatefulSet) *statefulset.StatefulSet {
	return statefulset.New(s, statefulset.Values{StatefulSet: set})
}

func podUIDs(t *testing.T, e *fixture.Env) (uids []types.UID) {
	t.Helper()
	var pods corev1.PodList
	require.NoError(t, cp.Client().List(t.Context(), &pods, client.InNamespace(e.Namespace)))
	for i := range pods.Items {
		uids = append(uids, pods.Items[i].UID)
	}
	return uids
}

func size(e *fixture.Env, claim string) string {
	return fixture.Get(e, claim, &corev1.PersistentVolumeClaim{}).Spec.Resources.Requests.Storage().String()
}

func TestGrowthReachesEveryClaimAndRestartsNoPod(t *testing.T) {
	e := fixture.New(t, cp)
	needs, err := build(e.Scope(), members(3, "1Gi")).Permissions(t.Context())
	require.NoError(t, err)
	user := cp.User(t, "", needs.Rules()...)
	e.Deploy(build(e.Scope(), members(3, "1Gi")))
	e.Deploy(build(e.Scope(), members(2, "1Gi")))
	e.Create(fixture.Claim("data-db-backup"))

	// Others have changed the template, which a set made anew from the values would lack.
	injected := func() *sidecar.Sidecar {
		return sidecar.New(e.Cluster.Scope(e.Namespace, "other"), sidecar.Values{
			Target: sidecar.Workload{Kind: "StatefulSet", Name: "db"}, Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "side", Image: "side:1"}}},
		})
	}
	fixture.Edit(e, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Template.Annotations = map[string]string{"restartedAt": "now"} })
	e.Deploy(injected())
	before := podUIDs(t, e)

	e.RestartAs(user)
	plan, err := build(e.Scope(), members(2, "2Gi")).Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.Summary(), "3 configured, 1 replaced")
	assert.Empty(t, e.Tap.Writes())

	e.Deploy(build(e.Scope(), members(2, "2Gi")))
	assert.Equal(t, []string{"2Gi", "2Gi", "2Gi", "1Gi"}, []string{size(e, "data-db-0"), size(e, "data-db-1"), size(e, "data-db-2"), size(e, "data-db-backup")})
	assert.Equal(t, before, podUIDs(t, e))
	assert.Equal(t, "2Gi", fixture.Get(e, "db", &appsv1.StatefulSet{}).Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
	e.Tap.Reset()
	e.Deploy(build(e.Scope(), members(2, "2048Mi")))
	e.Deploy(injected())
	assert.Equal(t, before, podUIDs(t, e))
	assert.Empty(t, e.Tap.Writes(), "the managers have their fields again")
}

func TestGrowthConformsUnderACrashAtEveryWrite(t *testing.T) {
	fixture.SkipIfShort(t)
	t.Parallel()
	sized := func(size string) *appsv1.StatefulSet {
		set := members(2, size)
		set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: appsv1.DeletePersistentVolumeClaimRetentionPolicyType}
		return set
	}
	for n, crashed := 2, true; crashed; n++ {
		e := fixture.NewSerial(t, cp)
		e.Deploy(build(e.Scope(), sized("1Gi")))
		pods, claim := podUIDs(t, e), fixture.Get(e, "data-db-1", &corev1.PersistentVolumeClaim{}).UID
		e.Restart()
		if n%2 == 0 {
			e.Tap.CrashBefore(n / 2)
		} else {
			e.Tap.CrashAfter(n / 2)
		}
		_ = build(e.Scope(), sized("2Gi")).Deploy(t.Context()) // It fails if the crash comes.
		crashed = e.Tap.Crashed()
		require.True(t, crashed || n > 12, "a growth has more writes than this")

		e.Restart()
		e.Deploy(build(e.Scope(), sized("2Gi")))
		assert.Equal(t, pods, podUIDs(t, e), n)
		live := fixture.Get(e, "data-db-1", &corev1.PersistentVolumeClaim{})
		assert.Equal(t, fmt.Sprint(claim, "2Gi", true), fmt.Sprint(live.UID, live.Status.Capacity.Storage().String(), live.DeletionTimestamp == nil), n)
		e.Stop()
	}
}

func TestWhatCannotGrowIsRefusedBeforeAnyWrite(t *testing.T) {
	e := fixture.New(t, cp)
	require.NoError(t, cp.Client().Create(t.Context(), &storagev1.StorageClass{ObjectMeta: fixture.Meta("", e.Namespace), Provisioner: "fixed.example.com"}))
	sized := func(size string) *statefulset.StatefulSet {
		set := members(1, "2Gi")
		set.Spec.VolumeClaimTemplates[0].Spec.StorageClassName = &e.Namespace
		return statefulset.New(e.Scope(), statefulset.Values{StatefulSet: set, Patches: []patch.Patch{{
			Patch: `[{op: replace, path: /spec/volumeClaimTemplates/0/spec/resources/requests/storage, value: ` + size + `}]`,
		}}})
	}
	e.Deploy(sized("2Gi"))
	e.Tap.Reset()
	for size, want := range map[string]string{"1Gi": "cannot shrink from 2Gi to 1Gi: ask for 2Gi again", "3Gi": "does not allow expansion: set allowVolumeExpansion"} {
		err := sized(size).Deploy(t.Context())
		assert.ErrorContains(t, err, want)
		assert.True(t, component.IsTerminal(err))
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestAMendedTemplateReplacesTheBrokenPod(t *testing.T) {
	e := fixture.New(t, cp)
	version := func(image string) *statefulset.StatefulSet {
		set := members(2, "1Gi")
		set.Spec.Template.Spec.Containers[0].Image = image
		return build(e.Scope(), set)
	}
	image := func() string {
		pod := &corev1.Pod{}
		if !e.Exists("db-0", pod) {
			return ""
		}
		return pod.Spec.Containers[0].Image
	}
	cp.Script(e.Namespace, "db", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	require.NoError(t, version("typo").Deploy(t.Context()))
	e.Until(version("typo"), component.Ready, "ImagePullBackOff")
	broken := podUIDs(t, e)
	assert.Error(t, version("typo").Wait(e.Soon()))
	assert.Equal(t, broken, podUIDs(t, e), "a pod of the present template is left alone")

	require.NoError(t, version("fixed").Deploy(t.Context()))
	e.Eventually("the controller has seen the template", func() bool {
		set := fixture.Get(e, "db", &appsv1.StatefulSet{})
		return set.Status.ObservedGeneration == set.Generation
	})
	e.Tap.Reset()
	_, err := version("fixed").Observe(t.Context(), component.Ready)
	require.NoError(t, err)
	assert.Empty(t, e.Tap.Writes(), "Observe only looks")
	e.Eventually("the pod is replaced", func() bool {
		_ = version("fixed").Wait(component.NonBlocking(t.Context())) // It is pending.
		return image() == "fixed"
	})
	cp.Script(e.Namespace, "db", deploytest.Behavior{})
	require.NoError(t, version("fixed").Wait(t.Context()))
}

func TestGrowthOnTheFakeClient(t *testing.T) {
	server := fake.NewClientBuilder().Build()
	cluster, err := kube.FromClient(server, kube.Options{Name: "test"})
	require.NoError(t, err)
	for _, size := range []string{"1Gi", "2Gi", "2Gi"} {
		require.NoError(t, build(cluster.Scope("default", "owner"), members(1, size)).Deploy(t.Context()))
	}
	live := &appsv1.StatefulSet{}
	require.NoError(t, server.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "db"}, live))
	assert.Equal(t, "2Gi", live.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String())
}

func TestConforms(t *testing.T) {
	builder := func(set *appsv1.StatefulSet) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter { return build(s, set) }
	}
	changed := members(1, "1Gi")
	changed.Spec.Template.Spec.Containers[0].Image = "db:2"
	fixture.Conform(t, cp, conformance.Subject{
		Build: builder(members(1, "1Gi")), Changed: builder(changed), Invalid: builder(members(1, "0")), InvalidField: "VolumeClaimTemplates",
	})
}

func TestClaimsHaveTheSizeThatAMutatorGivesThem(t *testing.T) {
	e := fixture.New(t, cp)
	for _, want := range []string{"2Gi", "3Gi"} {
		e.Deploy(build(e.Scope(kube.WithMutator(func(_ context.Context, u *unstructured.Unstructured) error {
			templates, found, _ := unstructured.NestedFieldNoCopy(u.Object, "spec", "volumeClaimTemplates")
			if !found {
				return nil
			}
			return unstructured.SetNestedField(templates.([]any)[0].(map[string]any), want, "spec", "resources", "requests", "storage")
		})), members(1, "1Gi")))
		assert.Equal(t, want, size(e, "data-db-0"))
	}
}
