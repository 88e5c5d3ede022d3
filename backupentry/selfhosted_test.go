package backupentry_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// shootAuthorizer allows what Gardener allows a self-hosted shoot, for the lab's object.
type shootAuthorizer struct {
	*lab
	// isBehind keeps the authorizer from learning that the object exists.
	isBehind atomic.Bool
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (a *shootAuthorizer) config() *rest.Config {
	cfg := rest.CopyConfig(cp.Config())
	cfg.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if !a.allows(r) {
				return &http.Response{StatusCode: http.StatusForbidden, Body: http.NoBody, Request: r}, nil
			}
			return next.RoundTrip(r)
		})
	})
	return cfg
}

func (a *shootAuthorizer) allows(r *http.Request) bool {
	selector := r.URL.Query().Get("fieldSelector")
	if !strings.Contains(r.URL.Path, "/backup") || r.Method == http.MethodPost || strings.Contains(selector, "spec.shootRef.name=shop") {
		return true
	}
	_, err := a.get()
	return err == nil && !a.isBehind.Load() && (strings.HasSuffix(r.URL.Path, "/"+a.name) || selector == "metadata.name="+a.name)
}

func (l *lab) selfHosted() deployer {
	ref := &corev1.ObjectReference{Namespace: l.name, Name: "shop"}
	if l.kind.name == core.name {
		return backupentry.NewCore(l.scope(), backupentry.CoreValues{Name: l.name, BucketName: "old", ShootRef: ref, OwnerReference: shoot})
	}
	return backupentry.NewCoreBucket(l.scope(), backupentry.CoreBucketValues{
		Name: l.name, Type: "s3", Region: "eu", ShootRef: ref, CredentialsRef: corev1.ObjectReference{Name: "keys"},
	})
}

func eachSelfHosted(t *testing.T, test func(*testing.T, *shootAuthorizer)) {
	t.Parallel()
	for _, k := range []kind{core, coreBucket} {
		t.Run(k.name, func(t *testing.T) {
			a := &shootAuthorizer{lab: newLab(t, k, kube.WithoutRecord())}
			a.restart(a.config())
			test(t, a)
		})
	}
}

func TestRightsOfASelfHostedShootAreEnough(t *testing.T) {
	life := func(t *testing.T, l *lab) {
		changes, err := l.selfHosted().(component.Planner).Plan(l.ctx)
		require.NoError(t, err)
		assert.Len(t, changes, 1)
		l.deploy(l.selfHosted())
		for range 2 {
			l.destroy(l.selfHosted())
		}
		l.restore(l.selfHosted(), nil)
		assert.Contains(t, l.operations(), "Reconcile Delete Re")
	}
	t.Run("watching", func(t *testing.T) {
		eachSelfHosted(t, func(t *testing.T, a *shootAuthorizer) {
			life(t, a.lab)
			a.tap.Reset()
			a.deploy(a.selfHosted())
			for _, request := range a.tap.Requests() {
				assert.True(t, request.Watch, "%s while idle", request)
			}
		})
	})
	t.Run("plain client", func(t *testing.T) {
		eachSelfHosted(t, func(t *testing.T, a *shootAuthorizer) {
			plain, err := client.New(a.config(), client.Options{Scheme: scheme})
			require.NoError(t, err)
			a.cluster, err = kube.FromClient(plain, kube.Options{Name: a.name, PollInterval: patience / 1000, WaitTimeout: patience})
			require.NoError(t, err)
			life(t, a.lab)
		})
	})
}

func TestRefusalIsNotTakenForAbsence(t *testing.T) {
	eachSelfHosted(t, func(t *testing.T, a *shootAuthorizer) {
		a.isBehind.Store(true)
		a.script(backupentrytest.Behavior{Hold: true})
		require.NoError(t, a.selfHosted().Deploy(a.ctx))
		assert.Positive(t, a.awaitStatus(a.selfHosted(), component.Ready, "Processing").RetryAfter, "no event will come")

		err := a.selfHosted().Destroy(a.ctx)
		assert.True(t, apierrors.IsForbidden(err), "%v", err)
		a.requireKept()
	})
}
