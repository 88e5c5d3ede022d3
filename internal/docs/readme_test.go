package docs_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

func Example_readme() {
	ctx := context.Background()
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "backup-operator"})
	owner := fixture.Deployment("default", "shop")
	rules, pod := []rbacv1.PolicyRule{fixture.Rule("", "pods", "list")}, fixture.Pod("backup:1")
	backup := sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}}

	s, g := cluster.ScopeFor(owner), component.NewGraph()
	password := g.Add("password", secret.New(s, secret.Values{Name: s.Name("repo"), Generate: []secret.Generator{secret.Password{}}}))
	access := g.Add("rbac", rbac.New(s, rbac.Values{Name: s.Name("backup"), Rules: rules}))
	g.Add("sidecar", sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "shop"}, Ensurer: backup}), password)
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "0 2 * * *", Pod: pod}), access)

	report, err := g.Step(ctx) // Does all that can be done now. Or block: g.Deploy(ctx), then g.Wait(ctx).

	for _, node := range report.Nodes {
		fmt.Println(node.Name, node.Phase)
	}
	fmt.Println(apierrors.IsNotFound(err))
	// Output:
	// password Done
	// rbac Done
	// sidecar Failed
	// schedule Done
	// true
}
