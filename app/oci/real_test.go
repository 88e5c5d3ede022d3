//go:build realdata

package oci_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const realFiles = "../../../shared/data/dogu"

func TestRealDescriptorsInstallFromAMirrorAndUninstall(t *testing.T) {
	paths, err := filepath.Glob(realFiles + "/*.dogu.json")
	require.NoError(t, err)
	require.NotEmpty(t, paths, "Cloudogu's descriptors are not in "+realFiles)
	cp, err := deploytest.Start(t.Context(), deploytest.Options{ControllerManager: true})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, cp.Stop()) })
	e := fixture.NewSerial(t, cp)

	s, reader := start(t)
	executor := &apptest.Executor{}
	shared := app.Values{
		Images: reader, Executor: executor, Mirrors: map[string]string{},
		Client: app.Client{Name: "k8s-dogu-operator", Version: must(app.ParseVersion("1.0"))},
	}
	var source apptest.Source
	names := map[string]string{}
	for _, path := range paths {
		text := must(os.ReadFile(path))
		d, err := descriptor.Parse(descriptor.File, text)
		require.NoError(t, err, path)
		var files []string
		for _, manifest := range must(filepath.Glob(realFiles + "/k8s/" + d.SimpleName() + "--*")) {
			files = append(files, "k8s/"+filepath.Base(manifest), string(must(os.ReadFile(manifest))))
		}
		host, repository, _ := strings.Cut(d.Image, "/")
		s.push(repository+":"+d.Version.String(), layer(files...))
		shared.Mirrors[host], names[d.SimpleName()], source = s.host, d.Name, append(source, string(text))
	}
	build := func(name string) *app.App {
		v := shared
		v.Name, v.Source, v.ClusterWide = names[name], source, name == "nginx-ingress" // Its image has a ClusterRole.
		return app.New(e.Cluster.Scope(e.Namespace, name), v)
	}

	// All at once: each waits for what it needs.
	var installs sync.WaitGroup
	for name := range names {
		installs.Go(func() { assert.NoError(t, build(name).Deploy(t.Context())) })
	}
	installs.Wait()
	e.Deploy(build("cas")) // Its provider is optional, and may have come later.
	var accounts []string
	for _, c := range executor.Commands() {
		accounts = append(accounts, c.Container+" "+strings.Join(c.Args[1:], " "))
	}
	assert.ElementsMatch(t, []string{"ldap rw cas", "ldap rw usermgt", "postgresql redmine"}, accounts)
	assert.Equal(t, "nginx-ingress", fixture.Get(e, "nginx-ingress", &appsv1.Deployment{}).Spec.Template.Spec.ServiceAccountName)

	s.requests.Store(0)
	e.Tap.Reset()
	for name := range names {
		e.Deploy(build(name))
	}
	assert.Empty(t, e.Tap.Writes())
	assert.Zero(t, s.requests.Load())

	for _, name := range []string{"usermgt", "redmine", "cas", "ldap", "postgresql", "postfix", "nginx", "nginx-ingress"} {
		e.Destroy(build(name))
	}
}
