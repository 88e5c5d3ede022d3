package formats_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

const wikiFields = `"Name": "test/wiki", "Image": "images.test/wiki", "Dependencies": [{"name": "db"}],
	"ServiceAccounts": [{"Type": "db", "Params": ["rw"]}], "Configuration": [{"Name": "title", "Default": "Wiki"}],
	"ExposedCommands": [{"Name": "pre-upgrade", "Command": "/pre"}, {"Name": "post-upgrade", "Command": "/post"}]`

var descriptors = apptest.Source{
	`{"Name": "test/db", "Version": "1", "Image": "images.test/db", "Volumes": [{"Name": "data", "Path": "/data", "Owner": "100", "Group": "101"}],
	"ExposedCommands": [{"Name": "service-account-create", "Command": "/create"}, {"Name": "service-account-remove", "Command": "/remove"}]}`,
	`{"Version": "1", ` + wikiFields + "}",
	`{"Version": "2", ` + wikiFields + "}",
}

func application(s *kube.Scope, exec *apptest.Executor, name, version string, keep kube.Keep) *app.App {
	return app.New(s, app.Values{
		Policy: kube.Policy{Keep: keep},
		Name:   "test/" + name, Version: version, Source: descriptors, Executor: exec, KeyAlgorithm: secret.Ed25519, Config: map[string]string{"logging/root": "INFO"},
		Images: apptest.Images{
			"images.test/db:1":   {ExposedPorts: []string{"5432"}},
			"images.test/wiki:2": {Files: map[string][]byte{"/pre": []byte("#!/bin/sh\n")}},
		},
	})
}

func applications(exec *apptest.Executor, wikiVersion string) builder {
	return func(s *kube.Scope) *component.Graph {
		g := component.NewGraph()
		g.Add("wiki", application(s, exec, "wiki", wikiVersion, kube.KeepData), g.Add("db", application(s, exec, "db", "1", kube.KeepData)))
		return g
	}
}

func commands(exec *apptest.Executor) (lines []string) {
	for _, c := range exec.Commands() {
		lines = append(lines, strings.Join(c.Args, " "))
	}
	return lines
}

func TestApplicationsKeepTheirKeysAccountsAndDependants(t *testing.T) {
	exec := &apptest.Executor{}
	build := applications(exec, "1")
	e := open(t, "app-installed", func(e *env) {
		e.settle(build, ready)
		e.exported = build(e.Scope())
	})
	// The credentials come to be kept, and the Deployments get their evidence.
	e.settle(build, ready)
	e.requireIdle(build, ready)

	there := e.restore(build, ready)
	for _, u := range e.objects() {
		if u.GetKind() == "Secret" {
			assert.Equal(t, e.secret(u.GetName()), there.secret(u.GetName()), u.GetName())
		}
	}
	assert.Empty(t, commands(exec))

	_, err := e.step(t.Context(), func(s *kube.Scope) *component.Graph { return graphOf(application(s, exec, "wiki", "1", kube.KeepData)) })
	require.ErrorIs(t, err, app.ErrRequired)
	e.assertUndisturbed()

	e.Destroy(application(e.Scope(), exec, "wiki", "1", kube.KeepNever))
	assert.Equal(t, []string{"/remove rw wiki"}, commands(exec))
}

func TestAnUpgradeDoesNotRepeatItsFirstScript(t *testing.T) {
	e := open(t, "app-upgrading", func(e *env) {
		exec := &apptest.Executor{}
		e.settle(applications(exec, "1"), ready)
		exec.Run = func(c app.Command) ([]byte, error) {
			if c.Args[0] == "/post" {
				return nil, errors.New("the connection is lost")
			}
			return nil, nil
		}
		e.settle(applications(exec, "2"), erring)
		e.Eventually("the new version runs", func() bool {
			d := &appsv1.Deployment{}
			return e.Exists("wiki", d) && d.Status.ObservedGeneration == d.Generation && d.Status.UpdatedReplicas == 1 && d.Status.UnavailableReplicas == 0
		})
	})
	exec := &apptest.Executor{}
	e.settle(applications(exec, "2"), ready)
	assert.Equal(t, []string{"/post 1 2"}, commands(exec))
	assert.Equal(t, e.loaded["Deployment/wiki"], e.running()["Deployment/wiki"])
}
