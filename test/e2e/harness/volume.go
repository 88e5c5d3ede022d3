package harness

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Volumes provides an empty volume that any user may write to for each of the named claims, which need not
// exist yet. It stands in for a provisioner: a claim binds if it asks for ReadWriteOnce and at most 10Gi.
func (c *Cluster) Volumes(t testing.TB, namespace string, claims ...string) {
	t.Helper()
	c.provide(t, namespace, claims, "777", func(spec *corev1.PersistentVolumeSpec, path string) {
		spec.HostPath = &corev1.HostPathVolumeSource{Path: path} // The kubelet ignores fsGroup here.
	})
}

// RootVolumes is Volumes for what a newly formatted disk gives: only root may write, and fsGroup applies.
func (c *Cluster) RootVolumes(t testing.TB, namespace string, claims ...string) {
	t.Helper()
	c.provide(t, namespace, claims, "755", setLocal)
}

// Class returns a new storage class that has volumes like those of [Cluster.RootVolumes], for claims whose names are not
// known beforehand. Each volume serves one claim, and is not used again.
func (c *Cluster) Class(t testing.TB, volumes int) string {
	t.Helper()
	class, names := "e2e-"+rand.String(5), make([]string, volumes)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	c.provide(t, class, names, "755", func(spec *corev1.PersistentVolumeSpec, path string) {
		setLocal(spec, path)
		spec.StorageClassName, spec.ClaimRef = class, nil
	})
	return class
}

func setLocal(spec *corev1.PersistentVolumeSpec, path string) {
	spec.Local = &corev1.LocalVolumeSource{Path: path}
	spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpExists}},
	}}}}
}

func (c *Cluster) provide(t testing.TB, namespace string, claims []string, mode string, setSource func(*corev1.PersistentVolumeSpec, string)) {
	t.Helper()
	maker := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: c.NamespaceAt(t, "privileged"), Name: "make-volumes"},
		Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,
			Containers:    []corev1.Container{{Name: "chmod", Image: c.Image(t, "chmod"), Command: []string{"chmod", mode}}},
		},
	}
	chmod := &maker.Spec.Containers[0]
	for _, claim := range claims {
		name := namespace + "-" + claim + "-" + rand.String(5)
		directory := &corev1.HostPathVolumeSource{Path: "/var/lib/deploykit-e2e/" + name, Type: new(corev1.HostPathDirectoryOrCreate)}
		maker.Spec.Volumes = append(maker.Spec.Volumes, corev1.Volume{Name: claim, VolumeSource: corev1.VolumeSource{HostPath: directory}})
		chmod.VolumeMounts = append(chmod.VolumeMounts, corev1.VolumeMount{Name: claim, MountPath: "/volumes/" + claim})
		chmod.Args = append(chmod.Args, "/volumes/"+claim)
		volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: corev1.PersistentVolumeSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Capacity:    corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")},
			ClaimRef:    &corev1.ObjectReference{Namespace: namespace, Name: claim},
		}}
		setSource(&volume.Spec, directory.Path)
		c.Create(t, volume)
	}
	c.Create(t, maker)
	Eventually(t, func(collect *assert.CollectT) {
		assert.NoError(collect, c.Client.Get(t.Context(), client.ObjectKeyFromObject(maker), maker))
		assert.Equal(collect, corev1.PodSucceeded, maker.Status.Phase)
	})
}
