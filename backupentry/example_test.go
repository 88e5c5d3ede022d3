package backupentry_test

import (
	"context"
	"fmt"
	"log"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// An entry moves to another seed and keeps its bucket. Here cp is a deploytest control plane on which
// backupentrytest stands in for Gardener.
func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	standIn()
	garden, err := kube.FromConfig(ctx, cp.Config(), kube.Options{Name: "gardenlet", Scheme: scheme})
	if err != nil {
		log.Panic(err)
	}
	source := backupentry.NewCore(garden.Scope("default", "east", kube.WithoutRecord()), backupentry.CoreValues{
		Name: "shop", BucketName: "east-backups", SeedName: "east", MigrateTo: "west",
	})
	destination := backupentry.NewCore(garden.Scope("default", "west", kube.WithoutRecord()), backupentry.CoreValues{
		Name: "shop", BucketName: "west-backups", SeedName: "west", OwnerReference: shoot,
	})

	// OpWait follows each verb with its wait.
	if err := component.OpWait(source).Deploy(ctx); err != nil {
		log.Panic(err)
	}
	if err := component.OpWait(source).Migrate(ctx); err != nil {
		log.Panic(err)
	}
	if err := component.OpWait(destination).Restore(ctx, nil); err != nil {
		log.Panic(err)
	}
	fmt.Println(destination.GetActualBucketName())
	// Output: east-backups
}
