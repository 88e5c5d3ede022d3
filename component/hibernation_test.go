package component_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/fake"
)

func TestHibernateGoesInReverseThroughAllThatComposes(t *testing.T) {
	var log fake.Log
	slow := log.Component("lazy").Fail(fake.Hibernate, component.Pending("ScalingDown", "a pod is left"))
	g, nested := component.NewGraph(), component.NewGraph()
	nested.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return slow, nil }, nested.Add("off", component.When(false, log.Component("off"))))
	first := g.Add("first", component.OpWait(log.Component("a"), component.Funcs{HibernateFunc: log.Component("b").Hibernate}))
	plain := g.Add("plain", struct{ component.DeployWaiter }{log.Component("plain")}, first)
	g.Add("last", component.Wrapper{Inner: nested}, plain.Applied())

	report, err := g.StepHibernate(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Observation{Reason: "ScalingDown", Message: "last: lazy: a pod is left"}, report.Observation)

	slow.Fail(fake.Hibernate, nil)
	require.NoError(t, g.Hibernate(t.Context()))
	assert.Equal(t, []string{"lazy.Hibernate", "lazy.Hibernate", "off.Hibernate", "b.Hibernate", "a.Hibernate"}, log.Calls())

	g.AddError("broken", errors.New("no image"))
	assert.ErrorContains(t, g.Hibernate(t.Context()), "cannot be stopped: no image")
}
