package app_test

import (
	"regexp"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

func TestConforms(t *testing.T) {
	old := app.Image{ExposedPorts: []string{"80"}}
	build := func(version string) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			return app.New(s, app.Values{
				Name: "test/wiki", Version: version, KeyAlgorithm: secret.Ed25519,
				Source: apptest.Source{descriptor("db", "1", provides), descriptor("wiki", "1", consumes, stores), descriptor("wiki", "2", consumes, stores, hooks)},
				Images: apptest.Images{"images.test/wiki:1": old, "images.test/wiki:2": files("/pre", "script")}, Executor: &apptest.Executor{},
			})
		}
	}
	subject := conformance.Subject{
		Given: func(namespace string) []client.Object {
			registration := fixture.ConfigMap("db-registration", "dogu.json", descriptor("db", "1", provides))
			registration.Namespace = namespace
			return []client.Object{registration, fixture.Deployment(namespace, "db")}
		},
		Build: build("1"), Changed: build("2"), Invalid: build("two"), InvalidField: "Version",
		Volatile: regexp.MustCompile(`BEGIN PUBLIC KEY[^"]*`),
	}
	fixture.Conform(t, cp, subject)
}
