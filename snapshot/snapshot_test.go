package snapshot_test

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/snapshot"
	"github.com/deploykit/deploykit/volume"
)

var cp *deploytest.ControlPlane

// The CRD is the real one. No CSI driver runs: the tests write the status.
func TestMain(m *testing.M) {
	dir, err := fixture.ModuleDir(context.Background(), "github.com/kubernetes-csi/external-snapshotter/client/v8@v8.6.0")
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{CRDPaths: []string{filepath.Join(dir, "config/crd/snapshot.storage.k8s.io_volumesnapshots.yaml")}}))
}

const usable = `{"readyToUse": true, "restoreSize": "3Gi", "error": null}`

func setStatus(ctx context.Context, namespace, name, status string) error {
	return cp.Client().Status().Patch(ctx, snapshots.Blank(namespace, name), client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`)))
}

func take(e *fixture.Env, key string, keep kube.Keep) *snapshot.Snapshot {
	return snapshot.New(e.Scope(), snapshot.Values{Name: "before", RunKey: key, Claim: "data", Policy: kube.Policy{Keep: keep}})
}

func exists(e *fixture.Env, key string) bool {
	return e.Exists(take(e, key, kube.KeepData).SnapshotName(), snapshots.Blank("", ""))
}

func complete(t *testing.T, e *fixture.Env, c *snapshot.Snapshot) {
	t.Helper()
	require.NoError(t, c.Deploy(t.Context()))
	require.NoError(t, setStatus(t.Context(), e.Namespace, c.SnapshotName(), usable))
	require.NoError(t, c.Wait(t.Context()))
}

func TestASnapshotIsTakenOncePerKeyAndKept(t *testing.T) {
	e := fixture.New(t, cp)
	first := take(e, "v1", kube.KeepData)
	require.NoError(t, first.Deploy(t.Context()))
	require.NoError(t, setStatus(t.Context(), e.Namespace, first.SnapshotName(), `{"readyToUse": false, "error": {"message": "no space"}}`))
	e.Until(first, component.Ready, "no space")
	complete(t, e, first)
	complete(t, e, take(e, "v2", kube.KeepData))
	assert.True(t, exists(e, "v1"))

	e.Tap.Reset()
	e.Deploy(snapshot.New(e.Scope(), snapshot.Values{Name: "before", RunKey: "v2", Claim: "other"}))
	assert.Empty(t, e.Tap.Writes())

	e.Delete(take(e, "v2", kube.KeepData).SnapshotName(), snapshots.Blank("", ""))
	e.Restart()
	e.Deploy(take(e, "v2", kube.KeepData))
	assert.False(t, exists(e, "v2"))
	e.Destroy(take(e, "v2", kube.KeepData))
	assert.True(t, exists(e, "v1"))
}

func TestATakenSnapshotGetsItsLabelBack(t *testing.T) {
	e := fixture.New(t, cp)
	c := take(e, "v1", kube.KeepData)
	complete(t, e, c)
	labels := fixture.Get(e, c.SnapshotName(), snapshots.Blank("", "")).GetLabels()
	fixture.Edit(e, c.SnapshotName(), snapshots.Blank("", ""), func(u *unstructured.Unstructured) { u.SetLabels(nil) })
	e.Restart()
	e.Deploy(take(e, "v1", kube.KeepData))
	assert.Equal(t, labels, fixture.Get(e, c.SnapshotName(), snapshots.Blank("", "")).GetLabels())
}

func TestAnEarlierSnapshotGoesOnlyOnceTheNextIsUsable(t *testing.T) {
	e := fixture.New(t, cp)
	complete(t, e, take(e, "v1", kube.KeepNever))
	next := take(e, "v2", kube.KeepNever)
	require.ErrorContains(t, next.Deploy(component.NonBlocking(t.Context())), "not ready to use")
	assert.True(t, exists(e, "v1"))
	require.NoError(t, setStatus(t.Context(), e.Namespace, next.SnapshotName(), usable))
	e.Deploy(next)
	assert.False(t, exists(e, "v1"))
}

func TestAVolumeStartsFromASnapshot(t *testing.T) {
	e := fixture.New(t, cp)
	source := take(e, "", kube.KeepData)
	restored := func(from string) *volume.Volume {
		return volume.New(e.Scope(), volume.Values{Name: "copy", Size: resource.MustParse("1Gi"), FromSnapshot: from})
	}
	require.ErrorContains(t, restored("before").Deploy(component.NonBlocking(t.Context())), "VolumeSnapshot before does not exist")
	complete(t, e, source)
	e.Deploy(restored("before"))
	for _, from := range []string{"another", ""} {
		e.Deploy(restored(from))
		claim := fixture.Get(e, "copy", &corev1.PersistentVolumeClaim{})
		assert.Equal(t, "before 3Gi", claim.Spec.DataSourceRef.Name+" "+claim.Spec.Resources.Requests.Storage().String())
	}
}

func TestOnTheFakeClient(t *testing.T) {
	server := fake.NewClientBuilder().Build()
	cluster, err := kube.FromClient(server, kube.Options{Name: "test"})
	require.NoError(t, err)
	require.NoError(t, snapshot.New(cluster.Scope("default", "owner"), snapshot.Values{Name: "before", Claim: "data"}).Deploy(t.Context()))
	assert.NoError(t, server.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: "before"}, snapshots.Blank("", "")))
}

func TestConforms(t *testing.T) {
	go wait.UntilWithContext(t.Context(), func(ctx context.Context) {
		all := &unstructured.UnstructuredList{}
		all.SetGroupVersionKind(snapshots.Kind)
		_ = cp.Client().List(ctx, all, client.HasLabels{"conformance"}) // Like the status, this is tried again.
		for _, s := range all.Items {
			if s.Object["status"] == nil {
				_ = setStatus(ctx, s.GetNamespace(), s.GetName(), usable)
			}
		}
	}, 20*time.Millisecond)
	builder := func(key, claim string) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			return snapshot.New(s, snapshot.Values{Name: "before", RunKey: key, Claim: claim, Labels: map[string]string{"conformance": "true"}})
		}
	}
	fixture.Conform(t, cp, conformance.Subject{Build: builder("v1", "data"), Changed: builder("v2", "data"), Invalid: builder("v1", ""), InvalidField: "Claim"})
}

func TestAHealthRuleSaysWhenASnapshotIsTaken(t *testing.T) {
	e := fixture.New(t, cp)
	isCopied := func(u *unstructured.Unstructured) health.Status {
		if u.GetLabels()["copied"] == "" {
			return health.Status{State: health.Progressing, Reason: "Copying", Message: "it has not been copied"}
		}
		return health.Status{State: health.Healthy}
	}
	v := snapshot.Values{Name: "before", Claim: "data", Policy: kube.Policy{Health: health.Checks{snapshots.Kind.GroupKind(): isCopied}}}
	require.NoError(t, snapshot.New(e.Scope(), v).Deploy(t.Context()))
	require.NoError(t, setStatus(t.Context(), e.Namespace, "before", usable))
	e.Restart()
	c := snapshot.New(e.Scope(), v)
	e.Until(c, component.Ready, "has not been copied")

	fixture.Edit(e, "before", snapshots.Blank("", ""), func(u *unstructured.Unstructured) { u.SetLabels(map[string]string{"copied": "true"}) })
	require.NoError(t, c.Wait(t.Context()))
}

func TestAReturnToAnEarlierKeyTakesAndDeletesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	complete(t, e, take(e, "v1", kube.KeepNever))
	next := take(e, "v2", kube.KeepNever)
	require.Error(t, next.Deploy(component.NonBlocking(t.Context())))
	require.NoError(t, setStatus(t.Context(), e.Namespace, next.SnapshotName(), usable))
	e.Deploy(next)

	e.Tap.Reset()
	e.Deploy(take(e, "v1", kube.KeepNever))
	assert.Empty(t, e.Tap.Writes())
	assert.Equal(t, []bool{false, true}, []bool{exists(e, "v1"), exists(e, "v2")})
	e.Destroy(take(e, "v1", kube.KeepNever))
	assert.False(t, exists(e, "v2"))
}

func TestThePresentPolicyKeepsAnEarlierSnapshot(t *testing.T) {
	e := fixture.New(t, cp)
	complete(t, e, take(e, "v1", kube.KeepNever))
	complete(t, e, take(e, "v2", kube.KeepData))
	e.Deploy(take(e, "v2", kube.KeepData))
	assert.True(t, exists(e, "v1"))
}

func TestAVolumeDoesNotWaitForASnapshotThatStayedAtTheSource(t *testing.T) {
	e, there := fixture.New(t, cp), fixture.NewSerial(t, cp)
	source := take(e, "v1", kube.KeepData)
	complete(t, e, source)
	require.NoError(t, take(there, "v1", kube.KeepData).Restore(t.Context(), e.Move(source)))
	trial := volume.New(there.Scope(), volume.Values{Name: "trial", Size: resource.MustParse("1Gi"), FromSnapshot: source.SnapshotName()})
	assert.True(t, component.IsTerminal(trial.Deploy(component.NonBlocking(t.Context()))))
}
