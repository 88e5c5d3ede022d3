package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/examples/operators/app/api/v1alpha1"
	"github.com/deploykit/deploykit/reconciler"
)

func TestThePromisesHold(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	cluster, err := deploytest.Start(t.Context(), deploytest.Options{Scheme: cp.Client().Scheme(), CRDPaths: []string{"config/crds"}, ControllerManager: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, cluster.Stop()) }()
	first, second := newApp("", "notes"), newApp("", "notes")
	second.Spec.Version, second.Spec.Config = "2", map[string]string{"logging/root": "DEBUG"}
	operatortest.Run(t, cluster, operatortest.Subject[*v1alpha1.App]{
		Options: func() reconciler.Options[*v1alpha1.App] { return apps(fakes()) },
		Specs:   []*v1alpha1.App{first, second},
		Invalid: []*v1alpha1.App{{Spec: v1alpha1.AppSpec{Name: "test/notes", Version: "no such version"}}},
		Allows:  func(earlier, later *v1alpha1.App) bool { return earlier.Spec.Version <= later.Spec.Version },
	})
}
