package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Volumes provides an empty volume that any user may write to for each of the named claims, which need not
// exist yet. It stands in for a provisioner: a claim binds if it asks for ReadWriteOnce and at most 10Gi.
func (c *Cluster) Volumes(t testing.TB, namespace string, claims ...string) {
	t.Helper()
	// The kubelet makes a host directory for root alone, and ignores fsGroup there.
	opener := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace(t, "privileged"), Name: "open-volumes"},
		Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,
			Containers:    []corev1.Container{{Name: "chmod", Image: c.Image(t, "chmod"), Command: []string{"chmod", "777"}}},
		},
	}
	chmod := &opener.Spec.Containers[0]
	for _, claim := range claims {
		directory := &corev1.HostPathVolumeSource{Path: "/var/lib/deploykit-e2e/" + namespace + "/" + claim, Type: new(corev1.HostPathDirectoryOrCreate)}
		opener.Spec.Volumes = append(opener.Spec.Volumes, corev1.Volume{Name: claim, VolumeSource: corev1.VolumeSource{HostPath: directory}})
		chmod.VolumeMounts = append(chmod.VolumeMounts, corev1.VolumeMount{Name: claim, MountPath: "/volumes/" + claim})
		chmod.Args = append(chmod.Args, "/volumes/"+claim)
		c.Create(t, &corev1.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: namespace + "-" + claim},
			Spec: corev1.PersistentVolumeSpec{
				PersistentVolumeSource: corev1.PersistentVolumeSource{HostPath: directory},
				AccessModes:            []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Capacity:               corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")},
				ClaimRef:               &corev1.ObjectReference{Namespace: namespace, Name: claim},
			},
		})
	}
	c.Create(t, opener)
	Eventually(t, func(collect *assert.CollectT) {
		assert.NoError(collect, c.Client.Get(t.Context(), client.ObjectKeyFromObject(opener), opener))
		assert.Equal(collect, corev1.PodSucceeded, opener.Status.Phase)
	})
}
