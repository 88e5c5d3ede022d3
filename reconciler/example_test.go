package reconciler_test

import (
	"context"
	"fmt"
	"log"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/reconciler"
)

// Backup stands for your custom resource.
type Backup = fixture.Owner

func backupOptions() reconciler.Options[*Backup] {
	return reconciler.Options[*Backup]{
		For:        &Backup{},
		Conditions: func(b *Backup) *[]metav1.Condition { return &b.Status.Conditions },
		Nodes:      func(b *Backup) *[]reconciler.NodeStatus { return &b.Status.Nodes },
		Build: func(_ context.Context, s *kube.Scope, _ *Backup) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("account", rbac.New(s, rbac.Values{Name: s.Name("backup")}))
			return g, nil
		},
	}
}

func ExampleSetup() {
	mgr, err := manager.New(cp.Config(), manager.Options{Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		log.Fatal(err)
	}
	cluster, err := kube.FromManager(mgr, kube.Options{Name: "backup-operator"})
	if err != nil {
		log.Fatal(err)
	}
	err = reconciler.Setup(mgr, cluster, backupOptions())
	fmt.Println(err) // mgr.Start comes next.
	// Output: <nil>
}

func ExamplePermissions() {
	ctx, scheme := context.Background(), cp.Client().Scheme()
	cluster, _ := kube.FromClient(clientfake.NewClientBuilder().WithScheme(scheme).Build(), kube.Options{Name: "backup-operator"})
	sample := &Backup{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "sample"}}
	needs, _ := reconciler.Permissions(ctx, cluster, backupOptions(), sample)
	for _, rule := range needs.ClusterRole("backup-operator").Rules {
		fmt.Println(rule.Resources, rule.Verbs)
	}
	// Output:
	// [configmaps] [create delete get list patch watch]
	// [pods] [get list watch]
	// [secrets] [create get list patch watch]
	// [serviceaccounts] [create delete get list patch watch]
	// [daemonsets] [list]
	// [deployments] [list]
	// [replicasets] [list]
	// [statefulsets] [list]
	// [cronjobs] [list]
	// [jobs] [list]
	// [events] [create patch]
	// [owners] [get list patch watch]
	// [owners/status] [patch]
}

func ExampleSharded() {
	options := kube.Options{Name: "backup-operator", Shard: kube.Shard{Name: "east", LeaseNamespace: "backup-system"}}
	managerOptions, err := reconciler.Sharded(manager.Options{}, options, &Backup{})

	// Go on with manager.New(config, managerOptions) and kube.FromManager(mgr, options).
	fmt.Println(managerOptions.LeaderElectionID, err)
	// Output: backup-operator-east-69507da7 <nil>
}
