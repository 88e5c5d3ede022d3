package component_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
)

func TestAFailureThatIsJoinedToAWaitIsAFailure(t *testing.T) {
	wait, failure := component.Pending("Creating", "soon"), errors.New("refused")
	for name, c := range map[string]struct {
		err                   error
		isPending, isTerminal bool
	}{
		"a wrapped wait":            {err: fmt.Errorf("bucket: %w", wait), isPending: true},
		"two waits":                 {err: errors.Join(wait, wait), isPending: true},
		"a wait and a failure":      {err: errors.Join(wait, failure)},
		"a failure further down":    {err: fmt.Errorf("bucket: %w", errors.Join(errors.Join(failure, wait), wait))},
		"a wait and a terminal one": {err: errors.Join(wait, component.Terminal(failure)), isTerminal: true},
	} {
		_, isPending := component.AsPending(c.err)
		assert.Equal(t, c.isPending, isPending, name)
		assert.Equal(t, c.isTerminal, component.IsTerminal(c.err), name)

		g := component.NewGraph()
		g.Add("node", component.Funcs{DeployFunc: func(context.Context) error { return c.err }})
		_, err := g.Step(t.Context())
		assert.Equal(t, !c.isPending, errors.Is(err, failure), name)
		if !c.isPending {
			assert.ErrorIs(t, g.Deploy(t.Context()), failure, name)
		}
	}
}
