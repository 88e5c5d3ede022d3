package gardener_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/gardener"
)

// A graph's state travels in a ShootState.
func Example() {
	ctx := context.Background()
	graph := component.NewGraph()
	graph.Add("repository", component.Funcs{
		ExportFunc: func(_ context.Context, state *component.State) error { return state.Set("repository", "backups/7") },
		RestoreFunc: func(_ context.Context, state *component.State) error {
			var path string
			_, err := state.Get("repository", &path)
			fmt.Println("restoring", path)
			return err
		},
	})

	// At the source, after Migrate and WaitMigrate:
	var state component.State
	var shootState v1beta1.ShootState
	if err := graph.Export(ctx, &state); err != nil {
		log.Panic(err)
	}
	if err := gardener.SaveState(&shootState, "backup-operator", &state); err != nil {
		log.Panic(err)
	}

	// At the destination, Gardener's code calls:
	if err := gardener.Wrap("backup-operator", graph).Restore(ctx, &shootState); err != nil {
		log.Panic(err)
	}
	// Output: restoring backups/7
}
