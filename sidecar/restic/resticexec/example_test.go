package resticexec_test

import (
	"context"
	"log"

	"github.com/deploykit/deploykit/sidecar/restic/resticexec"
)

// An agent in a restic container backs a database up. The container's environment names the repository.
func Example() {
	ctx := context.Background()
	var runner resticexec.Runner
	if err := runner.Init(ctx); err != nil {
		log.Panic(err)
	}
	snapshot, err := runner.Backup(ctx, resticexec.Backup{
		Host: "shop",
		Dump: &resticexec.Dump{Command: []string{"pg_dump", "--host=localhost", "shop"}, File: "shop.sql"},
	})
	log.Print(snapshot.ID, err)
}
