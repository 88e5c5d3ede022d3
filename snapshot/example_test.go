package snapshot_test

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/snapshot"
	"github.com/deploykit/deploykit/volume"
)

func Example() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s, g := cluster.Scope("default", "shop"), component.NewGraph()

	before := snapshot.New(s, snapshot.Values{Name: s.Name("upgrade"), RunKey: "2.0", Claim: "data"})
	trial := volume.New(s, volume.Values{Name: s.Name("trial"), Size: resource.MustParse("5Gi"), FromSnapshot: before.SnapshotName()})
	g.Add("trial", trial, g.Add("snapshot", before))

	report, err := g.Step(context.Background())
	fmt.Println(report.Reason, err)
	// Output: NotReadyToUse <nil>
}
