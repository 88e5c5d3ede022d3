package docs_test

import (
	"context"
	"fmt"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/gardener"
	"github.com/deploykit/deploykit/kube"
)

func Example_gardener() {
	garden, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "my-extension"})
	name, thisSeed, thisSeedsBucket := "shoot--dev--shop--1234", "east", "backups"
	shoot := &v1beta1.Shoot{ObjectMeta: metav1.ObjectMeta{Namespace: "garden-dev", Name: "shop", UID: "1234"}, Spec: v1beta1.ShootSpec{SeedName: &thisSeed}}

	// On every reconcile:
	scope := garden.Scope(shoot.Namespace, shoot.Name, kube.WithoutRecord(), kube.WithName(thisSeed))
	entry := gardener.WrapCoreEntry("my-extension", backupentry.NewCore(scope, backupentry.CoreValues{
		Name: name, BucketName: thisSeedsBucket, SeedName: *shoot.Spec.SeedName,
		OwnerReference: &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: shoot.Name, UID: shoot.UID},
	}))

	fmt.Println(entry.Deploy(context.Background()), entry.GetActualBucketName())
	// Output: <nil> backups
}
