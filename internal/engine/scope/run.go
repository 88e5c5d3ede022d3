package scope

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/runstate"
)

// join makes the scope part of the graph's run and of the step that ctx belongs to.
func join(ctx context.Context, s *Scope) {
	if s.link != nil { // Its pruning depends on this run too.
		join(ctx, s.root)
	}
	position := runstate.PositionOf(ctx)
	if step, found := position.Step.(*Step); found && step.lead != s {
		step.add(s)
	}
	if run := position.Run; run != nil {
		run.Join(inRun{s})
		if !runstate.IsDryRun(ctx) {
			s.run.Store(run)
		}
	}
}

// inRun is a scope as a graph sees it.
type inRun struct{ *Scope }

func (r inRun) FinishRun(ctx context.Context, hasDeployed bool) (results []error) {
	if hasDeployed {
		results = append(results, PruneDeferred(ctx, r.Scope, gate.Stale))
	}
	results = append(results, finishDestroys(ctx, r.Scope, hasDeployed))
	return append(results, r.record.Flush(ctx))
}

// Step is one reconcile of an owner by a controller that does not make all the scopes itself.
type Step struct {
	lead *Scope

	mu     sync.Mutex
	others []*Scope
	// settled are the scopes whose reads say which watches the owner still needs.
	settled []*Scope
	// expected are the paths that ExpectDestroy has been given.
	expected []string
}

// Lead begins a step. Other scopes that are used under the context get the gates and listeners of s too.
func Lead(ctx context.Context, s *Scope) (context.Context, *Step) {
	step := &Step{lead: s}
	return runstate.WithPosition(ctx, func(p *runstate.Position) { p.Step = step }), step
}

func (st *Step) add(s *Scope) {
	st.mu.Lock()
	defer st.mu.Unlock()
	if !slices.Contains(st.others, s) {
		st.others = append(st.others, s)
	}
}

// Others returns the scopes beside the leading one that have been used.
func (st *Step) Others() []*Scope {
	st.mu.Lock()
	defer st.mu.Unlock()
	return slices.Clone(st.others)
}

// End does what [EndUnusedWatches] has put off.
func (st *Step) End() {
	st.mu.Lock()
	defer st.mu.Unlock()
	for _, s := range st.settled {
		s.reader.Retain(reads.ByEngine)
	}
}

// EndUnusedWatches ends the watches on what only earlier reconciles have read. A step may still read for the owner's
// status, so there it waits for [Step.End].
func EndUnusedWatches(ctx context.Context, s *Scope) {
	step, found := runstate.PositionOf(ctx).Step.(*Step)
	if !found {
		s.reader.Retain(reads.ByEngine)
		return
	}
	step.mu.Lock()
	defer step.mu.Unlock()
	step.settled = append(step.settled, s)
}

func gatesAndListeners(ctx context.Context, s *Scope) ([]gate.Gate, []gate.Listener) {
	own := &s.settings
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found && step.lead != s.Root() {
		return slices.Concat(own.Gates, step.lead.settings.Gates), slices.Concat(own.Listeners, step.lead.settings.Listeners)
	}
	return own.Gates, own.Listeners
}
