package kube_test

import (
	"context"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestOnlyADeletionThatHasNotEndedTakesASecondRequest(t *testing.T) {
	e := fixture.New(t, cp)
	// The server replies with a status for a ConfigMap, and with the object for a ServiceAccount.
	build := func() *kube.Component {
		held := &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "held")}
		held.Finalizers = []string{"example.com/hold"}
		return set(e.Scope(), fixture.ConfigMap("plain"), &corev1.ServiceAccount{ObjectMeta: fixture.Meta("", "echoed")}, held)
	}
	e.Deploy(build())
	e.Tap.Reset()
	require.NoError(t, build().Destroy(t.Context()))
	var fetched []string
	for _, request := range e.Tap.Requests() {
		if request.Method == http.MethodGet && strings.Count(request.Path, "/") == 6 && strings.HasPrefix(request.Path, "/api/") {
			fetched = append(fetched, path.Base(request.Path))
		}
	}
	assert.Equal(t, []string{"held"}, fetched)
	seen, err := build().Observe(t.Context(), component.Gone)
	require.NoError(t, err)
	assert.Contains(t, seen.Message, "held is being deleted")
}

func TestAHookMayModifyWhatItHasRead(t *testing.T) {
	e := fixture.New(t, cp)
	c := set(e.Scope(), fixture.ConfigMap("settings", "level", "info"))
	e.Deploy(c)
	for range 2 {
		require.NoError(t, c.Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
			settings := fixture.ConfigMap("settings", "stale", "value")
			_, err := h.Get(ctx, settings)
			assert.Equal(t, map[string]string{"level": "info"}, settings.Data)
			settings.Data["level"] = "spoilt"
			return err
		}))
	}
}
