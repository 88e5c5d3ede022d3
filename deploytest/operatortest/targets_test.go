package operatortest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func shootOf(s *kube.Scope) *kube.Scope {
	return s.In("shoot", kube.Target{KubeconfigSecret: "shoot", Namespace: s.Namespace() + "-shoot"})
}

// hub has the website in another cluster. The first spec also has a ConfigMap in each of two targets of its own cluster.
func hub(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	g, err := website(ctx, shootOf(s), o)
	if image := o.Spec["image"]; image == "nginx:1.28" {
		g.Add("beside", config(s.In("beside", kube.Target{Namespace: s.Namespace() + "-beside"}), "beside", image))
		g.Add("tenant", config(s.In("tenant", kube.Target{ServiceAccount: "deployer"}), "tenant", image))
	}
	return g, err
}

func TestAnOperatorWithTargetsKeepsThePromises(t *testing.T) {
	t.Parallel()
	s := subject{Options: optionsFor(hub), Specs: versions("image", "nginx:1.28", "nginx:1.29")}
	s.Sequence = "apply:0/crash-after:3-6 apply:1/no-kubeconfig drift:1 forge-record apply:0 migrate/lost-reply:1- delete/unreachable"
	result := operatortest.Check(t, cp, s)
	require.Nil(t, result.Violation, "%s", result.Violation)
	assert.Greater(t, result.Faults, 10)
}

// onShoot returns a subject whose faulty nodes are in another cluster.
func onShoot(faulty func(context.Context, *kube.Scope, *owner) []component.Deployer) func() subject {
	return func() subject {
		return withConfig(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
			return faulty(ctx, shootOf(s), o)
		})
	}
}

var bugsOnTargets = map[string]bug{
	"drift is not repaired": {
		promise: operatortest.SameAsFresh, replay: "apply:0 drift:0", says: `-shoot/once has "fixed-drifted"`,
		subject: onShoot(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
			return nodes(objects(s, "once", kube.Policy{CreateOnly: true}, fixture.ConfigMap("once", "value", "fixed")))
		}),
	},
	"a hook starts over after a crash": {
		promise: operatortest.NothingRepeats, replay: "apply:0/crash-before:1-", says: "-shoot/token was",
		subject: onShoot(startsOver),
	},
	"a hook needs a right that it does not declare": {
		promise: operatortest.BecomesReady, replay: "apply:0", says: "forbidden",
		subject: onShoot(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
			return nodes(config(s, "agent", "1"), onDeploy(func(ctx context.Context) error {
				return client.IgnoreNotFound(s.Get(ctx, client.ObjectKey{Name: "limits"}, &corev1.LimitRange{}))
			}))
		}),
	},
	"a hook makes an object with a client of its own": {
		promise: operatortest.NothingLeaks, replay: "apply:0 delete", says: "-shoot/stray is still there",
		subject: onShoot(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
			return nodes(config(s, "agent", "1"), onDeploy(func(ctx context.Context) error {
				return client.IgnoreAlreadyExists(cp.Client().Create(ctx, &corev1.ConfigMap{ObjectMeta: fixture.Meta(s.Namespace(), "stray")}))
			}))
		}),
	},
	"the kubeconfig's key is in an object": {
		promise: operatortest.SecretsStaySecret, replay: "apply:0", says: "under the key kubeconfig that is in ConfigMap",
		subject: onShoot(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
			kubeconfig := &corev1.Secret{}
			_ = cp.Client().Get(ctx, client.ObjectKey{Namespace: o.Namespace, Name: "shoot"}, kubeconfig) // Permissions are listed before it exists.
			_, key, _ := strings.Cut(string(kubeconfig.Data["kubeconfig"]), "client-key-data: ")
			return nodes(config(s, "agent", key))
		}),
	},
}

func TestEachSeededBugOnATargetIsCaught(t *testing.T) {
	t.Parallel()
	for name, b := range bugsOnTargets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := b.subject()
			s.Patience, s.Sequence = shortPatience, b.replay
			v := operatortest.Check(t, cp, s).Violation
			require.NotNil(t, v)
			assert.Equal(t, b.promise, v.Promise, v.String())
			assert.Contains(t, v.Detail, b.says)
		})
	}
}
