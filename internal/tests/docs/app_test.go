package docs_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"

	"k8s.io/client-go/rest"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/oci"
	"github.com/deploykit/deploykit/app/podexec"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

func Example_app() {
	registry := httptest.NewServer(http.NotFoundHandler())
	defer registry.Close()
	config, url, user, password := &rest.Config{Host: registry.URL}, registry.URL, "user", "password"
	cluster, _ := kube.FromClient(clientfake.NewFakeClient(), kube.Options{Name: "app-operator"})
	scope, g := cluster.Scope("apps", "redmine"), component.NewGraph()

	// Once:
	images := oci.NewReader(oci.Options{})
	executor, err := podexec.New(config, podexec.Options{})

	// In every reconcile:
	g.Add("app", app.New(scope, app.Values{
		Name: "official/redmine", Version: "5.1.3-2",
		Source: app.Registry{URL: url, Username: user, Password: password},
		Images: images, Executor: executor,
		Config: map[string]string{"container_config/memory_limit": "512m"},
	}))

	fmt.Println(err)
	_, err = g.Step(context.Background())
	_, askedTheRegistry := errors.AsType[*app.RegistryError](err)
	fmt.Println(askedTheRegistry)
	// Output:
	// <nil>
	// true
}
