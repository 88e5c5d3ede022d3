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
	"path"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

// App is one application in the scope's namespace. It reads its descriptor once, so make a new one in every reconcile.
type App struct {
	scope  *kube.Scope
	values Values
	// name is the simple name.
	name string

	request, accounts *kube.Component
	keys              *secret.Secret
	// Only install needs the descriptor and the image, so that the other two work without a registry.
	install, migration, uninstall *component.Graph

	mu      sync.Mutex
	release *release
}

var _ component.DeployMigrateWaiter = (*App)(nil)

// New returns the component.
func New(s *kube.Scope, v Values) *App {
	if v.Store == nil {
		v.Store = FlatStore{}
	}
	v.KeyAlgorithm = cmp.Or(v.KeyAlgorithm, secret.RSA2048)
	// A bad name is refused by Deploy, but must not trip up the record or Destroy.
	a := &App{scope: s, values: v, name: names.Label(path.Base(v.Name), maxNameLength)}

	// The reverse of an uninstall, which is also how the record tears down.
	a.keys = a.declareKeys()
	claim := a.declareClaim(false)
	workload := a.declareWorkload(v.Policy.For(deploymentNamed(a.name)), nil, nil)
	a.request = a.declareRequest()
	registration := a.declareRegistration()
	config := a.declareConfig()
	doguctl := a.declareDoguctl()
	a.accounts = a.declareAccounts()

	g := component.NewGraph()
	requested := g.Add("request", a.request)
	configured := g.Add("config", config, g.Add("keys", a.keys, requested))
	authorized := g.Add("accounts", a.accounts, configured)
	provided := g.Add("doguctl", doguctl, authorized)
	claimed := g.AddLazy("claim", a.withRelease(a.buildClaim), requested)
	// Some claims are bound only once a pod uses them.
	running := g.AddLazy("workload", a.withRelease(a.buildWorkload), provided, claimed.Applied())
	g.Add("registration", registration, running)
	a.install = g

	a.uninstall = inReverse(part{"keys", a.keys}, part{"claim", claim}, part{"workload", workload},
		part{"request", a.request}, part{"registration", registration}, part{"config", config}, part{"doguctl", doguctl}, part{"accounts", a.accounts})
	// The request first, which keeps a Deploy from undoing the rest. The claim has nothing to migrate.
	a.migration = inReverse(part{"keys", a.keys}, part{"registration", registration}, part{"config", config}, part{"doguctl", doguctl},
		part{"workload", workload}, part{"accounts", a.accounts}, part{"request", a.request})
	return a
}

type part struct {
	name string
	component.Deployer
}

// inReverse returns a graph whose Destroy and Migrate take the parts one by one, from the last.
func inReverse(parts ...part) *component.Graph {
	g := component.NewGraph()
	var previous component.Dependency
	for _, p := range parts {
		previous = g.Add(p.name, p.Deployer, previous)
	}
	return g
}

func (a *App) partName(part string) string { return "app/" + a.name + "/" + part }

// withRelease returns the build function of a node that depends on the descriptor.
func (a *App) withRelease(
	build func(context.Context, *kube.Handle, *release) (component.Deployer, error),
) func(context.Context) (component.Deployer, error) {
	return func(ctx context.Context) (built component.Deployer, err error) {
		err = a.request.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
			r, err := a.resolve(ctx, h, nil)
			if err == nil {
				built, err = build(ctx, h, r)
			}
			return err
		})
		return built, err
	}
}

// Deploy installs or upgrades the application. Since that ends with registering it as ready, Deploy waits for
// its dependencies and its pod, unless it runs in a step.
func (a *App) Deploy(ctx context.Context) error { return a.install.Deploy(ctx) }

// Wait blocks until the version asked for is ready and registered.
func (a *App) Wait(ctx context.Context) error { return a.install.Wait(ctx) }

// Destroy removes the accounts, the configuration, the registration and then the objects. While others
// depend on the application, it returns [ErrRequired].
func (a *App) Destroy(ctx context.Context) error { return a.uninstall.Destroy(ctx) }

// WaitCleanup blocks until all is gone that is not kept.
func (a *App) WaitCleanup(ctx context.Context) error { return a.uninstall.WaitCleanup(ctx) }

// Migrate scales the application to zero. It refuses in the middle of an upgrade.
func (a *App) Migrate(ctx context.Context) error {
	installed, requested, err := a.Versions(ctx)
	if err != nil {
		return err
	}
	if !installed.IsZero() && !requested.IsZero() && installed.Compare(requested) != 0 {
		return fmt.Errorf("%s is being upgraded from %s to %s: finish that first, or go back", a.name, installed, requested)
	}
	return a.migration.Migrate(ctx)
}

// WaitMigrate blocks until the application's pods have ended.
func (a *App) WaitMigrate(ctx context.Context) error { return a.migration.WaitMigrate(ctx) }

// Export adds the descriptor, the private key, the configuration and the credentials to state.
func (a *App) Export(ctx context.Context, state *component.State) error {
	return a.migration.Export(ctx, state)
}

// CheckRestore returns the error for which Restore would refuse state. It writes nothing.
func (a *App) CheckRestore(ctx context.Context, state *component.State) error {
	return a.install.CheckRestore(ctx, state)
}

// Restore is Deploy with what state holds. It creates no account that is in there.
func (a *App) Restore(ctx context.Context, state *component.State) error {
	return a.install.Restore(ctx, state)
}

// Observe checks once whether the application has reached goal, and if not, why.
func (a *App) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	switch goal {
	case component.Gone:
		return a.uninstall.Observe(ctx, goal)
	case component.Migrated:
		return a.migration.Observe(ctx, goal)
	default:
		return a.install.Observe(ctx, goal)
	}
}

// Plan returns what Deploy would change. It writes nothing, and runs no command.
func (a *App) Plan(ctx context.Context) (component.Plan, error) { return a.install.Plan(ctx) }

// PlanDestroy returns what Destroy would change. It writes nothing, and runs no command.
func (a *App) PlanDestroy(ctx context.Context) (component.Plan, error) {
	return a.uninstall.PlanDestroy(ctx)
}

// Permissions lists the rules that the application needs. It reads the descriptor and the image, whose
// manifests need rules of their own.
func (a *App) Permissions(ctx context.Context) (component.Permissions, error) {
	some, err := a.install.Permissions(ctx)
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
		installed, first = a.section(SectionRegistration).version(ctx, h)
		requested, second = a.section(SectionRequest).version(ctx, h)
		return cmp.Or(first, second)
	})
	return installed, requested, err
}
