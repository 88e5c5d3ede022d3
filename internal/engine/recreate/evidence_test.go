package recreate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/engine/recreate"
)

func setAndPod() (*appsv1.StatefulSet, *corev1.Pod) {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: "db"}}
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}}}
	set.Spec.Template.Spec.Containers = []corev1.Container{{
		Name: "db", Image: "db:1", Args: []string{"--auth"}, SecurityContext: &corev1.SecurityContext{RunAsNonRoot: new(true)},
	}}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "db-1", Labels: map[string]string{appsv1.StatefulSetPodNameLabel: "db-1"}}, Spec: *set.Spec.Template.Spec.DeepCopy()}
	pod.Spec.Volumes = []corev1.Volume{{Name: "token"}, {Name: "data", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "data-db-1"},
	}}}
	return set, pod
}

func TestNoPodConfirmsAnEditedSet(t *testing.T) {
	for name, edit := range map[string]func(*appsv1.StatefulSet, *corev1.Pod){
		"another image":   func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Spec.Template.Spec.Containers[0].Image = "shell" },
		"another account": func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Spec.Template.Spec.ServiceAccountName = "admin" },
		"fewer arguments": func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Spec.Template.Spec.Containers[0].Args = nil },
		"no restriction":  func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Spec.Template.Spec.Containers[0].SecurityContext = nil },
		"another claim":   func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Spec.VolumeClaimTemplates[0].Name = "more" },
		"another name":    func(s *appsv1.StatefulSet, _ *corev1.Pod) { s.Name = "copy" },
		"a bare pod":      func(_ *appsv1.StatefulSet, p *corev1.Pod) { p.Labels = nil },
		"a controlled pod": func(_ *appsv1.StatefulSet, p *corev1.Pod) {
			p.OwnerReferences = []metav1.OwnerReference{{Controller: new(true)}}
		},
	} {
		set, pod := setAndPod()
		edit(set, pod)
		assert.Nil(t, recreate.Confirmed(set, []corev1.Pod{*pod}, nil), name)
	}
}

func TestAConfirmedSetLosesWhatNoPodShows(t *testing.T) {
	set, pod := setAndPod()
	set.Spec.Replicas, set.Finalizers, set.OwnerReferences = new(int32(1000)), []string{"hold"}, []metav1.OwnerReference{{UID: "owner"}, {UID: "gone"}}
	set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: appsv1.DeletePersistentVolumeClaimRetentionPolicyType}

	confirmed := recreate.Confirmed(set, []corev1.Pod{*pod}, &metav1.OwnerReference{UID: "owner"})
	require.NotNil(t, confirmed)
	assert.Equal(t, set.Spec.Template, confirmed.Spec.Template)
	assert.EqualValues(t, 2, *confirmed.Spec.Replicas)
	assert.Equal(t, []metav1.OwnerReference{{UID: "owner"}}, confirmed.OwnerReferences)
	assert.Empty(t, confirmed.Finalizers)
	assert.Nil(t, confirmed.Spec.PersistentVolumeClaimRetentionPolicy)
}
