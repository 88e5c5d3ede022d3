package component

import (
	"cmp"
	"context"
	"errors"

	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Export adds every node's part to state, once all nodes are passive. On an error state is unchanged.
func (g *Graph) Export(ctx context.Context, state *State) error {
	ctx, shared, _ := runstate.Enter(ctx, buildState{g})
	if err := g.inspect(ctx, func(c Deployer) error { return checkPassive(ctx, c) }); err != nil {
		return shared.RedactError(err)
	}
	var exported State
	if err := g.inspect(ctx, func(c Deployer) error { return export(ctx, c, &exported) }); err != nil {
		return shared.RedactError(err)
	}
	return state.Merge(&exported)
}

// CheckRestore asks every node that is built whether it would refuse state.
func (g *Graph) CheckRestore(ctx context.Context, state *State) error {
	ctx, shared, _ := runstate.Enter(ctx, buildState{g})
	refusals := []error{g.validationError()}
	for _, n := range g.nodes {
		if c := n.built(); c != nil {
			refusals = append(refusals, n.named(errs.Catch(ctx, func() error { return checkRestore(ctx, c, state) })))
		}
	}
	return shared.RedactError(errors.Join(refusals...))
}

// Plan returns what Deploy would change. Nothing that it calls can write through package kube: neither a
// component nor the build function of a lazy node. Each node reads what the nodes before it would have written.
// A node that is no [Planner], or is lazy and cannot be built yet, is listed as [Unknown].
func (g *Graph) Plan(ctx context.Context) (Plan, error) { return g.plan(ctx, plan) }

// PlanDestroy returns what Destroy would change.
func (g *Graph) PlanDestroy(ctx context.Context) (Plan, error) { return g.plan(ctx, planDestroy) }

func (g *Graph) plan(ctx context.Context, planOne func(context.Context, Deployer) (Plan, error)) (Plan, error) {
	ctx, shared, _ := runstate.Enter(dryRun(ctx), buildState{g})
	failures := []error{g.validationError()}
	// All nodes are built first, since what one would prune depends on what the others want.
	for _, n := range g.nodes {
		if n.built() == nil && n.dependenciesReady(ctx) {
			if _, err := n.ensureBuilt(ctx); !isPending(err) {
				failures = append(failures, n.named(err))
			}
		}
	}

	var whole Plan
	for _, n := range g.nodes {
		part := Plan{{Action: Unknown}}
		if n.built() != nil {
			failures = append(failures, n.inspect(ctx, func(c Deployer) (err error) {
				part, err = planOne(ctx, c)
				return err
			}))
		}
		for _, change := range part {
			change.Component = cmp.Or(change.Component, n.name)
			whole = append(whole, change)
		}
	}
	// An earlier node's diff may quote a Secret that only a later node has read.
	for i := range whole {
		whole[i].Diff = shared.Redact(whole[i].Diff)
	}
	return whole, errs.Brief(shared.RedactError(errors.Join(failures...)))
}

// Permissions lists the rules that the nodes need. It writes nothing. A lazy node that needs the result of
// an earlier one is built from what that node would have written.
func (g *Graph) Permissions(ctx context.Context) (Permissions, error) {
	ctx, shared, _ := runstate.Enter(runstate.ForPermissions(ctx), buildState{g})
	var all Permissions
	failures, planned := []error{g.validationError()}, 0
	for i, n := range g.nodes {
		some, err := n.permissions(ctx, planned == i)
		if err != nil && planned < i {
			for _, earlier := range g.nodes[planned:i] {
				// What cannot be planned shows in the error of the node that needs it.
				_ = earlier.inspect(ctx, func(c Deployer) error { _, err := plan(ctx, c); return err })
			}
			planned = i
			some, err = n.permissions(ctx, true)
		}
		all, failures = append(all, some...), append(failures, n.named(err))
	}
	return all, shared.RedactError(errors.Join(failures...))
}

// permissions, on its last try, makes do with a component that the build function has returned beside an
// error. The result of an effect outside Kubernetes cannot be planned, and rarely changes the rules.
func (n *Node) permissions(ctx context.Context, lastTry bool) (needs Permissions, err error) {
	c, err := n.ensureBuilt(ctx)
	if c == nil || err != nil && !lastTry {
		return nil, err
	}
	err = errs.Catch(ctx, func() (err error) {
		needs, err = permissions(ctx, c)
		return err
	})
	return needs, err
}

// inspect calls do on every node in turn, and joins the errors.
func (g *Graph) inspect(ctx context.Context, do func(Deployer) error) error {
	failures := []error{g.validationError()}
	for _, n := range g.nodes {
		failures = append(failures, n.inspect(ctx, do))
	}
	return errors.Join(failures...)
}

func (n *Node) inspect(ctx context.Context, do func(Deployer) error) error {
	c, err := n.ensureBuilt(ctx)
	if err == nil {
		err = errs.Catch(ctx, func() error { return do(c) })
	}
	return n.named(err)
}

func dryRun(ctx context.Context) context.Context { return runstate.WithDryRun(ctx) }
