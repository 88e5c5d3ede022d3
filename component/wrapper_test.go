package component_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
)

type audited struct{ component.Wrapper }

func (a audited) Destroy(ctx context.Context) error {
	fmt.Println("about to destroy")
	return a.Wrapper.Destroy(ctx)
}

func ExampleWrapper() {
	inner := component.Funcs{DestroyFunc: func(context.Context) error {
		fmt.Println("destroyed")
		return nil
	}}
	g := component.NewGraph()
	g.Add("database", audited{component.Wrapper{Inner: inner}})
	fmt.Println(g.Destroy(context.Background()))
	// Output:
	// about to destroy
	// destroyed
	// <nil>
}

func TestAWrappedNodeThatIsSwitchedOffWaitsForNoDependency(t *testing.T) {
	g := component.NewGraph()
	broken := g.AddError("broken", errors.New("no"))
	g.Add("off", audited{component.Wrapper{Inner: component.When(false, component.Funcs{})}}, broken)
	report, _ := g.Step(t.Context())
	assert.Equal(t, "SwitchedOff", report.Nodes[1].Reason)
}
