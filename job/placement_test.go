package job_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
)

var dedicated = corev1.Toleration{Key: "dedicated", Operator: corev1.TolerationOpExists}

func newClaim(e *fixture.Env, name string, mode corev1.PersistentVolumeAccessMode) corev1.Volume {
	e.Create(&corev1.PersistentVolumeClaim{ObjectMeta: fixture.Meta("", name), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{mode},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}})
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}}
}

func userOf(volume corev1.Volume, name, node string) *corev1.Pod {
	user := &corev1.Pod{ObjectMeta: fixture.Meta("", name), Spec: fixture.Pod("app:1").Spec}
	user.Spec.NodeName, user.Spec.Volumes, user.Spec.Tolerations = node, []corev1.Volume{volume}, []corev1.Toleration{dedicated}
	return user
}

// usedClaim creates a claim and a pod that has it on a node, and returns the claim as a volume.
func usedClaim(e *fixture.Env, name, node string, mode corev1.PersistentVolumeAccessMode) corev1.Volume {
	volume := newClaim(e, name, mode)
	e.Create(userOf(volume, name+"-user", node))
	return volume
}

func nodesOf(run *batchv1.Job) []string {
	return run.Spec.Template.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[0].MatchFields[0].Values
}

func following(volumes ...corev1.Volume) job.Values {
	v := once("x:1")
	v.FollowClaims, v.Policy.Replace, v.Pod.Spec.Volumes = true, true, volumes
	return v
}

func TestJobFollowsAReadWriteOnceClaimToItsNode(t *testing.T) {
	e := fixture.New(t, cp)
	v := following(usedClaim(e, "shared", "elsewhere", corev1.ReadWriteMany), usedClaim(e, "data", "worker-7", corev1.ReadWriteOnce))
	require.NoError(t, job.New(e.Scope(), v).Deploy(t.Context()))
	pod := live(e).Spec.Template.Spec
	assert.Equal(t, []string{"worker-7"}, nodesOf(live(e)))
	assert.Contains(t, pod.Tolerations, dedicated)
	assert.Nil(t, v.Pod.Spec.Affinity, "the values are not modified")

	e.Tap.Reset()
	require.NoError(t, job.New(e.Scope(), v).Deploy(t.Context()))
	for _, request := range e.Tap.Requests() {
		assert.NotContains(t, request.Path, "persistentvolumeclaims", "the node is chosen once")
	}
}

func TestJobThatCouldNotMountItsClaimsSaysWhy(t *testing.T) {
	e := fixture.New(t, cp)
	for cause, v := range map[string]job.Values{
		"ReadWriteOncePod": following(usedClaim(e, "single", "a", corev1.ReadWriteOncePod)),
		"different nodes":  following(usedClaim(e, "first", "a", corev1.ReadWriteOnce), usedClaim(e, "second", "b", corev1.ReadWriteOnce)),
	} {
		assert.ErrorContains(t, job.New(e.Scope(), v).Deploy(component.NonBlocking(t.Context())), cause)
		assert.False(t, e.Exists("once", &batchv1.Job{}))
	}
}
