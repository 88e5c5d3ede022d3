package dryrun

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Results is what the calls of one dry run would have written to one cluster. The zero value has nothing.
type Results struct {
	run *runstate.DryRun
	// cluster tells apart the objects of several clusters, each of which has one resolver.
	cluster *object.Resolver
}

type resultKey struct {
	cluster *object.Resolver
	ref     object.Ref
}

// ResultsOf returns the results of the dry run that ctx belongs to, if any.
func ResultsOf(ctx context.Context, cluster *object.Resolver) Results {
	return Results{runstate.ModeOf(ctx).DryRun, cluster}
}

// Get returns what the dry run has made of an object, which is nil after a deletion.
func (r Results) Get(ref object.Ref) (live *object.Live, written bool) {
	if r.run == nil {
		return nil, false
	}
	found, written := r.run.Results.Load(resultKey{r.cluster, ref})
	live, _ = found.(*object.Live)
	return live, written
}

// ShareResults lets the later attempts of the dry run read what this one would have written.
func (w *Writer) ShareResults() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for ref, h := range w.objects {
		w.results.run.Results.Store(resultKey{w.results.cluster, ref}, h.after)
	}
}
