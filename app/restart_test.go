package app_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

func TestAHeldUpgradeIsRegisteredOnlyAfterItsHooks(t *testing.T) {
	s := upgradable(t)
	closed := kube.WithRestartGate(func(context.Context, kube.Restart) error { return component.Pending("Closed", "not now") })
	held := app.New(s.Cluster.Scope(s.Namespace, "wiki", closed), app.Values{
		Name: "test/wiki", Version: "2", Source: s.source, Images: s.images, Executor: s.exec, KeyAlgorithm: secret.Ed25519,
	})
	pending, isPending := component.AsPending(s.step(held))
	require.True(t, isPending)
	assert.True(t, pending.Held, "what depends on the application is still repaired")
	installed, _, err := held.Versions(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "1", installed.String())

	s.Deploy(s.app("wiki", at("2")))
	assert.Equal(t, []string{"wiki2: /post|1|2"}, s.commands()[3:])
}
