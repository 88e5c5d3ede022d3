package component_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
)

// part counts its deployments.
type part struct {
	isOld   bool
	deploys int
}

func (p *part) Deploy(context.Context) error           { p.deploys++; return nil }
func (p *part) Destroy(context.Context) error          { return nil }
func (p *part) Deployed(context.Context) (bool, error) { return p.isOld, nil }

func TestAFirstDeploymentWaitsForAHeldRestartHoweverItIsNested(t *testing.T) {
	held := component.Funcs{DeployFunc: func(context.Context) error {
		return &component.PendingError{Observation: component.Observation{Reason: "Closed", Message: "not now", Held: true}}
	}}
	for name, add := range map[string]func(g *component.Graph, db *component.Node, old, fresh *part) *component.Node{
		"in a graph": func(g *component.Graph, db *component.Node, old, fresh *part) *component.Node {
			return g.Add("after", chain(old, fresh), db)
		},
		"in a wrapped graph in a graph": func(g *component.Graph, db *component.Node, old, fresh *part) *component.Node {
			return g.Add("after", chain(component.Wrapper{Inner: component.When(true, chain(old, fresh))}), db)
		},
		"in a sequence": func(g *component.Graph, db *component.Node, old, fresh *part) *component.Node {
			return g.Add("after", component.OpWait(old, fresh), db)
		},
		"behind a node that has only to be applied": func(g *component.Graph, db *component.Node, old, fresh *part) *component.Node {
			return g.Add("after", fresh, g.Add("old", old, db).Applied())
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, old, fresh, last := component.NewGraph(), &part{isOld: true}, &part{}, &part{isOld: true}
			g.Add("last", last, add(g, g.Add("db", held), old, fresh))
			report, err := g.Step(t.Context())
			require.NoError(t, err)
			assert.Equal(t, []int{1, 0, 0}, []int{old.deploys, fresh.deploys, last.deploys})
			assert.Equal(t, component.Blocked, phases(report)["after"])
			assert.True(t, report.Held)
		})
	}
}
