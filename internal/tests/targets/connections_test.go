package targets_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

func TestANewTokenOpensNoWatch(t *testing.T) {
	op := newOperator(t, options{})
	addAccount(op.there, "agent", onConfigMaps)
	op.setKubeconfig("kubeconfig", tokenOf(t, shoot, op.there.Namespace, "agent"))
	op.start().deploy(spec{"objects": "a"})
	op.sent.take()

	op.setKubeconfig("kubeconfig", tokenOf(t, shoot, op.there.Namespace, "agent"))
	op.setKubeconfig("second", tokenOf(t, shoot, op.there.Namespace, "agent"))
	op.create("neighbour", spec{"objects": "b", "secret": "second"})
	op.ready("neighbour")
	op.step()

	sent := op.sent.take()
	assert.Len(t, matching(sent, "selfsubjectreviews"), 2)
	assert.Empty(t, matching(sent, "labelSelector"), "lists and watches")
}

func matching(all []string, text string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return !strings.Contains(one, text) })
}

func TestTheCacheOfOneIdentityAnswersNoOther(t *testing.T) {
	op := newOperator(t, options{})
	op.opts.Build = func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		return component.NewGraph(), op.target(s, o).Get(ctx, client.ObjectKey{Name: "private"}, &corev1.Secret{})
	}
	op.there.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "private")})
	addAccount(op.there, "reader", onConfigMaps, fixture.Rule("", "secrets", "get", "list", "watch"))
	addAccount(op.there, "other", onConfigMaps)
	reader := tokenOf(t, shoot, op.there.Namespace, "reader")
	op.setKubeconfig("reader", reader)
	op.setKubeconfig("other", tokenOf(t, shoot, op.there.Namespace, "other"))
	reader.BearerToken = reader.BearerToken[:strings.LastIndex(reader.BearerToken, ".")] + ".Zm9yZ2Vk"
	op.setKubeconfig("forged", reader)
	op.start().deploy(spec{"secret": "reader"})
	op.create("admin", spec{})
	op.ready("admin")

	op.create("other", spec{"secret": "other"})
	op.create("impersonated", spec{"account": "other"})
	op.create("forged", spec{"secret": "forged"})
	op.set("secret", "other")

	op.await("other", "forbidden")
	op.await("impersonated", "forbidden")
	op.await("forged", "TargetUnreachable", "Unauthorized")
	op.await("o", "forbidden")
}

func TestANewAddressIsNoticed(t *testing.T) {
	op := newOperator(t, options{})
	addAccount(op.there, "agent", onConfigMaps)
	token := tokenOf(t, shoot, op.there.Namespace, "agent")
	first, cfg := newRelay(t, token)
	op.setKubeconfig("kubeconfig", cfg)
	op.start().deploy(spec{"objects": "a"})

	second, cfg := newRelay(t, token)
	op.setKubeconfig("kubeconfig", cfg)

	op.Eventually("only the new address is in use", func() bool { return first.open.Load() == 0 && second.open.Load() > 0 })
	op.step()
}

func TestASecretThatNamesAnotherClusterIsAnErrorWithAWayOut(t *testing.T) {
	for name, hasOnlyARole := range map[string]bool{"administrator": false, "an account with a Role": true} {
		t.Run(name, func(t *testing.T) {
			op := newOperator(t, options{})
			require.NoError(t, hub.Client().Create(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", op.there.Namespace)}))
			leadTo := func(cp *deploytest.ControlPlane) {
				if hasOnlyARole {
					op.setKubeconfig("kubeconfig", cp.User(t, op.there.Namespace, onConfigMaps))
				} else {
					op.setKubeconfig("kubeconfig", cp.Config())
				}
			}
			leadTo(shoot)
			op.start().deploy(spec{"objects": "a"})

			leadTo(hub)
			op.await("o", "TargetMoved", reconciler.AbandonAnnotation)
			assert.Empty(t, configMaps(t, hub, op.there.Namespace))

			leadTo(shoot)
			op.ready("o")

			leadTo(hub)
			op.await("o", "TargetMoved")
			op.annotate(reconciler.AbandonAnnotation, "true")
			op.ready("o")
			assert.Equal(t, []string{"a", "record"}, configMaps(t, hub, op.there.Namespace))
			assert.Equal(t, []string{"a", "record"}, op.onShoot())
		})
	}
}

func TestALostRecordIsNoMove(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	op.stop()
	op.there.Delete(op.there.Records()[0].Name, &corev1.ConfigMap{})
	_, cfg := newRelay(t, shoot.Config())
	op.setKubeconfig("kubeconfig", cfg)

	op.start().step()

	assert.Equal(t, []string{"a", "record"}, op.onShoot())
}

func TestTwoHubsDoNotOwnEachOthersObjects(t *testing.T) {
	t.Parallel()
	there, namespace := shoot.Namespace(t), hub.Namespace(t)
	scopeOn := func(cp *deploytest.ControlPlane) *kube.Scope {
		cluster, err := kube.FromConfig(t.Context(), cp.Config(), kube.Options{Name: fixture.Operator})
		require.NoError(t, err)
		return cluster.Scope(namespace, "o")
	}
	require.NoError(t, shoot.Client().Create(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", namespace)}))
	first, second, target := scopeOn(hub), scopeOn(shoot), kube.Target{Config: shoot.Config(), Namespace: there}
	require.NoError(t, configMap(first.In("t", target), "a", "first").Deploy(t.Context()))

	require.NoError(t, configMap(second.In("t", target), "b", "second").Deploy(t.Context()))
	require.ErrorIs(t, configMap(second.In("t", target), "a", "second").Deploy(t.Context()), component.ErrNotOurs)
	seen, err := second.Destroy(t.Context())

	require.NoError(t, err)
	require.True(t, seen.Done)
	assert.Equal(t, []string{"a", "record"}, configMaps(t, shoot, there))
}

func TestAnOperatorWithOnlyARoleHasTargets(t *testing.T) {
	op := newOperator(t, options{})
	sample := &owner{ObjectMeta: fixture.Meta(op.Namespace, "o"), Spec: spec{"objects": "a"}}
	needs, err := reconciler.Permissions(t.Context(), op.Cluster, op.opts, sample)
	require.NoError(t, err)
	op.config = hub.User(t, op.Namespace, needs.In(op.Namespace).Rules()...)

	op.start().deploy(sample.Spec)
	op.config = hub.Config() // A further right must not change the mark.
	op.start().step()
	op.remove("o")

	assert.Empty(t, op.onShoot())
}

func TestAnUnsafeKubeconfigIsRefusedAndNotQuoted(t *testing.T) {
	op := newOperator(t, options{}).start()
	fixture.Edit(op.Env, "kubeconfig", &corev1.Secret{}, func(s *corev1.Secret) {
		s.Data["value"] = bytes.Replace(s.Data["value"], []byte("  user:\n"), []byte("  user:\n    tokenFile: /no/such/file\n"), 1)
	})

	op.create("o", spec{"objects": "a"})

	assert.NotContains(t, op.await("o", "Secret "+op.Namespace+"/kubeconfig", "tokenFile is refused", "AllowFiles"), "/no/such")
	assert.Empty(t, op.sent.take())
	op.remove("o")
}

func TestAnotherProgramsPagesDoNotReachTheStatus(t *testing.T) {
	op := newOperator(t, options{}).start()
	var isRedirected atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { isRedirected.Store(true) }))
	t.Cleanup(elsewhere.Close)
	for name, handler := range map[string]http.HandlerFunc{
		"page": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			http.Error(w, "internal page", http.StatusServiceUnavailable)
		},
		"redirect": http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP,
	} {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		op.setKubeconfig(name, &rest.Config{Host: server.URL})
		op.create(name, spec{"objects": "a", "secret": name})
		assert.NotContains(t, op.await(name, "TargetUnreachable"), "internal page")
	}
	assert.False(t, isRedirected.Load())
}

func TestAnAuthorsConfigIsPooledAndItsTargetEmptied(t *testing.T) {
	op := newOperator(t, options{})
	op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		if o.Spec["has"] == "nothing" {
			return g, nil
		}
		target := s.In("shoot", kube.Target{Config: shoot.Config(), Namespace: op.there.Namespace})
		if o.Spec["has"] == "objects" {
			g.Add("a", configMap(target, "a", ""))
		}
		return g, nil
	}
	op.start().deploy(spec{"has": "objects"})
	op.sent.take()
	op.step()
	assert.Empty(t, op.sent.take())

	op.set("has", "nothing")
	op.ready("o")
	assert.Empty(t, op.onShoot(), "through the connection that the process had")

	op.set("has", "objects")
	op.ready("o")
	op.stop()
	op.set("has", "nothing")
	op.start().await("o", "call Scope.In", reconciler.AbandonAnnotation)
	op.set("has", "only the target")
	op.ready("o")
	assert.Empty(t, op.onShoot())
}

func TestANewNamespaceDoesNotHideAnotherCluster(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	op.setKubeconfig("other", hub.Config())
	elsewhere := hub.Namespace(t)

	op.set("secret", "other", "namespace", elsewhere)
	op.await("o", "TargetMoved")

	assert.Empty(t, configMaps(t, hub, elsewhere))
	op.set("secret", "", "namespace", "")
	op.ready("o")
}

func TestAnOwnerWritesWithItsOwnToken(t *testing.T) {
	op := newOperator(t, options{})
	addAccount(op.there, "agent", onConfigMaps)
	own := tokenOf(t, shoot, op.there.Namespace, "agent")
	op.setKubeconfig("kubeconfig", own)
	op.setKubeconfig("second", tokenOf(t, shoot, op.there.Namespace, "agent"))
	var isRevoked atomic.Bool
	op.Options.Targets.WrapTransport = func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if isRevoked.Load() && strings.HasSuffix(r.Header.Get("Authorization"), own.BearerToken) {
				r = r.Clone(r.Context())
				r.Header.Set("Authorization", "Bearer revoked")
			}
			return next.RoundTrip(r)
		})
	}
	op.start().deploy(spec{"objects": "a"})
	op.create("neighbour", spec{"objects": "b", "secret": "second"})
	op.ready("neighbour")

	isRevoked.Store(true)
	op.set("value", "new")

	op.await("o", "refuses the credentials in Secret kubeconfig")
	op.there.Delete("b", &corev1.ConfigMap{})
	op.Eventually("the neighbour is still served", func() bool { return op.there.Exists("b", &corev1.ConfigMap{}) })
}
