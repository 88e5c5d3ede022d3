package formats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/snapshot"
)

func TestASnapshotIsNotTakenAgain(t *testing.T) {
	take := func(s *kube.Scope) *snapshot.Snapshot {
		return snapshot.New(s, snapshot.Values{Name: "before", RunKey: "2.0", Claim: "data"})
	}
	build := func(s *kube.Scope) *component.Graph { return graphOf(take(s)) }
	blank := func() *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshot"}}
	}
	e := open(t, "snapshot", func(e *env) {
		e.settle(build, waiting)
		usable := client.RawPatch(types.MergePatchType, []byte(`{"status": {"readyToUse": true}}`))
		require.NoError(t, cp.Client().Status().Patch(t.Context(), fixture.Get(e.Env, take(e.Scope()).SnapshotName(), blank()), usable))
		e.settle(build, ready)
		e.exported = build(e.Scope())
	})
	name := take(e.Scope()).SnapshotName()
	e.requireIdle(build, ready)
	e.Delete(name, blank())
	e.requireIdle(build, ready)
	assert.False(t, e.restore(build, ready).Exists(name, blank()))
}

func TestARepositoryKeepsItsPath(t *testing.T) {
	repository := func(s *kube.Scope) *restic.Restic {
		return restic.New(s, restic.Values{Name: "shop", Repository: restic.Repository{
			S3: &restic.S3{Endpoint: "storage.test", Bucket: "backups"}, Password: restic.SecretKey{Name: "restic", Key: "password"},
		}})
	}
	build := func(s *kube.Scope) *component.Graph { return graphOf(repository(s)) }
	e := open(t, "restic", func(e *env) {
		e.settle(build, waiting)
		e.exported = build(e.Scope())
	})
	e.requireIdle(build, waiting) // For the password.
	restored, err := repository(e.restore(build, waiting).Scope()).Repository(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "RESTIC-shop", restored.Path)
}

func TestAnInitialDependencyStaysMet(t *testing.T) {
	after := func(dependency string) builder {
		return func(s *kube.Scope) *component.Graph {
			g := component.NewGraph()
			first := g.Add("first", resources.New(s, resources.Values{Name: "first", Objects: []client.Object{deployment(dependency, "app:1")}}))
			g.Add("second", resources.New(s, resources.Values{Name: "second", Objects: []client.Object{fixture.ConfigMap("second")}}), first.Initially())
			return g
		}
	}
	e := open(t, "initial-dependency", func(e *env) { e.settle(after("first"), ready) })
	e.requireIdle(after("first"), ready)

	e.Delete("second", &corev1.ConfigMap{})
	e.script("broken", failing)
	e.Restart()
	e.settle(after("broken"), waiting)
	assert.True(t, e.Exists("second", &corev1.ConfigMap{}))
}

func TestAdoptedObjectsRememberWhoseTheyWere(t *testing.T) {
	adopting := func(from ...string) builder {
		return func(s *kube.Scope) *component.Graph {
			g := component.NewGraph()
			for name, policy := range map[string]kube.Policy{"own": {Adopt: kube.AdoptUnowned, AdoptFrom: from}, "shared": {Adopt: kube.AdoptUnowned, Shared: true}} {
				g.Add(name, resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.ConfigMap(name, "new", "1")}, Policy: policy}))
			}
			return g
		}
	}
	e := open(t, "adopted", func(e *env) {
		e.Create(fixture.ConfigMap("own", "old", "1"))
		e.Create(fixture.ConfigMap("shared", "old", "1"))
		e.settle(adopting(), ready)
	})
	e.requireIdle(adopting(), ready)
	e.settle(adopting("someone"), ready)
	assert.Equal(t, map[string]string{"new": "1"}, fixture.Get(e.Env, "own", &corev1.ConfigMap{}).Data)

	e.Destroy(adopting()(e.Scope()))
	assert.False(t, e.Exists("own", &corev1.ConfigMap{}))
	assert.True(t, e.Exists("shared", &corev1.ConfigMap{}))
}
