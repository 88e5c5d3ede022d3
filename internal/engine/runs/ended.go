package runs

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// NoteEnd logs the outcome of a Job that has ended while the record calls it running. It goes by the Job and the record
// alone, for a time in which no Deploy comes, and someone may delete the Job.
func NoteEnd(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live) error {
	if ref.GroupKind() != object.Job || !hasEnded(live) {
		return nil
	}
	if id := live.Annotation(stored.RunAnnotation); id != "" {
		history := History{Notes: a.Entry()}
		if logged, err := history.Get(ctx, id); err != nil || logged.Phase != Running {
			return err
		}
		return history.Set(ctx, id, ByExit(ctx, a, ref, live))
	}
	all, err := latestNote.Get(ctx, a.Entry())
	if latest := all[keyOf(a, ref)]; err != nil || !latest.Running || latest.Run != live.Annotation(stored.JobSpecAnnotation) {
		return err
	}
	all[keyOf(a, ref)] = latestRun{Run: live.Annotation(stored.JobSpecAnnotation), Failure: ByHealth(ctx, a, ref, live).Message}
	return latestNote.Set(ctx, a.Entry(), all)
}
