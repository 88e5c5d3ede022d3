package inject

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/podtemplate"
)

// admit asks the gates about a change of the component's additions, and returns the writer for its requests.
func (in *Injector) admit(ctx context.Context, change gate.Write, changesTemplate bool) (apiclient.Writer, error) {
	change.Action = component.Configured
	change.Effect = func(_ context.Context, path ...string) (gate.Effect, error) {
		if path[0] == "metadata" || changesTemplate && path[0] == "spec" && (len(path) == 1 || path[1] == "template") {
			return gate.Changed, nil
		}
		return gate.Unchanged, nil
	}
	return in.Writer.Admit(ctx, change)
}

// changesTemplate is false for a change of who has added what.
func (c *Change) changesTemplate() bool { return !podtemplate.Same(templateOf(c.Live), c.Template) }
