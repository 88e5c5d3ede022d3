package scope

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Component has the verbs of one definition. Package kube describes them.
type Component struct {
	scope      *Scope
	definition Definition
	objects    declared.Set
	progress   progress
	// wrapReader may be nil.
	wrapReader func(apiclient.Reader) apiclient.Reader
	// loadReadsNotes says that the objects depend on the component's notes.
	loadReadsNotes bool
	// foreignPermissions are needed by another scope than the component's.
	foreignPermissions component.Permissions
}

// WrapReader makes all of the component's reads pass through a wrapper, also those of the engine. It is for an
// authorizer that refuses the usual requests. Call it before the first verb.
func WrapReader(c *Component, wrap func(apiclient.Reader) apiclient.Reader) { c.wrapReader = wrap }

// LoadAfterNotes is for a component whose objects depend on its notes: Restore loads them only after it has taken in
// the state's notes. Call it before the first verb.
func LoadAfterNotes(c *Component) { c.loadReadsNotes = true }

// phase says where a component is in its life, as far as this reconcile knows.
type phase = int32

const (
	phaseDeclared phase = iota
	phaseDestroying
	phaseDestroyed
)

// progress is what a component's verbs have done in this reconcile. A dry run leaves it as it is.
type progress struct {
	phase atomic.Int32
	// deployed is nil before the first successful Deploy.
	deployed atomic.Pointer[deployment]
	// remark is what a hook has said for the status of a component that is ready.
	remark atomic.Pointer[component.Observation]
	// review is what the plugin of that name has said.
	review atomic.Pointer[component.Observation]
	// pruneDeferred says that Deploy has left stale objects.
	pruneDeferred atomic.Bool
	// inUse has the objects that Destroy has left to the end of the run, since pods need them.
	inUse atomic.Pointer[[]record.Item]
	// isHibernated says that Hibernate has succeeded.
	isHibernated atomic.Bool
	// isReady says that the listeners have been told so.
	isReady atomic.Bool
	retry   delay.Earliest
}

// deployment is what one Deploy has done.
type deployment struct {
	// applied is what it has applied or injected into, and skipped what it has left out since the kinds were not served.
	applied []record.Item
	skipped []object.Ref
}

// Name returns the component's name in the record and in a state.
func (c *Component) Name() string { return c.definition.Name }

// Scope returns the one that the component is declared on.
func (c *Component) Scope() *Scope { return c.scope }

// Objects returns what the component declares.
func (c *Component) Objects() *declared.Set { return &c.objects }

// IsLeaving is true from the call of Destroy on.
func (c *Component) IsLeaving() bool { return c.progress.phase.Load() != phaseDeclared }

// HasDeployed reports whether a Deploy has succeeded in this reconcile.
func (c *Component) HasDeployed() bool { return c.progress.deployed.Load() != nil }

// Identity is equal for two components that would undo each other's work.
func (c *Component) Identity() string {
	if c.definition.Awaited != nil {
		return fmt.Sprintf("%p", c) // Waiting undoes nothing.
	}
	return c.scope.factory.address + " " + c.scope.key.Key + " " + c.definition.Name
}

// Call returns a call on the component's behalf.
func (c *Component) Call() Call { return Call{scope: c.scope, name: c.definition.Name, component: c} }

// callFor returns a call for a verb or a check that leads to goal.
func (c *Component) callFor(goal component.Goal) Call {
	call := c.Call()
	call.isRemoval, call.isDeployment = goal == component.Gone, goal == component.Ready
	return call
}

// perform runs a verb that writes.
func (c *Component) perform(ctx context.Context, goal component.Goal, verb Hook) error {
	c.scope.registry.Register(member{c})
	return retryVerb(ctx, c.callFor(goal), verb)
}

// member is a component as the registry sees it.
type member struct{ *Component }

func (m member) Declares(id object.ID) bool { return m.objects.Has(id) }
func (m member) IsValid() bool              { return m.definition.Err == nil }

func (m member) Items() ([]record.Item, bool) {
	items, isFinal, _ := m.objects.Items() // The component's own verbs report the error.
	return items, isFinal
}
