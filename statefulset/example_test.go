package statefulset_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/statefulset"
)

func Example() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s, set := cluster.Scope("default", "shop"), members(3, "10Gi")
	overrides := []patch.Patch{{Patch: "spec: {minReadySeconds: 5}"}}

	g := component.NewGraph()
	ca := certificate.NewCA(s, certificate.CAValues{Name: s.Name("ca")})
	tls := g.Add("tls", certificate.New(s, certificate.Values{Name: s.Name("tls"), CA: ca, DNSNames: []string{"*.db"}}), g.Add("ca", ca))
	g.Add("members", statefulset.New(s, statefulset.Values{
		StatefulSet: set,
		Patches:     overrides,
		Policy:      kube.Policy{RestartOnConfigChange: true},
	}), tls.Initially())

	report, err := g.Step(context.Background())
	fmt.Println(report.Nodes[1], report.Nodes[2].Phase, err)
	// Output: tls: Done Waiting <nil>
}

// application stands for a client of your database.
type application struct{}

func (application) Inspect(context.Context, *corev1.Pod) (statefulset.Member, error) {
	return statefulset.Member{InSync: true}, nil
}
func (application) MoveLeader(context.Context, *corev1.Pod) error { return nil }
func (application) Add(context.Context, string) error             { return nil }
func (application) Remove(context.Context, string) error          { return nil }

func ExampleMembers() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s, set, db := cluster.Scope("default", "shop"), members(3, "10Gi"), application{}

	g := component.NewGraph()
	g.Add("members", statefulset.New(s, statefulset.Values{
		StatefulSet: set,
		Members:     &statefulset.Members{Inspect: db.Inspect, StepDown: db.MoveLeader, Join: db.Add, Leave: db.Remove},
		Policy:      kube.Policy{RestartOnConfigChange: true},
	}))

	report, err := g.Step(context.Background())
	fmt.Println(report.Reason, err)
	// Output: NotObserved <nil>
}
