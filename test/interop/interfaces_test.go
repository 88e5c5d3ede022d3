package interop

import (
	theircontroller "github.com/gardener/gardener/extensions/pkg/controller/backupentry"
	"github.com/gardener/gardener/pkg/api/core/v1beta1/helper"
	theirs "github.com/gardener/gardener/pkg/component"
	theirextension "github.com/gardener/gardener/pkg/component/extensions/backupentry"
	theircore "github.com/gardener/gardener/pkg/component/garden/backupentry"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/provider"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/gardener"
)

// Ours as Gardener's.
var (
	_ theirs.DeployWaiter        = (*component.Graph)(nil)
	_ theirs.DeployWaiter        = (*backupentry.Extension)(nil)
	_ theirs.DeployMigrateWaiter = gardener.Wrap("operator", component.NewGraph())
	_ theircore.Interface        = gardener.WrapCoreEntry("operator", (*backupentry.Core)(nil))
	_ theircontroller.Actuator   = provider.Actuator(nil)
	_ helper.Coder               = (*backupentry.Error)(nil)
)

// Gardener's as ours.
var (
	_ component.DeployWaiter        = theirs.OpWait()
	_ component.DeployMigrateWaiter = gardener.AsComponent(theirextension.Interface(nil), nil)
	_ gardener.CoreEntry            = theircore.Interface(nil)
	_ provider.Actuator             = theircontroller.Actuator(nil)
)
