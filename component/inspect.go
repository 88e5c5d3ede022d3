package component

import (
	"cmp"
	"context"
	"errors"
)

// Export adds every node's part to state, once all nodes are passive. On an error state is unchanged.
func (g *Graph) Export(ctx context.Context, state *State) error {
	if err := g.inspect(ctx, func(c Deployer) error { return checkPassive(ctx, c) }); err != nil {
		return err
	}
	var exported State
	if err := g.inspect(ctx, func(c Deployer) error { return export(ctx, c, &exported) }); err != nil {
		return err
	}
	return state.Merge(&exported)
}

// CheckRestore asks every node that is built whether it would refuse state.
func (g *Graph) CheckRestore(ctx context.Context, state *State) error {
	refusals := []error{g.mistake()}
	for _, n := range g.nodes {
		if c := n.built(); c != nil {
			refusals = append(refusals, n.named(guard(ctx, func() error { return checkRestore(ctx, c, state) })))
		}
	}
	return errors.Join(refusals...)
}

// Plan returns what Deploy would change. A node that is no [Planner], or is lazy and has dependencies
// that are not ready, is listed as [Unknown].
func (g *Graph) Plan(ctx context.Context) (Plan, error) { return g.plan(ctx, plan) }

// PlanDestroy returns what Destroy would change.
func (g *Graph) PlanDestroy(ctx context.Context) (Plan, error) { return g.plan(ctx, planDestroy) }

func (g *Graph) plan(ctx context.Context, planOne func(context.Context, Deployer) (Plan, error)) (Plan, error) {
	var whole Plan
	failures := []error{g.mistake()}
	for _, n := range g.nodes {
		part := Plan{{Action: Unknown}}
		if n.built() != nil || n.dependenciesReady(ctx) {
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
	return whole, errors.Join(failures...)
}

// Permissions lists the rules that the nodes need. Lazy nodes are built for it.
func (g *Graph) Permissions(ctx context.Context) (Permissions, error) {
	var all Permissions
	err := g.inspect(ctx, func(c Deployer) error {
		some, err := permissions(ctx, c)
		all = append(all, some...)
		return err
	})
	return all, err
}

// inspect calls look on every node in turn, and joins the errors.
func (g *Graph) inspect(ctx context.Context, look func(Deployer) error) error {
	failures := []error{g.mistake()}
	for _, n := range g.nodes {
		failures = append(failures, n.inspect(ctx, look))
	}
	return errors.Join(failures...)
}

func (n *Node) inspect(ctx context.Context, look func(Deployer) error) error {
	c, err := n.ensureBuilt(ctx)
	if err == nil {
		err = guard(ctx, func() error { return look(c) })
	}
	return n.named(err)
}
