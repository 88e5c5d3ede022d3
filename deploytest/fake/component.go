// Package fake stands in for components and clusters in unit tests that have no server.
// All its types are safe for concurrent use.
//
// To test code that calls components, give it a [Component]. To test the components that your code
// builds, deploy them on [NewCluster], and call [MarkReady] in place of the cluster's controllers.
package fake

import (
	"context"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/component"
)

// Verb names a method of a component.
type Verb string

// The verbs of a [Component].
const (
	Deploy      Verb = "Deploy"
	Destroy     Verb = "Destroy"
	Migrate     Verb = "Migrate"
	Restore     Verb = "Restore"
	Hibernate   Verb = "Hibernate"
	Wait        Verb = "Wait"
	WaitCleanup Verb = "WaitCleanup"
	WaitMigrate Verb = "WaitMigrate"
	Observe     Verb = "Observe"
	Export      Verb = "Export"
)

// Log records the calls on several fakes, in order. The zero value is empty.
type Log struct {
	mu    sync.Mutex
	calls []string
}

// Component returns a fake that records its calls here too.
func (l *Log) Component(name string) *Component { return &Component{name: name, log: l} }

// Calls returns each call as "<name>.<verb>", oldest first.
func (l *Log) Calls() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.calls)
}

func (l *Log) add(call string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(l.calls, call)
}

// Component records its calls, and can be scripted. In the zero value every verb succeeds at once.
type Component struct {
	name string
	log  *Log

	mu       sync.Mutex
	calls    []Verb
	failures map[Verb]error
	gates    map[Verb]chan struct{}
	looks    int
	exports  *component.State
	restored *component.State
}

// Fail makes verb return err from now on; nil makes it succeed again.
func (c *Component) Fail(verb Verb, err error) *Component {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failures == nil {
		c.failures = map[Verb]error{}
	}
	c.failures[verb] = err
	return c
}

// Block makes verb wait until release is called, or its context ends. The call is recorded before that.
func (c *Component) Block(verb Verb) (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.gates == nil {
		c.gates = map[Verb]chan struct{}{}
	}
	gate := make(chan struct{})
	c.gates[verb] = gate
	return sync.OnceFunc(func() { close(gate) })
}

// ReadyAfter makes the next n calls of Observe say "not yet", whatever the goal. A wait stands for as many
// looks as it takes.
func (c *Component) ReadyAfter(n int) *Component {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.looks = n
	return c
}

// Exports makes Export add the parts of state.
func (c *Component) Exports(state *component.State) *Component {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.exports = state
	return c
}

// Calls returns the verbs that were called, oldest first.
func (c *Component) Calls() []Verb {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.calls)
}

// Restored returns the state of the last Restore.
func (c *Component) Restored() *component.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.restored
}

// Deploy follows the script.
func (c *Component) Deploy(ctx context.Context) error { return c.call(ctx, Deploy) }

// Destroy follows the script.
func (c *Component) Destroy(ctx context.Context) error { return c.call(ctx, Destroy) }

// Migrate follows the script.
func (c *Component) Migrate(ctx context.Context) error { return c.call(ctx, Migrate) }

// Hibernate follows the script.
func (c *Component) Hibernate(ctx context.Context) error { return c.call(ctx, Hibernate) }

// Wait follows the script.
func (c *Component) Wait(ctx context.Context) error { return c.wait(ctx, Wait) }

// WaitCleanup follows the script.
func (c *Component) WaitCleanup(ctx context.Context) error { return c.wait(ctx, WaitCleanup) }

// WaitMigrate follows the script.
func (c *Component) WaitMigrate(ctx context.Context) error { return c.wait(ctx, WaitMigrate) }

// Restore follows the script, and remembers state.
func (c *Component) Restore(ctx context.Context, state *component.State) error {
	c.mu.Lock()
	c.restored = state
	c.mu.Unlock()
	return c.call(ctx, Restore)
}

// Export follows the script.
func (c *Component) Export(ctx context.Context, state *component.State) error {
	if err := c.call(ctx, Export); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return state.Merge(c.exports)
}

// Observe follows the script.
func (c *Component) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	if err := c.call(ctx, Observe); err != nil {
		return component.Observation{}, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.looks > 0 {
		c.looks--
		return component.Observation{Reason: "Scripted", Message: "not " + string(goal) + " yet"}, nil
	}
	return component.Observation{Done: true}, nil
}

func (c *Component) wait(ctx context.Context, verb Verb) error {
	err := c.call(ctx, verb)
	if err == nil {
		c.ReadyAfter(0)
	}
	return err
}

func (c *Component) call(ctx context.Context, verb Verb) error {
	c.mu.Lock()
	c.calls = append(c.calls, verb)
	if c.log != nil {
		c.log.add(c.name + "." + string(verb))
	}
	gate := c.gates[verb]
	c.mu.Unlock()

	if gate != nil {
		select {
		case <-gate:
		case <-ctx.Done():
			return &component.TimeoutError{Last: component.Observation{Reason: "Scripted", Message: string(verb) + " is blocked"}, Err: ctx.Err()}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failures[verb]
}
