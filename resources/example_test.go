package resources_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func Example() {
	// In an operator: kube.FromManager, once, and cluster.ScopeFor(owner) on every reconcile.
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	ctx, s := context.Background(), cluster.Scope("default", "shop")

	settings := resources.New(s, resources.Values{
		Name: "settings",
		YAML: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: full}}"),
	})
	fmt.Println(settings.Deploy(ctx), settings.Wait(ctx))
	// Output: <nil> <nil>
}

func Example_afterSomeoneElsesObject() {
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "example"})
	s, g := cluster.Scope("default", "shop"), component.NewGraph()

	database := g.Add("database", s.WaitFor(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "db-credentials"}}))
	g.Add("settings", resources.New(s, resources.Values{Name: "settings", YAML: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}")}), database)

	report, err := g.Step(context.Background())
	fmt.Println(report.Message, err)
	// Output: database: waiting for Secret default/db-credentials, which does not exist <nil>
}
