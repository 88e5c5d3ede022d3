package docs_test

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

func Example_restic() {
	ctx, image, target := context.Background(), "agent:1", sidecar.Workload{Kind: "Deployment", Name: "shop"}
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(fixture.Deployment("default", "shop"), &corev1.Secret{
		ObjectMeta: fixture.Meta("default", "offsite"), Data: map[string][]byte{"id": []byte("i"), "key": []byte("k"), "password": []byte("p")},
	}), kube.Options{Name: "backup-operator"})
	s, g := cluster.Scope("default", "nightly"), component.NewGraph()

	repository := restic.Repository{
		S3: &restic.S3{
			Endpoint: "s3.example.com", Bucket: "backups", Prefix: "team",
			AccessKeyID:     restic.SecretKey{Name: "offsite", Key: "id"},
			SecretAccessKey: restic.SecretKey{Name: "offsite", Key: "key"},
		},
		Password: restic.SecretKey{Name: "offsite", Key: "password"},
	}

	storage := restic.New(s, restic.Values{Name: "nightly", Repository: repository})
	g.AddLazy("sidecar", func(ctx context.Context) (component.Deployer, error) {
		settled, err := storage.Repository(ctx)
		agent := restic.Sidecar{
			Container: restic.Container{Image: image, Command: []string{"agent"}, Repository: settled},
			Paths:     []string{"/data"},
		}
		return sidecar.New(s, sidecar.Values{Target: target, Ensurer: agent}), err
	}, g.Add("repository", storage))
	fmt.Println(g.Deploy(ctx))

	settled, _ := storage.Repository(ctx)
	args, _ := restic.Keep{Daily: 7, Weekly: 4}.ForgetArgs() // Or restic.Check{ReadDataPercent: 5}.Args()
	pod, err := restic.Job{Container: restic.Container{Image: image, Repository: settled, Args: args}}.Pod()
	weekly := cronjob.New(s, cronjob.Values{Name: "forget", Schedule: "@weekly", Pod: pod, Retries: 1})

	fmt.Println(pod.Spec.Containers[0].Args, errors.Join(err, weekly.Deploy(ctx)))
	// Output:
	// <nil>
	// [forget --prune --keep-daily=7 --keep-weekly=4 --retry-lock=30m] <nil>
}
