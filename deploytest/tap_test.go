package deploytest_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
)

func tapped(t *testing.T) (tap *deploytest.Tap, c client.WithWatch, namespace string) {
	t.Helper()
	tap = deploytest.NewTap(cp.Config())
	return tap, newClient(t, tap.Config()), cp.Namespace(t)
}

func watchConfigMaps(t *testing.T, c client.WithWatch, namespace string, opts metav1.ListOptions) watch.Interface {
	t.Helper()
	w, err := c.Watch(t.Context(), &corev1.ConfigMapList{}, &client.ListOptions{Namespace: namespace, Raw: &opts})
	require.NoError(t, err)
	t.Cleanup(w.Stop)
	return w
}

// next returns the zero event if the watch has ended.
func next(t *testing.T, w watch.Interface) watch.Event {
	t.Helper()
	select {
	case event := <-w.ResultChan():
		return event
	case <-time.After(patience):
		require.FailNow(t, "the watch is silent")
		return watch.Event{}
	}
}

func TestTapTellsWritesFromOtherRequests(t *testing.T) {
	tap, c, ns := tapped(t)
	require.NoError(t, c.Create(t.Context(), configMap(ns, "a")))
	path := "/api/v1/namespaces/" + ns + "/configmaps"
	assert.Equal(t, []deploytest.Request{{Method: http.MethodPost, Path: path}}, tap.Writes())

	tap.Reset()
	asJSON := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"namespace": ns, "name": "a"},
	}}
	require.NoError(t, c.Create(t.Context(), configMap(ns, "b"), client.DryRunAll))
	require.NoError(t, c.Delete(t.Context(), configMap(ns, "a"), client.DryRunAll))
	require.NoError(t, c.Delete(t.Context(), asJSON, client.DryRunAll))
	require.NoError(t, c.Create(t.Context(), &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: ns}}))
	watchConfigMaps(t, c, ns, metav1.ListOptions{})
	assert.Empty(t, tap.Writes())
	assert.Contains(t, tap.Requests(), deploytest.Request{Method: http.MethodGet, Path: path, Watch: true})
	assert.Contains(t, tap.Requests(), deploytest.Request{Method: http.MethodDelete, Path: path + "/a", DryRun: true})
}

func TestTapFaultsStrikeTheNthWrite(t *testing.T) {
	failWith := func(code int) func(*deploytest.Tap, int) {
		return func(tap *deploytest.Tap, n int) { tap.Fail(n, code) }
	}
	for name, tc := range map[string]struct {
		arm             func(*deploytest.Tap, int)
		reason          metav1.StatusReason
		is              error
		stored, crashed bool
	}{
		"crash before": {arm: (*deploytest.Tap).CrashBefore, crashed: true},
		"crash after":  {arm: (*deploytest.Tap).CrashAfter, crashed: true, stored: true},
		"lost reply":   {arm: (*deploytest.Tap).LoseReply, is: io.ErrUnexpectedEOF, stored: true},
		"409":          {arm: failWith(http.StatusConflict), reason: metav1.StatusReasonConflict},
		"429":          {arm: failWith(http.StatusTooManyRequests), reason: metav1.StatusReasonTooManyRequests},
		"500":          {arm: failWith(http.StatusInternalServerError), reason: metav1.StatusReasonInternalError},
	} {
		t.Run(name, func(t *testing.T) {
			tap, c, ns := tapped(t)
			require.NoError(t, c.Create(t.Context(), configMap(ns, "uncounted")))
			tc.arm(tap, 2)
			require.NoError(t, c.Create(t.Context(), configMap(ns, "first")))
			assert.False(t, tap.Crashed())

			err := c.Create(t.Context(), configMap(ns, "second"))
			require.Error(t, err)
			if tc.is != nil {
				require.ErrorIs(t, err, tc.is)
			}
			assert.Equal(t, tc.reason, apierrors.ReasonForError(err))
			assert.Equal(t, tc.stored, exists(t, configMap(ns, "second")))
			assert.Equal(t, tc.crashed, tap.Crashed())
			assert.Equal(t, tc.crashed, c.List(t.Context(), &corev1.ConfigMapList{}, client.InNamespace(ns)) != nil)
			assert.Equal(t, tc.crashed, c.Create(t.Context(), configMap(ns, "third")) != nil)
		})
	}
}

func TestTapCrashStopsParallelWritesAndWatches(t *testing.T) {
	tap, c, ns := tapped(t)
	w := watchConfigMaps(t, c, cp.Namespace(t), metav1.ListOptions{})
	tap.CrashAfter(3)
	var wg sync.WaitGroup
	for i := range 10 {
		wg.Go(func() { _ = c.Create(t.Context(), configMap(ns, strconv.Itoa(i))) })
	}
	wg.Wait()

	var stored corev1.ConfigMapList
	require.NoError(t, cp.Client().List(t.Context(), &stored, client.InNamespace(ns)))
	assert.Len(t, stored.Items, 3)
	assert.Len(t, tap.Writes(), 3)
	assert.Zero(t, next(t, w))
}

func TestTapRunsAHookBeforeTheWrite(t *testing.T) {
	tap, c, ns := tapped(t)
	tap.Before(1, func() { create(t, configMap(ns, "raced")) })
	assert.True(t, apierrors.IsAlreadyExists(c.Create(t.Context(), configMap(ns, "raced"))))
}

func TestTapRefusesAWriteNumberBelowOne(t *testing.T) {
	assert.Panics(t, func() { deploytest.NewTap(cp.Config()).CrashBefore(0) })
}

func TestTapDeliversHeldEventsInOrder(t *testing.T) {
	tap, c, ns := tapped(t)
	w := watchConfigMaps(t, c, ns, metav1.ListOptions{})
	release := tap.HoldWatches()
	create(t, configMap(ns, "a"))
	create(t, configMap(ns, "b"))
	assert.Never(t, func() bool {
		select {
		case <-w.ResultChan():
			return true
		default:
			return false
		}
	}, 200*time.Millisecond, tick)

	release()
	release()
	for _, name := range []string{"a", "b"} {
		assert.Equal(t, name, next(t, w).Object.(*corev1.ConfigMap).Name)
	}
}

func TestTapLetsAStreamedListThroughAHold(t *testing.T) {
	tap, c, ns := tapped(t)
	create(t, configMap(ns, "a"))
	defer tap.HoldWatches()()
	w, err := c.Watch(t.Context(), &corev1.ConfigMapList{}, &client.ListOptions{Namespace: ns, Raw: &metav1.ListOptions{
		SendInitialEvents: new(true), AllowWatchBookmarks: true, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan,
	}})
	if apierrors.IsInvalid(err) && strings.Contains(err.Error(), "WatchList feature gate") {
		t.Skip("this version of the API server does not stream lists")
	}
	require.NoError(t, err)
	defer w.Stop()
	assert.Equal(t, watch.Added, next(t, w).Type)
	assert.Equal(t, watch.Bookmark, next(t, w).Type)

	create(t, configMap(ns, "withheld"))
	tap.DropWatches()
	assert.Zero(t, next(t, w))
}

func TestTapExpiresOnlyOpenWatches(t *testing.T) {
	tap, c, ns := tapped(t)
	w := watchConfigMaps(t, c, ns, metav1.ListOptions{})
	tap.ExpireWatches()
	event := next(t, w)
	require.Equal(t, watch.Error, event.Type)
	assert.True(t, apierrors.IsResourceExpired(apierrors.FromObject(event.Object)))
	assert.Zero(t, next(t, w))

	w = watchConfigMaps(t, c, ns, metav1.ListOptions{})
	create(t, configMap(ns, "a"))
	assert.Equal(t, watch.Added, next(t, w).Type)
}
