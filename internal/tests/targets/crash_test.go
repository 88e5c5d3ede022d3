package targets_test

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// Both clusters share one tap, so a crash ends the process for both. After it, the graph no longer names the target.
func TestACrashAtAnyWriteLeavesNothingOnATarget(t *testing.T) {
	e, there := fixture.New(t, hub), fixture.NewSerial(t, shoot)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "kubeconfig"), Data: map[string][]byte{"value": kubeconfigOf(t, shoot.Config())}})
	e.Options.Targets.WrapTransport = func(next http.RoundTripper) http.RoundTripper { return e.Tap.Config().WrapTransport(next) }
	pruned := func(s *kube.Scope) error {
		seen, err := s.Prune(t.Context())
		if err == nil && !seen.Done {
			return errors.New(seen.String())
		}
		return err
	}
	life := func() error {
		target := e.Scope().In("shoot", kube.Target{KubeconfigSecret: "kubeconfig", Namespace: there.Namespace})
		if err := configMap(target, "a", "").Deploy(t.Context()); err != nil {
			return err
		}
		return pruned(e.Scope())
	}
	for _, crash := range []func(*deploytest.Tap, int){(*deploytest.Tap).CrashBefore, (*deploytest.Tap).CrashAfter} {
		for n := 1; ; n++ {
			e.Restart()
			crash(e.Tap, n)
			if err := life(); !e.Tap.Crashed() {
				require.NoError(t, err)
				require.Greater(t, n, 6, "writes")
				break
			}

			e.Restart()
			require.NoError(t, pruned(e.Scope()), n)

			require.Empty(t, configMaps(t, shoot, there.Namespace), n)
			require.Empty(t, configMaps(t, hub, e.Namespace), n)
		}
	}
}
