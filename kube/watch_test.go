package kube_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// credentials answers every request with 401 while they are expired.
type credentials struct {
	next    http.RoundTripper
	expired *atomic.Bool
}

func (c credentials) RoundTrip(request *http.Request) (*http.Response, error) {
	if !c.expired.Load() {
		return c.next.RoundTrip(request)
	}
	reply := httptest.NewRecorder()
	reply.WriteHeader(http.StatusUnauthorized)
	return reply.Result(), nil
}

func TestExpiredCredentialsFailReconcilesAndReadinessUntilTheyAreRenewed(t *testing.T) {
	e := fixture.New(t, cp)
	var expired atomic.Bool
	cfg := rest.CopyConfig(cp.Config())
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper { return credentials{next, &expired} })
	e.RestartAs(cfg)
	deploy := func() error { return set(e.Scope(), fixture.ConfigMap("c")).Deploy(t.Context()) }
	require.NoError(t, deploy())

	expired.Store(true)
	e.Tap.DropWatches()
	e.Delete("c", &corev1.ConfigMap{})
	e.Eventually("the check fails", func() bool { return e.Cluster.CheckWatches(nil) != nil })
	err := deploy()
	assert.True(t, apierrors.IsUnauthorized(err), err)
	assert.Equal(t, "WatchDown", component.StatusOf(err).Reason)

	expired.Store(false)
	e.Eventually("the check passes", func() bool { return e.Cluster.CheckWatches(nil) == nil })
	require.NoError(t, deploy())
	assert.True(t, e.Exists("c", &corev1.ConfigMap{}))
}

func TestReadingAnObjectOfTheScopesOwnStartsNoWatch(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	e.Tap.Reset()
	require.NoError(t, e.Scope().Get(t.Context(), client.ObjectKey{Name: "c"}, &corev1.ConfigMap{}))
	assert.Empty(t, e.Tap.Requests())

	fixture.Edit(e, "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Labels = nil })
	e.Eventually("the object is still found without its label", func() bool {
		var live corev1.ConfigMap
		return !assert.NoError(t, e.Scope().Get(t.Context(), client.ObjectKey{Name: "c"}, &live)) || len(live.Labels) == 0
	})
}

func TestAStatusSubresourceThatSomeoneAddsIsNoticed(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(set(e.Scope(), crd, widget))
	fixture.Edit(e, crd.GetName(), &apiextensionsv1.CustomResourceDefinition{}, func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Versions[0].Subresources = &apiextensionsv1.CustomResourceSubresources{Status: &apiextensionsv1.CustomResourceSubresourceStatus{}}
	})
	e.Until(set(e.Scope(), crd, widget), component.Ready, health.ReasonNoStatus)
}

func TestAnObjectIsStillDestroyedOnceItsVersionIsNoLongerServed(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(setWith(e.Scope(), kube.Policy{}, crd, widget))
	fixture.Edit(e, crd.GetName(), &apiextensionsv1.CustomResourceDefinition{}, func(crd *apiextensionsv1.CustomResourceDefinition) {
		next := crd.Spec.Versions[0]
		next.Name, next.Storage, crd.Spec.Versions[0].Served = "v2", false, false
		crd.Spec.Versions = append(crd.Spec.Versions, next)
	})
	moved := widget.DeepCopy()
	moved.SetAPIVersion(widget.GroupVersionKind().Group + "/v2")
	e.Eventually("only the new version is served", func() bool {
		key := client.ObjectKey{Namespace: e.Namespace, Name: "one"}
		return cp.Client().Get(t.Context(), key, moved) == nil && cp.Client().Get(t.Context(), key, widget.DeepCopy()) != nil
	})
	settle(t, e, e.Scope().Destroy)
	assert.False(t, e.Exists("one", moved))
}
