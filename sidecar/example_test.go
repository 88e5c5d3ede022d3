package sidecar_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/sidecar"
)

func Example() {
	pod := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{
		{Name: "shop", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}},
	}}}
	ensurer := sidecar.Chain(
		sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "example.com/backup:1", SecurityContext: sidecar.Restricted()}}},
		sidecar.Mirror{Into: "backup", Paths: []string{"/data"}},
	)
	// sidecar.New does the same to a workload in a cluster, and can undo it.
	err := ensurer.Ensure(context.Background(), sidecar.Workload{Kind: "Deployment", Name: "shop"}, pod)
	mount := pod.Spec.Containers[1].VolumeMounts[0]
	fmt.Println(mount.MountPath, mount.ReadOnly, err)
	// Output: /data true <nil>
}
