package kube

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// deployedNote remembers the first deployment of a component that has an initial dependency, even if all of
// its objects are lost.
const deployedNote = "deploykit.io/deployed"

// Deployed reports whether the component has been deployed before, and not been destroyed or migrated since.
// A graph asks in order to pass over a dependency made by [component.Node.Initially].
func (c *Component) Deployed(ctx context.Context) (deployed bool, err error) {
	err = c.call().try(ctx, func(ctx context.Context, a *attempt) error {
		e, err := a.entry(ctx)
		if deployed = e.Notes[deployedNote] != "" && !e.Migrated; err != nil || deployed || e.Migrated {
			return err
		}
		// The record lists objects before they are written.
		for _, it := range e.Objects {
			ref, live, err := prune.Read(ctx, &a.session, a.scope.cluster.resolver, it, apiclient.Labelled)
			if deployed = live != nil && (it.Removal != record.Withdraw && a.id.Owns(live) || inject.IsMarked(a.id, live)); err != nil || deployed {
				return ref.Wrap(err)
			}
		}
		return nil
	})
	return deployed, err
}

func (a *attempt) noteDeployed(ctx context.Context) error {
	if !runstate.HasInitialDependency(ctx) || a.scope.options.withoutRecord {
		return nil
	}
	return (&Handle{attempt: a}).SetNote(ctx, deployedNote, "true")
}
