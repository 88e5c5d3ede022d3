package app_test

import (
	"context"
	"fmt"
	"log"

	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// An application that is asked for before its database waits for it.
func Example() {
	cluster, err := kube.FromClient(fake.NewClientBuilder().Build(), kube.Options{Name: "app-operator"})
	if err != nil {
		log.Fatal(err)
	}
	g := component.NewGraph()
	g.Add("wiki", app.New(cluster.Scope("apps", "wiki"), app.Values{
		Name: "example/wiki",
		// In an operator: app.Registry, oci.NewReader and podexec.New.
		Source:   apptest.Source{`{"Name": "example/wiki", "Version": "1.0-1", "Image": "wiki", "ServiceAccounts": [{"Type": "db"}]}`},
		Images:   apptest.Images{},
		Executor: &apptest.Executor{},
	}))
	report, err := g.Step(context.Background())
	fmt.Println(report.Done, report.Reason, err)
	// Output: false DependencyMissing <nil>
}

func ExampleParseVersion() {
	plain, _ := app.ParseVersion("1.2.3")
	rebuilt, _ := app.ParseVersion("1.2.3-4")
	fmt.Println(plain.Compare(rebuilt))
	// Output: -1
}
