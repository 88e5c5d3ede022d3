package formats_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset"
)

func database(size string) builder {
	return func(s *kube.Scope) *component.Graph {
		like, claim := fixture.Deployment("", "db").Spec, fixture.Claim("data")
		like.Template.Spec.Volumes = nil
		claim.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(size)
		return graphOf(statefulset.New(s, statefulset.Values{StatefulSet: &appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{
			Replicas: new(int32(2)), ServiceName: "db", Selector: like.Selector, Template: like.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim},
		}}}))
	}
}

func TestAGrowthGoesOnAndRestartsNoPod(t *testing.T) {
	t.Parallel()
	class := &storagev1.StorageClass{ObjectMeta: fixture.Meta("", "standard"), Provisioner: "deploytest.deploykit.io", AllowVolumeExpansion: new(true)}
	require.NoError(t, client.IgnoreAlreadyExists(cp.Client().Create(t.Context(), class)))
	build := database("2Gi")
	for name, c := range map[string]struct {
		interrupt func(*env)
		// note is one that the sample has.
		note string
	}{
		"growth-of-one-claim": {note: "growing", interrupt: func(e *env) { e.crashAfter(1, "persistentvolumeclaims", build) }},
		"growth-with-set-deleted": {note: "deploykit.io/recreating", interrupt: func(e *env) {
			e.crashAfter(1, "statefulsets", build)
			e.Eventually("the pods are orphaned", func() bool { return !e.Exists("db", &appsv1.StatefulSet{}) })
		}},
		"growth-with-set-created": {note: "deploykit.io/recreating", interrupt: func(e *env) {
			e.crashAfter(2, "statefulsets", build)
			e.Eventually("the new set has the pods", func() bool {
				set := &appsv1.StatefulSet{}
				return e.Exists("db", set) && set.Status.ReadyReplicas == 2
			})
		}},
		// The claim is bound once the sample is loaded, and only the note says that it is still to grow.
		"growth-with-unbound-claim": {note: "growing", interrupt: func(e *env) {
			unbound := fixture.Claim("data-db-2")
			unbound.Spec.VolumeName = "not-made-yet"
			e.Create(unbound)
			e.settle(build, ready)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, name, func(e *env) {
				e.settle(database("1Gi"), ready)
				fixture.Edit(e.Env, "db", &appsv1.StatefulSet{}, func(set *appsv1.StatefulSet) {
					metav1.SetMetaDataAnnotation(&set.Spec.Template.ObjectMeta, "restartedAt", "noon")
				})
				e.Eventually("the restart is over", func() bool {
					set := &appsv1.StatefulSet{}
					return e.Exists("db", set) && set.Status.ObservedGeneration == set.Generation &&
						set.Status.CurrentRevision == set.Status.UpdateRevision && set.Status.ReadyReplicas == 2
				})
				c.interrupt(e)
			})
			require.NotEmpty(t, e.note("owner", c.note))
			require.Contains(t, e.loaded, "Pod/db-1")
			e.settle(build, ready)
			e.assertUndisturbed("StatefulSet/db")

			set := fixture.Get(e.Env, "db", &appsv1.StatefulSet{})
			assert.Equal(t, map[string]string{"restartedAt": "noon"}, set.Spec.Template.Annotations, "what someone else has set stays")
			var claims corev1.PersistentVolumeClaimList
			require.NoError(t, cp.Client().List(t.Context(), &claims, client.InNamespace(e.Namespace)))
			for _, claim := range append(claims.Items, set.Spec.VolumeClaimTemplates...) {
				assert.Equal(t, "2Gi", claim.Spec.Resources.Requests.Storage().String(), claim.Name)
			}
			assert.Empty(t, e.note("owner", "growing")+e.note("owner", "deploykit.io/recreating"))
		})
	}
}
