package main

import (
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/examples/operators/jobstrategy/api/v1alpha1"
	"github.com/deploykit/deploykit/reconciler"
)

func TestThePromisesHold(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-operators" runs this`)
	}
	cluster, err := deploytest.Start(t.Context(), deploytest.Options{Scheme: cp.Client().Scheme(), CRDPaths: []string{"config/crds"}, ControllerManager: true})
	require.NoError(t, err)
	defer func() { require.NoError(t, cluster.Stop()) }()
	operatortest.Run(t, cluster, operatortest.Subject[*v1alpha1.BackupJob]{
		Options: func() reconciler.Options[*v1alpha1.BackupJob] { return backupJobs },
		Specs:   []*v1alpha1.BackupJob{backupJob("", "echo")},
		Given:   func(namespace string) []client.Object { return append(references(namespace), strategy("echo", echo)) },
	})
}
