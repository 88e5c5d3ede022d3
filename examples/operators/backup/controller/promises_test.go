package controller

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

func TestThePromisesHoldForAConfiguration(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	cluster, err := deploytest.Start(t.Context(), deploytest.Options{Scheme: cp.Client().Scheme(), CRDPaths: []string{"../config/crds"}, ControllerManager: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, cluster.Stop()) }()
	checked := configuration("", web, db)
	checked.Spec.Schedule, checked.Spec.Check = "@yearly", &v1alpha1.Check{Schedule: "@monthly"}
	operatortest.Run(t, cluster, operatortest.Subject[*v1alpha1.BackupConfiguration]{
		Options: operator.configurations,
		Specs:   []*v1alpha1.BackupConfiguration{configuration("", web), checked},
		Given: func(namespace string) []client.Object {
			objects := given(namespace)
			data := objects[len(objects)-1].DeepCopyObject().(client.Object)
			data.SetName("data")
			return append([]client.Object{data, &corev1.ServiceAccount{ObjectMeta: named(namespace, "shop")}}, objects...)
		},
	})
}
