package docs_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/sidecar/restic/drill"
	"github.com/deploykit/deploykit/volume"
)

func Example_restores() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "shop-operator"})
	s, g, repository, size := cluster.Scope("default", "shop"), component.NewGraph(), fixture.Source().Repository, resource.MustParse("5Gi")

	owner := sidecar.Restricted()
	owner.RunAsUser = new(int64(1000)) // The files are this user's.
	backups := restic.Container{Image: "restic/restic:0.18.1", Repository: repository, SecurityContext: owner}
	g.Add("data", volume.New(s, volume.Values{
		Name: "data", Size: size,
		FromBackup: restic.Source{Container: backups},
		MigrateVia: restic.Carrier(backups),
	}))

	check := corev1.Container{Name: "check", Image: "sqlite:3", Command: []string{"sqlite3", "/data/shop.db", "select count(*) from orders"}, SecurityContext: owner}
	g.Add("drill", drill.New(s, drill.Values{
		Name: s.Name("drill"), Schedule: "@weekly", Size: size,
		Source: restic.Source{Container: backups, Host: "data"},
		Check:  corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{check}}},
	}))

	report, err := g.Step(context.Background())
	fmt.Println(report.Nodes[0].Reason, report.Nodes[1].Phase, err)
	// Output:
	// Filling Done <nil>
}
