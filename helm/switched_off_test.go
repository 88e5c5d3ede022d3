package helm_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestThePasswordOfAChartThatIsSwitchedOffTravels(t *testing.T) {
	build := func(e *fixture.Env, on bool) *component.Graph {
		g := component.NewGraph()
		g.Add("chart", component.When(on, helm.New(e.Scope(), helm.Values{Name: "shop", Chart: fstest.MapFS{
			"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: shop, version: 1.0.0}")},
			"templates/a.yaml": {Data: []byte("apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\nstringData:\n  password: {{ randAlphaNum 20 | quote }}\n")},
		}})))
		return g
	}
	source := fixture.New(t, cp)
	source.Deploy(build(source, true))
	want := fixture.Get(source, "shop", &corev1.Secret{}).Data
	source.Deploy(build(source, false))
	state := source.Move(build(source, false))

	destination := fixture.NewSerial(t, cp)
	require.NoError(t, build(destination, true).Restore(t.Context(), state))
	assert.Equal(t, want, fixture.Get(destination, "shop", &corev1.Secret{}).Data)
}
