package inject

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/runstate"
)

// admit returns nil if the pods of a workload may be replaced now.
func admit(ctx context.Context, ref object.Ref, live *object.Live, wanted string, describe func(*runstate.Restart)) error {
	decide := runstate.OversightOf(ctx).AdmitRestart
	if decide == nil || !object.MayHavePods(ref.GroupKind(), live) || !object.RollsOnTemplateChange(live) {
		return nil
	}
	restart := object.Restart(ref, live, wanted)
	describe(&restart)
	return decide(ctx, restart)
}

// changesTemplate is false for a change of who has added what.
func (c *Change) changesTemplate() bool {
	return !fields.Contains(templateOf(c.Live), c.Template) ||
		slices.ContainsFunc(decodeMarker(c.Live.Annotation(markerName(c.id))).Added, func(a Addition) bool {
			return a.Path.Get(c.Template) == nil && a.Path.Get(templateOf(c.Live)) != nil
		})
}
