package app_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
)

func TestObserveWritesNothingAndRunsNoCommand(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes, stores), descriptor("wiki", "2", consumes, stores, hooks))
	s.images["images.test/wiki:2"] = files("/pre", "script")
	observe := func(when string, a *app.App, reached component.Goal) {
		t.Helper()
		s.Tap.Reset()
		commands := s.commands()
		for _, goal := range []component.Goal{component.Ready, component.Gone, component.Migrated} {
			seen, _ := a.Observe(t.Context(), goal) // At the source of a migration, Ready may be an error.
			if goal == reached {
				assert.True(t, seen.Done, "%s: %s", when, seen)
			}
		}
		assert.Empty(t, s.Tap.Writes(), when)
		assert.Equal(t, commands, s.commands(), when)
	}

	s.Deploy(s.app("db"))
	observe("before the install", s.app("wiki", at("1")), component.Gone)
	s.Deploy(s.app("wiki", at("1")))
	observe("installed", s.app("wiki", at("1")), component.Ready)
	observe("before the upgrade", s.app("wiki", at("2")), "")

	s.exec.Run = func(app.Command) ([]byte, error) { return nil, errors.New("exit code 1") }
	require.ErrorContains(t, s.app("wiki", at("2")).Deploy(t.Context()), "exit code 1")
	s.exec.Run = nil
	observe("while a hook is due", s.app("wiki", at("2")), "")

	s.Deploy(s.app("wiki", at("2")))
	source := s.app("wiki", at("2"))
	require.NoError(t, errors.Join(source.Migrate(t.Context()), source.WaitMigrate(t.Context())))
	observe("migrated", source, component.Migrated)
}

func TestInstalledAppIsRepairedBehindAnInitialDependency(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	step := func(database component.Deployer) component.Report {
		g := component.NewGraph()
		g.Add("wiki", s.app("wiki"), g.Add("database", database).Initially())
		report, err := g.Step(t.Context())
		require.NoError(t, err)
		return report
	}
	down := component.Funcs{DeployFunc: func(context.Context) error { return component.Pending("Down", "the database is down") }}
	require.Equal(t, component.Blocked, step(down).Nodes[1].Phase)

	s.Eventually("the application is installed", func() bool { return step(component.NoOp()).Done })
	s.Delete("wiki", &appsv1.Deployment{})
	s.Eventually("the Deployment is back", func() bool { step(down); return s.Exists("wiki", &appsv1.Deployment{}) })
}
