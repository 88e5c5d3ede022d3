package runstate

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// Graph is a graph that takes part in a [Run].
type Graph interface {
	// AllBuilt reports whether every node has its component.
	AllBuilt() bool
}

// Scope is a scope whose components take part in a [Run].
type Scope interface {
	// FinishRun does what the scope has put off to the end of the run. Only a run that has deployed may prune.
	FinishRun(ctx context.Context, hasDeployed bool) []error
	// Redact and RedactError hide the values of the scope's Secrets.
	Redact(string) string
	RedactError(error) error
}

// Run is one verb on a graph and on all graphs nested in it. A nil *Run stands for a call outside any graph.
type Run struct {
	mu     sync.Mutex
	graphs map[Graph]struct{}
	scopes []Scope
}

// Enter adds g to the run under ctx, or starts a run. Only the outermost graph calls [Run.Finish].
func Enter(ctx context.Context, g Graph) (_ context.Context, r *Run, outermost bool) {
	if r = From(ctx); r == nil {
		r, outermost = &Run{graphs: map[Graph]struct{}{}}, true
		ctx = WithPosition(ctx, func(p *Position) { p.Run = r })
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.graphs[g] = struct{}{}
	return ctx, r, outermost
}

// From returns the run under ctx, or nil.
func From(ctx context.Context) *Run { return PositionOf(ctx).Run }

// Join adds a scope to the run.
func (r *Run) Join(s Scope) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.scopes, s) {
		r.scopes = append(r.scopes, s)
	}
}

// AllBuilt reports whether every node of the run has its component.
func (r *Run) AllBuilt() bool {
	if r == nil {
		return true
	}
	r.mu.Lock()
	graphs := slices.Collect(maps.Keys(r.graphs))
	r.mu.Unlock()
	return !slices.ContainsFunc(graphs, func(g Graph) bool { return !g.AllBuilt() })
}

// Finish does what the scopes have put off to the end of the run, and returns their errors.
func (r *Run) Finish(ctx context.Context, hasDeployed bool) (failures []error) {
	for _, s := range r.joined() {
		failures = append(failures, s.FinishRun(ctx, hasDeployed)...)
	}
	return slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

// Redact hides in text the values of the Secrets of all scopes in the run.
func (r *Run) Redact(text string) string {
	for _, s := range r.joined() {
		text = s.Redact(text)
	}
	return text
}

// RedactError is Redact for an error.
func (r *Run) RedactError(err error) error {
	for _, s := range r.joined() {
		err = s.RedactError(err)
	}
	return err
}

func (r *Run) joined() []Scope {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scopes[:len(r.scopes):len(r.scopes)]
}
