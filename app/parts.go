package app

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/volume"
)

// parts are the components that an application consists of.
type parts struct {
	keys                                             *secret.Secret
	request, config, accounts, doguctl, registration *kube.Component

	// The claim and the workload depend on the release. Their bare forms serve to migrate and destroy them.
	bareClaim                 *volume.Volume
	bareWorkload              component.Deployer
	buildClaim, buildWorkload func(context.Context) (component.Deployer, error)
	// carriedClaim returns the bare claim if a migration has its files to carry, or else nil.
	carriedClaim func(context.Context) (component.Deployer, error)
}

func declareParts(s *kube.Scope, l *layout, v *Values) *parts {
	releases := &resolver{
		layout: l, values: v,
		descriptors: &descriptorFinder{scope: s, layout: l, values: v},
		images:      &imageFinder{scope: s, layout: l, values: v},
	}
	guard := &dependantGuard{layout: l, values: v}
	documents := &documents{layout: l, values: v}
	claims := &claimBuilder{scope: s, layout: l, claim: v.Claim}
	workloads := &workloadBuilder{
		scope: s, layout: l, values: v, documents: documents, claims: claims,
		upgrader: &upgrader{layout: l, executor: v.Executor, force: v.ForceUpgrade},
	}

	// In the reverse order of an uninstall, which is also how the record tears down.
	p, keys := &parts{}, newKeys(s, l, v.KeyAlgorithm)
	p.keys = keys.secret
	p.bareClaim = claims.declare(false)
	p.carriedClaim = func(ctx context.Context) (component.Deployer, error) { return claims.ifCarried(ctx, p.bareClaim) }
	p.bareWorkload = workloads.declare(l.policy.For(deploymentNamed(l.name)), nil, nil)
	p.request = (&request{layout: l, values: v, releases: releases, dependencies: &dependencies{layout: l, client: v.Client}, dependants: guard}).declare(s)
	files := &doguctl{layout: l, releases: releases, documents: documents}
	p.registration = (&registration{layout: l, releases: releases, doguctl: files}).declare(s)
	p.config = (&configuration{layout: l, values: v, keys: keys, documents: documents}).declare(s)
	p.doguctl = files.declare(s)
	p.accounts = (&accounts{scope: s, layout: l, values: v, releases: releases, dependants: guard}).declare()

	p.buildClaim, p.buildWorkload = p.withRelease(releases, claims.build), p.withRelease(releases, workloads.build)
	return p
}

// withRelease returns the build function of a node that depends on the descriptor.
func (p *parts) withRelease(
	releases *resolver, build func(context.Context, *kube.Handle, *release) (component.Deployer, error),
) func(context.Context) (component.Deployer, error) {
	return func(ctx context.Context) (built component.Deployer, err error) {
		err = p.request.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
			r, err := releases.resolve(ctx, h, nil)
			if err == nil {
				built, err = build(ctx, h, r)
			}
			return err
		})
		return built, err
	}
}

func (p *parts) install() *component.Graph {
	g := component.NewGraph()
	requested := g.Add("request", p.request)
	configured := g.Add("config", p.config, g.Add("keys", p.keys, requested))
	authorized := g.Add("accounts", p.accounts, configured)
	provided := g.Add("doguctl", p.doguctl, authorized)
	claimed := g.AddLazy("claim", p.buildClaim, requested)
	// Some claims are bound only once a pod uses them.
	running := g.AddLazy("workload", p.buildWorkload, provided, claimed.Applied())
	g.Add("registration", afterRestart{p.registration}, running)
	return g
}

// afterRestart keeps the old version registered while the restart into the new one is held.
type afterRestart struct{ *kube.Component }

var _ runstate.RestartFollower = afterRestart{}

func (afterRestart) FollowsRestart() {}

func (p *parts) uninstall() *component.Graph {
	return inReverse(node{"keys", p.keys}, node{"claim", p.bareClaim}, node{"workload", p.bareWorkload}, node{"request", p.request},
		node{"registration", p.registration}, node{"config", p.config}, node{"doguctl", p.doguctl}, node{"accounts", p.accounts})
}

// migration takes the request first, which keeps a Deploy from undoing the rest. The claim's last backup comes at the end.
func (p *parts) migration() *component.Graph {
	g := component.NewGraph()
	g.Add("parts", inReverse(node{"keys", p.keys}, node{"registration", p.registration}, node{"config", p.config}, node{"doguctl", p.doguctl},
		node{"workload", p.bareWorkload}, node{"accounts", p.accounts}, node{"request", p.request}), g.AddLazy("claim", p.carriedClaim))
	return g
}

func (p *parts) checked() []component.MigrationChecker {
	return []component.MigrationChecker{p.keys, p.registration, p.config, p.doguctl, p.accounts, p.request, p.bareClaim}
}

type node struct {
	name      string
	component component.Deployer
}

// inReverse returns a graph whose Destroy and Migrate take the nodes one by one, from the last.
func inReverse(nodes ...node) *component.Graph {
	g := component.NewGraph()
	var previous component.Dependency
	for _, n := range nodes {
		previous = g.Add(n.name, n.component, previous)
	}
	return g
}
