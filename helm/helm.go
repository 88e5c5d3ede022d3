// Package helm installs a Helm chart as a component. It renders with Helm's own engine, and deploys as every
// component does: drift is repaired, idle is free, a crash converges, and it can migrate.
//
// A chart is code, and must be trusted: in its namespace it can make and read what the operator may, and it can use any
// amount of time and memory. It reaches no network, no environment and no file outside itself.
package helm

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/sources"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// maxNameLength is Helm's limit on the name of a release.
const maxNameLength = 53

// Values describes a release.
type Values struct {
	// Name is the release's. Namespace is by default the scope's.
	Name, Namespace string
	// Chart has Chart.yaml at its root. In its place, Archive is a packaged chart, and Source one that is fetched, as by
	// package source/oci. Subcharts must be within each.
	Chart   fs.FS
	Archive []byte
	Source  kube.Source
	// Values override the chart's, and are not modified.
	Values map[string]any
	// MayChange names places, such as "Secret/db:data.url", that take a new generated value if the old one cannot be
	// kept. For any other place that is an error, which has the name.
	MayChange []string
	// AllowEmpty lets a chart remove its objects although it renders nothing but hooks and CRDs, or has a template of no bytes.
	AllowEmpty bool
	// ClusterWide lets the chart of a namespaced owner read and write beyond the owner's namespace and Namespace.
	// Without it, only the objects in the crds folders may be elsewhere.
	ClusterWide bool
	// Patches override the chart's objects, but not its hooks or the CRDs in its crds folder.
	Patches []patch.Patch
	// MigrateVia, such as a restic.Carrier, has a migration carry the files of the chart's claims, as in package resources.
	MigrateVia kube.Carrier
	// Policy holds for all objects. If it adopts, a release of this name that Helm has installed is taken over.
	Policy kube.Policy
}

// Chart keeps a release. It is ready when its hooks have run and all its objects are healthy. Destroy runs the delete
// hooks, and a chart that has some is not pruned without them. A migration waits for a hook that is running, suspends
// the CronJobs, stops the workloads that mount a claim, and carries the generated values.
type Chart struct {
	component.Wrapper
	scope  *kube.Scope
	values Values
	// encodedValues is values.Values as JSON.
	encodedValues []byte
	// invalid is what is wrong with values.
	invalid error

	// state has the Secret with the revision, and the note with the progress of its hooks.
	state, definitions, hooks, objects *kube.Component

	// lastProgress saves decoding the note for each of the components.
	lastProgress atomic.Pointer[notedProgress]

	mu sync.Mutex
	// current is set once the revision of this reconcile is known.
	current *current
}

// New returns the component.
func New(s *kube.Scope, v Values) *Chart {
	v.Namespace = cmp.Or(v.Namespace, s.Namespace())
	c := &Chart{scope: s, values: v}
	c.invalid = c.check()
	name := names.Component("helm", s.Namespace(), v.Namespace, v.Name)
	declare := func(part string, d kube.Definition) *kube.Component {
		// The removal of objects needs only the record, and so renders nothing.
		d.Name, d.Err, d.DestroyFromRecord = name+part, c.invalid, true
		d.OptionalDestroy = true          // What is stored tells whether there are delete hooks.
		if part != runs.ChartCRDsSuffix { // No value can change the crds folders.
			d.Within, d.WidenWith = c.namespaces(), wideningOption
		}
		if part == "" {
			return contents.Carry{Via: v.MigrateVia, Namespace: v.Namespace, IsFetched: v.Source != nil}.Declare(s, d)
		}
		return s.Declare(d)
	}
	c.state = declare(runs.ChartStateSuffix, kube.Definition{
		Objects: []kube.Desired{c.stateSecret(nil)},
		Deploy:  c.save, Export: c.export, CheckRestore: c.checkRestore, Restore: c.restore,
	})
	scope.AddPermissions((*scope.Component)(c.state), sources.Permissions(v.Source))
	events := lifecycle{c}
	c.definitions = declare(runs.ChartCRDsSuffix, kube.Definition{LoadContext: c.loadDefinitions})
	c.hooks = declare(runs.ChartHooksSuffix, kube.Definition{
		LoadContext: c.loadHooks, Deploy: events.runPre, Ready: events.awaitPre, Destroy: events.runPostDelete, Migrated: events.passive,
		CheckMigrate: events.checkMigrate, Prepare: c.startObjects,
	})
	c.objects = declare("", kube.Definition{LoadContext: c.loadObjects, Patches: v.Patches})
	last := declare(runs.ChartPostHooksSuffix, kube.Definition{Deploy: events.runPost, Ready: events.awaitPost, Destroy: events.runPreDelete, Migrated: events.passive})

	g := component.NewGraph()
	prepared := g.Add("hooks", c.hooks, g.Add("crds", c.definitions, g.Add("state", c.state)))
	// As in Helm, the later hooks do not wait for pods, which may be waiting for them.
	g.Add("post-hooks", afterRestart{last}, g.Add("objects", c.objects, prepared).Applied())
	c.Inner = g
	return c
}

// afterRestart makes a node wait for a restart that is held. A graph lets a node pass such a restart if the node has
// been deployed before, but the hooks of each revision are new.
type afterRestart struct{ *kube.Component }

func (afterRestart) Deployed(context.Context) (bool, error) { return false, nil }

var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (c *Chart) check() (err error) {
	v := &c.values
	if given := slices.DeleteFunc([]bool{v.Chart == nil, v.Archive == nil, v.Source == nil}, func(isNil bool) bool { return isNil }); len(given) != 1 {
		return component.Invalid("Chart", "set one of Chart, Archive and Source")
	}
	if c.encodedValues, err = json.Marshal(v.Values); err != nil {
		return component.Invalid("Values", "%w", err)
	}
	if len(v.Values) == 0 {
		c.encodedValues = nil
	}
	return cmp.Or(check.Name("Name", v.Name, maxNameLength), check.Required("Namespace", v.Namespace), honoured.Check("a chart", v.Policy))
}

// Plan returns what Deploy would change. It writes nothing.
func (c *Chart) Plan(ctx context.Context) (component.Plan, error) {
	plan, err := c.Wrapper.Plan(ctx)
	return plan, c.withoutRepeats(ctx, err)
}

// withoutRepeats reports bad values or a bad chart once, although each part fails on them.
func (c *Chart) withoutRepeats(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	_, cause := c.state.Plan(ctx)
	return cmp.Or(cause, err)
}

// Permissions lists the rules for the chart's objects and hooks, and for what its lookups have read.
func (c *Chart) Permissions(ctx context.Context) (component.Permissions, error) {
	ctx = runstate.ForPermissions(ctx)
	needs, err := c.Wrapper.Permissions(ctx)
	err = c.withoutRepeats(ctx, err)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil {
		needs = append(needs, scope.AsIdentityOf((*scope.Scope)(c.scope), c.current.needs)...)
	}
	return needs, err
}

// Identity is equal for two charts that would undo each other's work, which a graph refuses.
func (c *Chart) Identity() string { return c.objects.Identity() + " chart" }

// Deployed reports whether the chart's objects have been deployed before. See [kube.Component.Deployed].
func (c *Chart) Deployed(ctx context.Context) (bool, error) { return c.objects.Deployed(ctx) }

// Retry forgets that a hook has failed, so that the next Deploy or Destroy runs the hooks of its event again.
// [kube.Scope.Retry] does the same for all of a scope's charts and Jobs.
func (c *Chart) Retry(ctx context.Context) error {
	return c.state.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		return runs.RetryChart(ctx, attemptOf(h))
	})
}
