// Package app installs, upgrades and removes an application from its descriptor, Cloudogu's dogu.json.
//
// An [App] is a graph of other components, and goes on from wherever a crash has left it. It reads images
// through an [ImageReader] and runs commands through an [Executor]: packages oci and podexec have the real
// ones, and package apptest has fakes.
package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

// App is one application in the scope's namespace. It reads its descriptor once, so make a new one in every reconcile.
//
// Deploy installs or upgrades the application. Since that ends with registering it as ready, Deploy waits for
// its dependencies and its pod, unless it runs in a step. Restore is Deploy with what the state holds, and creates
// no account that is in there. A plan runs no command.
type App struct {
	// Wrapper has the graph that installs. Only that graph needs the descriptor and the image, so that the
	// other two work without a registry.
	component.Wrapper
	migration, uninstall *component.Graph

	layout  *layout
	request *kube.Component
	// checked are the parts that may refuse a migration.
	checked []component.MigrationChecker
	// version is zero unless the values name one.
	version Version
}

var _ component.DeployMigrateWaiter = (*App)(nil)

// New returns the component.
func New(s *kube.Scope, v Values) *App {
	if v.Store == nil {
		v.Store = FlatStore{}
	}
	v.KeyAlgorithm = cmp.Or(v.KeyAlgorithm, secret.RSA2048)
	l := newLayout(s.Namespace(), &v)
	p := declareParts(s, l, &v)
	return &App{Wrapper: component.Wrapper{Inner: p.install()}, migration: p.migration(), uninstall: p.uninstall(), layout: l, request: p.request, checked: p.checked(), version: v.version()}
}

// Wait blocks until the version asked for is ready and registered.
func (a *App) Wait(ctx context.Context) error { return a.Wrapper.Wait(ctx) }

// Destroy removes the configuration, the registration and then the objects. Only under [kube.KeepNever] does it
// first remove the accounts, and so the databases. While others depend on the application, it returns [ErrRequired].
func (a *App) Destroy(ctx context.Context) error { return a.uninstall.Destroy(ctx) }

// WaitCleanup blocks until all is gone that is not kept.
func (a *App) WaitCleanup(ctx context.Context) error { return a.uninstall.WaitCleanup(ctx) }

// Migrate scales the application to zero. It refuses in the middle of an upgrade, and before one that the values ask for.
func (a *App) Migrate(ctx context.Context) error {
	installed, requested, err := a.Versions(ctx)
	if err != nil {
		return err
	}
	// The destination would refuse a state of another version than its values ask for.
	present := cmp.Or(installed, requested)
	for _, next := range []Version{requested, a.version} {
		if !present.IsZero() && !next.IsZero() && present.Compare(next) != 0 {
			return fmt.Errorf("%s is being upgraded from %s to %s: finish that first, or go back", a.layout.name, present, next)
		}
	}
	return a.migration.Migrate(ctx)
}

// CheckMigrate returns the error for which Migrate would refuse a part's data or the claim. It writes nothing.
func (a *App) CheckMigrate(ctx context.Context) error {
	for _, part := range a.checked {
		if err := part.CheckMigrate(ctx); err != nil {
			return err
		}
	}
	return nil
}

// WaitMigrate blocks until the application's pods have ended.
func (a *App) WaitMigrate(ctx context.Context) error { return a.migration.WaitMigrate(ctx) }

// Export adds the descriptor, the private key, the configuration and the credentials to state.
func (a *App) Export(ctx context.Context, state *component.State) error {
	return a.migration.Export(ctx, state)
}

// Observe checks once whether the application has reached goal, and if not, why.
func (a *App) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	switch goal {
	case component.Gone:
		return a.uninstall.Observe(ctx, goal)
	case component.Migrated:
		return a.migration.Observe(ctx, goal)
	default:
		return a.Wrapper.Observe(ctx, goal)
	}
}

// PlanDestroy returns what Destroy would change. It writes nothing, and runs no command.
func (a *App) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return a.uninstall.PlanDestroy(ctx)
}

// Permissions lists the rules that the application needs. It reads the descriptor and the image, whose
// manifests need rules of their own.
func (a *App) Permissions(ctx context.Context) (component.Permissions, error) {
	some, err := a.Wrapper.Permissions(ctx)
	if err != nil {
		return nil, err
	}
	more, err := a.uninstall.Permissions(ctx)
	return append(some, more...), err
}

// Identity is equal for two components that would undo each other's work, which a graph refuses.
func (a *App) Identity() string { return a.request.Identity() }

// Versions returns the version that is registered as installed, and the one that the last Deploy has
// accepted. Either is zero if there is none. They differ during an install or upgrade.
func (a *App) Versions(ctx context.Context) (installed, requested Version, err error) {
	err = a.request.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		var first, second error
		installed, first = a.layout.section(SectionRegistration).version(ctx, h)
		requested, second = a.layout.section(SectionRequest).version(ctx, h)
		return cmp.Or(first, second)
	})
	return installed, requested, err
}
