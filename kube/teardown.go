package kube

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
)

// Prune removes the components that the record lists but that were not declared in this pass. Call it only
// once every node of the graph is ready: until then, a component may merely not have been built.
// It does not block; the observation is done when all of them are gone.
func (s *Scope) Prune(ctx context.Context) (component.Observation, error) {
	err := s.eachRecorded(ctx, func(c *Component, _ *entry) error {
		if s.declaredComponent(c.Name()) != nil {
			return nil
		}
		return c.Do(ctx, removeRecorded)
	})
	if err == nil {
		s.releaseUnread()
	}
	return asObservation(err)
}

// PlanPrune returns what Prune would change. It writes nothing.
func (s *Scope) PlanPrune(ctx context.Context) (component.Plan, error) {
	var whole component.Plan
	err := s.eachRecorded(ctx, func(c *Component, _ *entry) error {
		if s.declaredComponent(c.Name()) != nil {
			return nil
		}
		part, err := c.plan(ctx, removeRecorded)
		whole = append(whole, part...)
		return err
	})
	return whole, err
}

// Destroy tears the scope down from its record alone, last component first, and the record with the last
// of them. It does not block: call it again until the observation is done.
// Only a component with effects outside Kubernetes must have been declared, to be destroyed by its own hook.
func (s *Scope) Destroy(ctx context.Context) (component.Observation, error) {
	if s.invalid == nil && !s.recordless {
		// The watch would miss a record that has lost its label.
		s.cluster.cache.Doubt(s.recordAt())
	}
	err := s.eachRecorded(ctx, func(c *Component, e *entry) error {
		if built := s.declaredComponent(c.Name()); built != nil && e.External && !s.abandonExternal {
			if err := built.Destroy(component.NonBlocking(ctx)); err != nil {
				return err
			}
		}
		return c.Do(ctx, func(ctx context.Context, h *Handle) error {
			h.wholeScope = true
			return removeRecorded(ctx, h)
		})
	})
	if err == nil {
		// A crash can leave a record that has been emptied.
		err = s.updateRecord(ctx, func(*record) {})
	}
	if err == nil {
		s.Release()
	}
	return asObservation(err)
}

// eachRecorded calls do with a stand-in for each entry of the record, last first, until one returns an error.
func (s *Scope) eachRecorded(ctx context.Context, do func(*Component, *entry) error) error {
	r, err := s.record(ctx)
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(r.Components) {
		if err := do(&Component{scope: s, definition: Definition{Name: e.Name}}, e); err != nil {
			return err
		}
	}
	return nil
}

func removeRecorded(ctx context.Context, h *Handle) error {
	e, err := h.entry(ctx)
	if err != nil {
		return err
	}
	if e.External && !e.Migrated && !h.scope.abandonExternal {
		return ErrExternal
	}
	lingering, err := h.removeAll(ctx, e.Objects)
	if err != nil {
		return err
	}
	if len(lingering) > 0 {
		return beingDeleted(lingering[0].ref(), h.seen[lingering[0].ref()])
	}
	return h.dropEntry(ctx)
}
