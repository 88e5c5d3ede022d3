package restic_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

func Example() {
	repository := restic.Repository{
		S3:       &restic.S3{Endpoint: "s3.example.com", Bucket: "backups"},
		Path:     restic.DefaultPath("shop", "nightly"),
		Password: restic.SecretKey{Name: "offsite", Key: "password"},
	}
	ensurer := restic.Sidecar{
		Container: restic.Container{Image: "agent:1", Command: []string{"agent"}, Repository: repository},
		Paths:     []string{"/data"},
	}

	// sidecar.New does this to a workload in a cluster.
	pod := &corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{
		{Name: "app", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}},
	}}}
	if err := ensurer.Ensure(context.Background(), sidecar.Workload{}, pod); err != nil {
		panic(err)
	}
	added := pod.Spec.Containers[1]
	fmt.Println(added.Env[0].Name, added.Env[0].Value)
	for _, mount := range added.VolumeMounts {
		fmt.Println(mount.MountPath, "read-only:", mount.ReadOnly)
	}
	// Output:
	// RESTIC_REPOSITORY s3:https://s3.example.com/backups/SHOP-nightly
	// /run/restic/scratch read-only: false
	// /data read-only: true
}

func ExampleKeep_ForgetArgs() {
	fmt.Println(restic.Keep{Last: 3, Weekly: 4}.ForgetArgs())
	// Output: [forget --prune --keep-last=3 --keep-weekly=4 --retry-lock=30m] <nil>
}
