package backupentrytest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
)

// A provider refuses an entry's credentials. Here cp is a deploytest control
// plane that was given [backupentrytest.CRDs] and [backupentrytest.AddToScheme].
func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	gardener, err := backupentrytest.Start(ctx, cp.Config())
	if err != nil {
		log.Panic(err)
	}
	gardener.Script("shoot", backupentrytest.Behavior{
		Error: "access denied",
		Codes: []v1beta1.ErrorCode{v1beta1.ErrorInfraUnauthorized},
	})

	entries, err := cp.Client().Watch(ctx, &v1beta1.BackupEntryList{}, client.InNamespace("default"))
	if err != nil {
		log.Panic(err)
	}
	defer entries.Stop()
	err = cp.Client().Create(ctx, &v1beta1.BackupEntry{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "shoot"},
		Spec:       v1beta1.BackupEntrySpec{BucketName: "backups", SeedName: new("east")},
	})
	if err != nil {
		log.Panic(err)
	}
	for event := range entries.ResultChan() {
		if failure := event.Object.(*v1beta1.BackupEntry).Status.LastError; failure != nil {
			fmt.Println(failure.Description, failure.Codes)
			break
		}
	}
	// Output: access denied [ERR_INFRA_UNAUTHORIZED]
}
