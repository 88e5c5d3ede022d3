package etcdbackup_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/etcdbackup"
)

func Example() {
	images, err := imagevector.Parse([]byte(`images: [{name: etcd-backup-restore, ref: "etcdbrctl:v1"}]`))
	if err != nil {
		log.Panic(err)
	}
	ensurer := etcdbackup.Ensurer{
		Provider:    etcdbackup.AWS,
		Images:      images,
		Schedule:    "0 3 * * *",
		StorePrefix: func(context.Context, sidecar.Workload) (string, error) { return "shop/etcd-main", nil },
		// In an operator, this is the scope's Get.
		Get: func(_ context.Context, _ client.ObjectKey, secret client.Object) error {
			secret.(*corev1.Secret).Data = map[string][]byte{
				"bucketName":       []byte("backups"),
				"credentials.json": []byte(`{"region": "eu-west-1", "accessKeyID": "id", "secretAccessKey": "key"}`),
			}
			return nil
		},
	}

	pod := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		Volumes: []corev1.Volume{{Name: "ca-etcd"}, {Name: "etcd-client-tls"}, {Name: "etcd-config-file"}},
	}}
	if err := ensurer.Ensure(context.Background(), sidecar.Workload{Kind: "StatefulSet", Name: "etcd-main"}, &pod); err != nil {
		log.Panic(err)
	}
	fmt.Println(pod.Spec.Containers[0].Image, pod.Spec.Containers[0].Command[:3])
	// Output: etcdbrctl:v1 [/etcdbrctl server --schedule=0 3 * * *]
}
