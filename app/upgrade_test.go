package app_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const (
	preUpgrade  = "[/tmp/deploykit-pre-upgrade 1 2]"
	postUpgrade = "[/post 1 2]"
	wayBack     = "[/post 1 1]"
)

// failing has the one command with these arguments fail.
func (s *site) failing(args string) {
	s.exec.Run = func(c app.Command) ([]byte, error) {
		if fmt.Sprint(c.Args) == args {
			return nil, errors.New("exit code 1")
		}
		return nil, nil
	}
}

// withHooks has version 1 of wiki installed. Both versions have scripts, and a claim for their flag.
func withHooks(t *testing.T) *site {
	t.Helper()
	s := newSite(t, descriptor("wiki", "1", hooks, stores), descriptor("wiki", "2", hooks, stores))
	s.images["images.test/wiki:2"] = files("/pre", "script")
	s.Deploy(s.app("wiki", at("1")))
	return s
}

func (s *site) failUpgradeAt(args string) {
	s.t.Helper()
	s.failing(args)
	require.ErrorContains(s.t, s.app("wiki", at("2")).Deploy(s.t.Context()), "exit code 1")
}

func TestGoingBackLetsTheOldVersionStart(t *testing.T) {
	for name, interrupt := range map[string]func(*site){
		"pre-upgrade fails":  func(s *site) { s.failUpgradeAt(preUpgrade) },
		"post-upgrade fails": func(s *site) { s.failUpgradeAt(postUpgrade) },
		"the restart is held": func(s *site) {
			require.ErrorContains(s.t, s.step(s.held("wiki", at("2"))), "not now")
		},
		"the Deployment is deleted": func(s *site) {
			s.failUpgradeAt(preUpgrade)
			s.Delete("wiki", &appsv1.Deployment{})
		},
		"the application is uninstalled": func(s *site) {
			s.failUpgradeAt(postUpgrade)
			s.Destroy(s.app("wiki"))
		},
		"only the record knows": func(s *site) {
			s.failUpgradeAt(postUpgrade)
			fixture.Edit(s.Env, "wiki", &appsv1.Deployment{}, func(d *appsv1.Deployment) { delete(d.Annotations, "deploykit.io/upgrading-from") })
			fixture.Edit(s.Env, "wiki", &corev1.PersistentVolumeClaim{}, func(c *corev1.PersistentVolumeClaim) { delete(c.Annotations, "deploykit.io/upgrading-from") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withHooks(t)
			interrupt(s)
			require.True(t, s.exec.Upgrading(s.Namespace, "wiki"))
			before := len(s.commands())

			s.Restart()
			_, err := s.app("wiki", at("1")).Plan(t.Context())
			require.NoError(t, err)
			s.Deploy(s.app("wiki", at("1")))
			s.Deploy(s.app("wiki", at("1")))
			assert.Equal(t, []string{"wiki1: /post|1|1"}, s.commands()[before:])
			assert.False(t, s.exec.Upgrading(s.Namespace, "wiki"))
			assert.Equal(t, wikiImage, s.pod("wiki").Containers[0].Image)
		})
	}
}

func TestGoingBackSurvivesACrashAtAnyWrite(t *testing.T) {
	fixture.SkipIfShort(t)
	s := withHooks(t)
	for n, crashed := 1, true; crashed; n++ {
		s.failUpgradeAt(postUpgrade)
		s.Tap.CrashAfter(n)
		_ = s.step(s.app("wiki", at("1")))
		crashed = s.Tap.Crashed()
		s.Restart()
		s.Deploy(s.app("wiki", at("1")))
		require.False(t, s.exec.Upgrading(s.Namespace, "wiki"), "after write %d", n)
	}
}

func TestEachFailedAttemptHasItsWayBack(t *testing.T) {
	s := withHooks(t)
	for range 2 {
		s.failUpgradeAt(preUpgrade)
		s.Deploy(s.app("wiki", at("1")))
		require.False(t, s.exec.Upgrading(s.Namespace, "wiki"))
	}
}

func TestUpgradeThatRanNoScriptIsCalledOffWithoutOne(t *testing.T) {
	s := withHooks(t)
	s.failUpgradeAt("[dd of=/tmp/deploykit-pre-upgrade]")
	s.Deploy(s.app("wiki", at("1")))
	assert.Len(t, s.commands(), 1)
}

func TestWayBackThatFailsCanBeForced(t *testing.T) {
	s := withHooks(t)
	s.failUpgradeAt(postUpgrade)
	s.failing(wayBack)
	require.ErrorContains(t, s.app("wiki", at("1")).Deploy(t.Context()), "ForceUpgrade")
	s.Deploy(s.app("wiki", at("1"), func(v *app.Values) { v.ForceUpgrade = true }))
	s.Deploy(s.app("wiki", at("1")))
}

func TestUpgradeGoesOnAfterAWayBackThatWasHeld(t *testing.T) {
	s := withHooks(t)
	s.failUpgradeAt(postUpgrade)
	require.ErrorContains(t, s.step(s.held("wiki", at("1"))), "not now")
	s.exec.Run = nil
	s.Deploy(s.app("wiki", at("2")))
	assert.Equal(t, []string{"wiki2: /post|1|2"}, s.scripts()[2:])
}

func TestUpgradeIsFinishedWithoutItsRegistration(t *testing.T) {
	s := withHooks(t)
	s.failUpgradeAt(postUpgrade)
	s.Delete("wiki-registration", &corev1.ConfigMap{})
	s.exec.Run = nil
	s.Restart()
	s.Deploy(s.app("wiki", at("2")))
	assert.Equal(t, []string{"wiki2: /post|1|2"}, s.scripts()[2:])
}
