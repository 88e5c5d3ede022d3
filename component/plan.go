package component

import (
	"context"
	"fmt"
	"strings"
)

// Planner says what Deploy would do, without doing it.
type Planner interface {
	Plan(context.Context) (Plan, error)
}

// Action is what would happen to an object, in kubectl's words.
type Action string

// The actions in a [Plan].
const (
	Created    Action = "created"
	Configured Action = "configured"
	Replaced   Action = "replaced"
	Deleted    Action = "deleted"
	// Unknown stands for a component that cannot say, or cannot say yet.
	Unknown Action = "unknown"
)

// Change is one write that Deploy would make.
type Change struct {
	// Component is the component's name, and Object is "Kind namespace/name".
	Component, Object string
	Action            Action
	// Diff has one line per changed field. Secret values are masked.
	Diff string
}

// Plan is a list of changes. It is empty if Deploy would change nothing.
type Plan []Change

func (p Plan) String() string {
	if len(p) == 0 {
		return "no changes\n"
	}
	var b strings.Builder
	for _, change := range p {
		fmt.Fprintf(&b, "%s: %s\n", change.Component, strings.TrimSpace(change.Object+" "+string(change.Action)))
		for line := range strings.Lines(change.Diff) {
			fmt.Fprintf(&b, "  %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return b.String()
}

// DestroyPlanner says what Destroy would do. The plan of a node that is switched off comes from it.
type DestroyPlanner interface {
	PlanDestroy(context.Context) (Plan, error)
}
