package inject

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// admit asks the gates about a change of the component's additions, and returns the writer for its requests.
func (in *Injector) admit(ctx context.Context, change gate.Write, changesTemplate bool) (apiclient.Writer, error) {
	change.Action = component.Configured
	change.Effect = func(_ context.Context, path ...string) (gate.Effect, error) {
		if path[0] == "metadata" || changesTemplate && object.MapAt(change.Body, path...) != nil {
			return gate.Changed, nil
		}
		return gate.Unchanged, nil
	}
	return in.Writer.Admit(ctx, change)
}

// changesTemplate is false for a change of who has added what.
func (c *Change) changesTemplate() bool {
	return !fields.Contains(templateOf(c.Live), c.Template) ||
		slices.ContainsFunc(decodeMarker(c.Live.Annotation(markerName(c.id))).Added, func(a Addition) bool {
			return a.Path.Get(c.Template) == nil && a.Path.Get(templateOf(c.Live)) != nil
		})
}
