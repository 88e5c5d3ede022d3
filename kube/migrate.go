package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// emptyStateID stands in the record for a state that has no id, as it has no content.
const emptyStateID = "empty"

// statePart is a component's part of a [component.State].
type statePart struct {
	Notes map[string]string `json:"notes,omitempty"`
	Data  Data              `json:"data,omitempty"`
}

// Migrate makes the component passive. From then on Deploy returns [component.ErrMigrated], until a Restore.
func (c *Component) Migrate(ctx context.Context) error {
	return c.perform(ctx, func(ctx context.Context, a *attempt) error {
		if err := a.finishRecreation(ctx); err != nil {
			return err
		}
		err := a.updateEntry(ctx, func(e *record.Entry) { e.Migrated, e.StateID, e.Restored = true, "", false })
		if namespaceIsGone(err) && !errors.Is(err, apiclient.ErrConflict) {
			// Nothing can be deployed where the record cannot be, so this reconcile's memory is enough.
			c.scope.replaceStore(a.record, record.Memory())
			return apiclient.ErrConflict
		}
		if err == nil {
			err = a.noteJobsForMigration(ctx)
		}
		if err != nil || c.definition.Migrate == nil {
			return err
		}
		return c.definition.Migrate(ctx, &Handle{attempt: a})
	})
}

// namespaceIsGone reports whether a create failed since its namespace is absent or being deleted.
func namespaceIsGone(err error) bool {
	return apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

func observeMigrated(ctx context.Context, a *attempt) error {
	e, err := a.entry(ctx)
	switch hook := a.component.definition.Migrated; {
	case err != nil:
		return err
	case !e.Migrated && !a.scope.options.withoutRecord:
		return component.Pending("NotMigrated", a.id.Component+" has not been migrated")
	case hook != nil:
		return hook(ctx, &Handle{attempt: a})
	default:
		return nil
	}
}

// Export adds the component's notes and data to state. It fails unless the component is passive.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	return c.call().try(ctx, func(ctx context.Context, a *attempt) error {
		seen, err := asObservation(observeMigrated(ctx, a))
		if err != nil {
			return err
		}
		if !seen.Done {
			return fmt.Errorf("the component is not passive yet, so call Migrate and WaitMigrate first: %s", seen)
		}
		e, err := a.entry(ctx)
		if err != nil {
			return err
		}
		part := statePart{Notes: e.Notes}
		if c.definition.Export != nil {
			if part.Data, err = c.definition.Export(ctx, &Handle{attempt: a}); err != nil || len(part.Data) == 0 {
				return err
			}
		}
		if len(part.Notes) == 0 && len(part.Data) == 0 {
			return nil
		}
		return state.Set(c.Name(), part)
	})
}

// CheckRestore returns the error for which Restore would refuse state. It writes nothing.
func (c *Component) CheckRestore(ctx context.Context, state *component.State) error {
	if c.definition.Err != nil {
		return nil // Bad values stop only this component, not the whole graph.
	}
	return c.call().try(runstate.WithDryRun(ctx), func(ctx context.Context, a *attempt) error {
		_, _, err := a.admitState(ctx, state)
		return err
	})
}

// Restore deploys with the notes and data in state. Once that has succeeded, repeating it is a Deploy.
func (c *Component) Restore(ctx context.Context, state *component.State) error {
	id := stateID(state)
	return c.performDeploy(ctx, func(ctx context.Context, a *attempt) error {
		if _, err := c.load(ctx); err != nil {
			return err
		}
		part, e, err := a.admitState(ctx, state)
		if err != nil {
			return err
		}
		// Notes are taken in once: after that, they may have moved on here.
		if e.StateID != id && (e.Migrated || len(part.Notes) > 0) {
			err := a.updateEntry(ctx, func(e *record.Entry) {
				e.Migrated, e.StateID, e.Restored = false, id, false
				for key, value := range part.Notes {
					e.SetNote(key, value)
				}
			})
			if err != nil {
				return err
			}
		}
		if c.definition.Restore == nil || e.IsRestored(id) {
			return deploy(ctx, a)
		}
		restore := func(ctx context.Context, h *Handle) error { return c.definition.Restore(ctx, h, part.Data) }
		if err := a.deploy(ctx, restore, id); err != nil {
			return err
		}
		return a.updateEntry(ctx, func(e *record.Entry) { e.StateID, e.Restored = id, true })
	})
}

func stateID(state *component.State) string { return cmp.Or(state.ID(), emptyStateID) }

func (a *attempt) admitState(ctx context.Context, state *component.State) (statePart, *record.Entry, error) {
	var part statePart
	if _, err := state.Get(a.id.Component, &part); err != nil {
		return part, nil, err
	}
	e, err := a.entry(ctx)
	if check, id := a.component.definition.CheckRestore, stateID(state); err == nil && check != nil && !e.IsRestored(id) {
		err = check(ctx, &Handle{attempt: a, stateID: id}, part.Data)
	}
	return part, e, err
}
