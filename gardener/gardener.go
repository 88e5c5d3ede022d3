// Package gardener lets Gardener's code call deploykit's components, and the other way round.
//
// The two sets of interfaces differ only in Restore, which in Gardener takes a ShootState. So a Deployer
// or DeployWaiter needs no adapter in either direction. This package links only Gardener's API types.
package gardener

import (
	"cmp"
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
)

// DeployMigrateWaiter has the methods of Gardener's interface of that name, so each is assignable to the other.
type DeployMigrateWaiter interface {
	component.DeployWaiter
	component.MigrateWaiter
	Migrate(context.Context) error
	Restore(context.Context, *v1beta1.ShootState) error
}

// CoreEntry has the methods of the Interface in Gardener's package component/garden/backupentry.
type CoreEntry interface {
	DeployMigrateWaiter
	Get(context.Context) (*v1beta1.BackupEntry, error)
	GetActualBucketName() string
	SetBucketName(string)
	SetForceDeletionAnnotation(context.Context) error
}

// Wrap returns a component or graph as one of Gardener's. Its Restore uses what [LoadState] finds under
// name. Verbs that c lacks are those of [component.When].
func Wrap(name string, c component.Deployer) DeployMigrateWaiter {
	return wrapped{component.When(true, c), name}
}

type wrapped struct {
	component.DeployMigrateWaiter
	name string
}

func (w wrapped) Restore(ctx context.Context, shootState *v1beta1.ShootState) error {
	state, err := LoadState(shootState, w.name)
	if err != nil {
		return err
	}
	return w.DeployMigrateWaiter.Restore(ctx, state)
}

// WrapCoreEntry is [Wrap] that keeps the further methods of a core BackupEntry.
func WrapCoreEntry(name string, entry backupentry.CoreDeployer) CoreEntry {
	return wrappedEntry{entry, Wrap(name, entry)}
}

type wrappedEntry struct {
	backupentry.CoreDeployer
	wrapped DeployMigrateWaiter
}

func (w wrappedEntry) Restore(ctx context.Context, shootState *v1beta1.ShootState) error {
	return w.wrapped.Restore(ctx, shootState)
}

// AsComponent returns one of Gardener's components as one of deploykit's. Its Restore gives c the ShootState, or an
// empty one for nil, on which Gardener's deployers would panic. Its waits block, so a graph with it cannot Step.
func AsComponent(c DeployMigrateWaiter, shootState *v1beta1.ShootState) component.DeployMigrateWaiter {
	if c == nil {
		return component.NoOp()
	}
	return component.Funcs{
		DeployFunc: c.Deploy, WaitFunc: c.Wait,
		DestroyFunc: c.Destroy, WaitCleanupFunc: c.WaitCleanup,
		MigrateFunc: c.Migrate, WaitMigrateFunc: c.WaitMigrate,
		RestoreFunc: func(ctx context.Context, _ *component.State) error {
			return c.Restore(ctx, cmp.Or(shootState, &v1beta1.ShootState{}))
		},
	}
}
