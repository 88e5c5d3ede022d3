package component

import (
	"context"
	"fmt"
	"slices"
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
	Component string
	// Object is zero for a change that cannot be known.
	Object Reference
	Action Action
	// Diff has one line per changed field, or a line diff for a text of several lines. Secret values are masked.
	Diff string
}

// Plan is a list of changes. It is empty if Deploy would change nothing.
type Plan []Change

const noChanges = "no changes\n"

func (p Plan) String() string {
	if len(p) == 0 {
		return noChanges
	}
	var b strings.Builder
	for _, change := range p {
		b.WriteString(change.heading())
		for line := range strings.Lines(change.Diff) {
			fmt.Fprintf(&b, "  %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	return b.String()
}

// Summary is the plan's short form: one line per object, without diffs, and then the counts by action.
func (p Plan) Summary() string {
	if len(p) == 0 {
		return noChanges
	}
	var b strings.Builder
	actions, counts := []Action{Created, Configured, Replaced, Deleted, Unknown}, map[Action]int{}
	for _, change := range p.byObject() {
		b.WriteString(change.heading())
		counts[change.Action]++
		if !slices.Contains(actions, change.Action) {
			actions = append(actions, change.Action)
		}
	}
	var totals []string
	for _, action := range actions {
		if counts[action] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[action], action))
		}
	}
	return b.String() + strings.Join(totals, ", ") + "\n"
}

func (c Change) heading() string {
	return fmt.Sprintf("%s: %s\n", c.Component, strings.TrimSpace(c.Object.String()+" "+string(c.Action)))
}

// byObject merges the changes of each object into one, which has their components and their net effect.
func (p Plan) byObject() Plan {
	var merged Plan
	positions := map[Reference]int{}
	for _, change := range p {
		i, seen := positions[change.Object]
		if !seen || change.Object == (Reference{}) {
			positions[change.Object] = len(merged)
			merged = append(merged, change)
			continue
		}
		first := &merged[i]
		if !slices.Contains(strings.Split(first.Component, ", "), change.Component) {
			first.Component += ", " + change.Component
		}
		if first.Action == Deleted && change.Action == Created {
			first.Action = Replaced
		} else if change.Action != Configured {
			first.Action = change.Action
		}
	}
	return merged
}

// DestroyPlanner says what Destroy would do. The plan of a node that is switched off comes from it.
type DestroyPlanner interface {
	PlanDestroy(context.Context) (Plan, error)
}
