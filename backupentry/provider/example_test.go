package provider_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// A provider answers a deployer. Here cp is a deploytest control plane.
func Example() {
	must := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	mgr, err := newManager(cp.Config())
	must(err)
	actuator := actuatorFunc(func(_ context.Context, method string, entry *v1alpha1.BackupEntry) error {
		fmt.Println(method, entry.Spec.BucketName+"/"+entry.Name)
		return nil
	})
	must(provider.Add(mgr, actuator, provider.Options{Type: "s3"}))
	go func() { must(mgr.Start(ctx)) }()

	must(cp.Client().Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "keys"}}))
	seed, err := kube.FromConfig(ctx, cp.Config(), kube.Options{Name: "gardenlet", Scheme: scheme})
	must(err)
	entry := component.OpWait(backupentry.NewExtension(seed.Scope("default", "shop"), backupentry.ExtensionValues{
		Name: "shop", Type: "s3", BucketName: "backups", SecretRef: corev1.SecretReference{Namespace: "default", Name: "keys"},
	}))
	must(entry.Deploy(ctx))
	must(entry.Destroy(ctx))
	// Output:
	// Reconcile backups/shop
	// Delete backups/shop
}
