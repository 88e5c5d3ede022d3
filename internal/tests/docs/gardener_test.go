package docs_test

import (
	"context"
	"fmt"

	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/gardener"
	"github.com/deploykit/deploykit/kube"
)

func Example_gardener() {
	garden, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "my-extension"})
	project, shoot, name, bucket, seed := "garden-dev", "shop", "shoot--dev--shop--1234", "backups", "east"

	// On every reconcile:
	scope := garden.Scope(project, shoot, kube.WithoutRecord())
	entry := gardener.WrapCoreEntry("my-extension", backupentry.NewCore(scope, backupentry.CoreValues{
		Name: name, BucketName: bucket, SeedName: seed,
	}))

	fmt.Println(entry.Deploy(context.Background()), entry.GetActualBucketName())
	// Output: <nil> backups
}
