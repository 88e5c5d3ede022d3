package app_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{}))
}

const (
	provides = `"ExposedCommands": [{"Name": "service-account-create", "Command": "/create"}, {"Name": "service-account-remove", "Command": "/remove"}]`
	consumes = `"ServiceAccounts": [{"Type": "db", "Params": ["rw", "a b; c"]}]`
	hooks    = `"ExposedCommands": [{"Name": "pre-upgrade", "Command": "/pre"}, {"Name": "post-upgrade", "Command": "/post"}]`
	stores   = `"Volumes": [{"Name": "data", "Path": "/data", "Owner": "100", "Group": "101"}]`
)

func descriptor(name, version string, fields ...string) string {
	head := fmt.Sprintf(`"Name": "test/%s", "Version": %q, "Image": "images.test/%[1]s"`, name, version)
	return "{" + strings.Join(append([]string{head}, fields...), ", ") + "}"
}

func files(pairs ...string) app.Image {
	image := app.Image{Files: map[string][]byte{}}
	for i := 0; i < len(pairs); i += 2 {
		image.Files[pairs[i]] = []byte(pairs[i+1])
	}
	return image
}

// site is a namespace, with what its applications share.
type site struct {
	*fixture.Env
	t      *testing.T
	source apptest.Source
	images apptest.Images
	exec   *apptest.Executor
}

func newSite(t *testing.T, descriptors ...string) *site {
	t.Helper()
	return &site{Env: fixture.New(t, cp), t: t, source: descriptors, images: apptest.Images{}, exec: &apptest.Executor{}}
}

type option = func(*app.Values)

func at(version string) option { return func(v *app.Values) { v.Version = version } }

func overridable(v *app.Values) { v.AllowDescriptorOverride = true }

func withData(v *app.Values) { v.Policy.Keep = kube.KeepNever }

// app starts a new pass of the named application.
func (s *site) app(name string, options ...option) *app.App {
	return s.appIn(s.Cluster.Scope(s.Namespace, name), name, options...)
}

// held is app while no restart is allowed.
func (s *site) held(name string, options ...option) *app.App {
	closed := kube.WithRestartGate(func(context.Context, kube.Restart) error { return component.Pending("Closed", "not now") })
	return s.appIn(s.Cluster.Scope(s.Namespace, name, closed), name, options...)
}

func (s *site) appIn(scope *kube.Scope, name string, options ...option) *app.App {
	v := app.Values{Name: "test/" + name, Source: s.source, Images: s.images, Executor: s.exec, KeyAlgorithm: secret.Ed25519}
	for _, change := range options {
		change(&v)
	}
	return app.New(scope, v)
}

func (s *site) step(a *app.App) error { return a.Deploy(component.NonBlocking(s.t.Context())) }

// refuses requires that Deploy fails for good, with nothing written.
func (s *site) refuses(a *app.App, mentions ...string) {
	s.t.Helper()
	s.Tap.Reset()
	err := a.Deploy(s.t.Context())
	for _, text := range mentions {
		require.ErrorContains(s.t, err, text)
	}
	require.True(s.t, component.IsTerminal(err), "not terminal: %v", err)
	require.Empty(s.t, s.Tap.Writes())
}

func (s *site) commands() []string {
	var lines []string
	for _, c := range s.exec.Commands() {
		lines = append(lines, c.Container+c.Labels["app.kubernetes.io/version"]+": "+strings.Join(c.Args, "|"))
	}
	return lines
}

// scripts leaves out the commands that copy a script into the pod, which any conflict may repeat.
func (s *site) scripts() []string {
	return slices.DeleteFunc(s.commands(), func(line string) bool {
		return strings.Contains(line, ": dd|") || strings.Contains(line, ": chmod|")
	})
}

func (s *site) pod(name string) corev1.PodSpec {
	return fixture.Get(s.Env, name, &appsv1.Deployment{}).Spec.Template.Spec
}

func (s *site) secret(name string) map[string][]byte {
	return fixture.Get(s.Env, name, &corev1.Secret{}).Data
}

// mounted returns the files in the configuration's folder.
func (s *site) mounted(name string) (paths []string) {
	for _, volume := range s.pod(name).Volumes {
		if volume.Projected == nil {
			continue
		}
		for _, source := range volume.Projected.Sources {
			var items []corev1.KeyToPath
			if source.Secret != nil {
				items = source.Secret.Items
			} else {
				items = source.ConfigMap.Items
			}
			for _, item := range items {
				paths = append(paths, item.Path)
			}
		}
	}
	return paths
}

const fullDescriptor = `{
  "Name": "test/wiki", "Version": "1.2-3", "Image": "images.test:5000/wiki", "Logo": {"unused": true},
  "Dependencies": ["mail", {"Type": "dogu", "Name": "official/db", "Version": ">=14"}],
  "Volumes": [{"Name": "data", "Path": "/data/", "Owner": "100", "Group": "101"}, {"Name": "logs", "Path": "/logs", "Group": "5"}],
  "ExposedPorts": [{"Container": 5353, "Host": 53}, {"Type": "UDP", "Container": 5353, "Host": 53}],
  "HealthChecks": [{"Type": "state"}, {"Type": "http", "Port": 8080, "Path": "/up"}],
  "HealthCheck": {"Type": "tcp", "Port": 8080}
}`
