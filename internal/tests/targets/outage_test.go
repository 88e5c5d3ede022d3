package targets_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// deployBehindRelay returns an operator whose owner "o" is ready.
func deployBehindRelay(t *testing.T) (*operator, *relay) {
	t.Helper()
	op := newOperator(t, options{})
	r, cfg := newRelay(t, shoot.Config())
	op.setKubeconfig("relay", cfg)
	op.start().deploy(spec{"objects": "a", "secret": "relay"})
	return op, r
}

func TestASilentTargetHoldsNoWorker(t *testing.T) {
	op, r := deployBehindRelay(t)
	op.sent.take()
	resume := r.fallSilent(t)
	op.set("value", "2")
	op.Eventually("the step waits for the target", func() bool { return len(op.sent.take()) > 0 })

	op.create("neighbour", spec{"objects": "b"})
	op.ready("neighbour")

	waiting := fixture.Get(op.Env, "o", &owner{})
	assert.Less(t, waiting.Status.Conditions[0].ObservedGeneration, waiting.Generation, "the first step is still waiting")
	op.set("value", "3")
	resume()
	op.ready("o")
	assert.Equal(t, "3", fixture.Get(op.there, "a", &corev1.ConfigMap{}).Data["value"])
}

func TestAnIdleOwnerReportsASilentTargetAndItsReturn(t *testing.T) {
	fixture.SkipIfShort(t)
	op, r := deployBehindRelay(t)

	resume := r.fallSilent(t)
	op.await("o", "TargetUnreachable", "the target shoot cannot be reached")

	resume()
	op.ready("o")
}

func TestADeletionWaitsForItsTarget(t *testing.T) {
	unreachable := func(_ *operator, r *relay) func() { return r.die() }
	withoutSecret := func(op *operator, _ *relay) func() {
		secret := fixture.Get(op.Env, "relay", &corev1.Secret{})
		op.Delete("relay", &corev1.Secret{})
		op.await("o", "AwaitingKubeconfig")
		return func() { op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "relay"), Data: secret.Data}) }
	}
	for cause, fail := range map[string]func(*operator, *relay) (mend func()){"cannot be reached": unreachable, "waits for its kubeconfig": withoutSecret} {
		for _, end := range []string{"mended", "abandoned", "gone"} {
			t.Run(cause+"/"+end, func(t *testing.T) {
				op, r := deployBehindRelay(t)
				mend := fail(op, r)

				op.Delete("o", &owner{})
				op.await("o", "Deleting", cause, reconciler.AbandonAnnotation)

				switch end {
				case "mended":
					mend()
				case "abandoned":
					op.annotate(reconciler.AbandonAnnotation, "true")
				default:
					op.set("gone", "true")
				}
				op.awaitGone("o")
				assert.Equal(t, end == "mended", len(op.onShoot()) == 0)
				assert.Empty(t, configMaps(t, hub, op.Namespace))
			})
		}
	}
}

func TestATargetThatWasNeverReachedHoldsNothingUp(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.create("o", spec{"objects": "a", "secret": "absent"})
	op.await("o", "AwaitingKubeconfig", "Secret "+op.Namespace+"/absent")

	op.set("off", "true")
	op.ready("o")

	op.set("off", "")
	op.await("o", "AwaitingKubeconfig")
	op.remove("o")
}

func TestATargetThatHasLeftIsWaitedFor(t *testing.T) {
	op, r := deployBehindRelay(t)
	r.die()

	op.set("objects", "")
	op.await("o", "TargetUnreachable", reconciler.AbandonAnnotation)

	op.annotate(reconciler.AbandonAnnotation, "true")
	op.ready("o")
	assert.Empty(t, configMaps(t, hub, op.Namespace))
}

// The control plane has no namespace controller, so the test deletes in its stead.
func TestADeletedNamespaceEmptiesTheTargetThroughTheOpenConnection(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	require.NoError(t, hub.Client().Delete(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", op.Namespace)}))
	op.Eventually("nothing can be created", func() bool {
		probe := &corev1.ConfigMap{ObjectMeta: fixture.Meta(op.Namespace, "probe")}
		return apierrors.IsForbidden(hub.Client().Create(t.Context(), probe, client.DryRunAll))
	})

	require.NoError(t, client.IgnoreNotFound(hub.Client().Delete(t.Context(), &corev1.Secret{ObjectMeta: fixture.Meta(op.Namespace, "kubeconfig")})))
	require.NoError(t, client.IgnoreNotFound(hub.Client().Delete(t.Context(), &owner{ObjectMeta: fixture.Meta(op.Namespace, "o")})))

	op.awaitGone("o")
	assert.Empty(t, op.onShoot())
}

func TestTheWayToATargetGoesAfterIt(t *testing.T) {
	for _, how := range []string{"deleted", "switched off", "pruned"} {
		t.Run(how, func(t *testing.T) {
			op := newOperator(t, options{})
			// No node depends on another, so only the guard keeps the order.
			op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
				g, isOn := component.NewGraph(), o.Spec["is"] != "switched off"
				if o.Spec["is"] == "pruned" {
					return g, nil
				}
				access := append(accountObjects(op.Namespace, "tenant", onConfigMaps),
					&corev1.Secret{ObjectMeta: fixture.Meta("", "made"), Data: map[string][]byte{"kubeconfig": kubeconfigOf(t, shoot.Config())}})
				g.Add("access", component.When(isOn, resources.New(s, resources.Values{Name: "access", Objects: access})))
				g.Add("local", component.When(isOn, configMap(s.In("local", kube.Target{ServiceAccount: "tenant"}), "a", "")))
				g.Add("remote", component.When(isOn, configMap(s.In("remote", kube.Target{KubeconfigSecret: "made", Namespace: op.there.Namespace}), "a", "")))
				return g, nil
			}
			op.start().deploy(spec{"is": "on"})
			// A finalizer makes the targets slower than the rest.
			for _, e := range []*fixture.Env{op.Env, op.there} {
				fixture.Edit(e, "a", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = []string{"example.com/slow"} })
			}

			if how == "deleted" {
				op.Delete("o", &owner{})
			} else {
				op.set("is", how)
			}
			op.await("o", "example.com/slow")
			assert.True(t, op.Exists("made", &corev1.Secret{}))
			assert.True(t, op.Exists("tenant", &rbacv1.RoleBinding{}))
			for _, e := range []*fixture.Env{op.Env, op.there} {
				fixture.Edit(e, "a", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Finalizers = nil })
			}

			if how == "deleted" {
				op.awaitGone("o")
			} else {
				op.ready("o")
			}
			assert.Empty(t, op.onShoot())
			assert.False(t, op.Exists("a", &corev1.ConfigMap{}))
			assert.False(t, op.Exists("made", &corev1.Secret{}))
			assert.False(t, op.Exists("tenant", &rbacv1.RoleBinding{}))
		})
	}
}

func TestAnErrorThatVariesKeepsItsBackOff(t *testing.T) {
	requireBackOff(t, errors.New)
}

func TestAWarningThatVariesKeepsItsTimer(t *testing.T) {
	requireBackOff(t, func(text string) error {
		return &component.PendingError{Observation: component.Observation{Message: text, Warning: true, RetryAfter: time.Hour}}
	})
}

func requireBackOff(t *testing.T, failure func(text string) error) {
	t.Helper()
	var builds atomic.Int32
	op := newOperator(t, options{
		Controller: controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Hour, time.Hour)},
		Build: func(_ context.Context, _ *kube.Scope, o *owner) (*component.Graph, error) {
			if o.Name != "o" {
				return component.NewGraph(), nil
			}
			return nil, failure(fmt.Sprintf("request %d has failed", builds.Add(1)))
		},
	}).start()
	op.create("o", spec{})
	op.await("o", "has failed")

	// Each neighbour gives a loop the time for further steps.
	for i := range 15 {
		op.create("neighbour"+strconv.Itoa(i), spec{})
		op.ready("neighbour" + strconv.Itoa(i))
	}

	assert.LessOrEqual(t, builds.Load(), int32(6), "only the finalizer, the first status and the record start a step")
}

func TestAnAbandonedTargetLetsGoWhateverItAnswers(t *testing.T) {
	for _, code := range []int{http.StatusInternalServerError, http.StatusBadRequest, http.StatusOK} {
		t.Run(strconv.Itoa(code), func(t *testing.T) {
			op := newOperator(t, options{})
			var isBroken atomic.Bool
			op.Options.Targets.WrapTransport = func(next http.RoundTripper) http.RoundTripper {
				return roundTripper(func(r *http.Request) (*http.Response, error) {
					if !isBroken.Load() {
						return next.RoundTrip(r)
					}
					return &http.Response{StatusCode: code, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("<html>")), Request: r}, nil
				})
			}
			op.start().deploy(spec{"objects": "a"})
			isBroken.Store(true)

			op.Delete("o", &owner{})
			op.await("o", "Deleting", reconciler.AbandonAnnotation)
			op.annotate(reconciler.AbandonAnnotation, "true")

			op.awaitGone("o")
		})
	}
}
