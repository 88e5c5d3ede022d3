package cache

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	dto "github.com/prometheus/client_model/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
)

var settings = object.Ref{GroupVersionKind: object.ConfigMap.WithVersion("v1"), NamespacedName: types.NamespacedName{Namespace: "ns", Name: "settings"}}

var ours = labels.Set{"deploykit.io/operator": "op"}

// server has one labelled object, and fails as it is told to.
type server struct {
	mu      sync.Mutex
	version string
	// refuse and spoil, if set, decide about each request for a namespace, and about each watch that has opened.
	refuse  func(ctx context.Context, namespace string) error
	spoil   func(*watch.RaceFreeFakeWatcher)
	watches []*watch.RaceFreeFakeWatcher
	log     strings.Builder
}

func (s *server) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	for _, w := range s.watches {
		w.Stop()
	}
}

func (s *server) admit(ctx context.Context, namespace string) error {
	s.mu.Lock()
	refuse := s.refuse
	s.mu.Unlock()
	if refuse == nil {
		return nil
	}
	return refuse(ctx, namespace)
}

func (s *server) ListPage(ctx context.Context, _ schema.GroupVersionKind, namespace string, _ metav1.ListOptions) ([]*object.Live, metav1.ListMeta, error) {
	if err := s.admit(ctx, namespace); err != nil {
		return nil, metav1.ListMeta{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	u := settings.Empty()
	u.SetLabels(ours)
	u.SetResourceVersion(s.version)
	return []*object.Live{object.NewLive(u)}, metav1.ListMeta{ResourceVersion: s.version}, nil
}

func (s *server) Watch(ctx context.Context, _ schema.GroupVersionKind, namespace string, _ metav1.ListOptions) (watch.Interface, error) {
	if err := s.admit(ctx, namespace); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	w := watch.NewRaceFreeFake()
	if s.watches = append(s.watches, w); s.spoil != nil {
		s.spoil(w)
	}
	return w, nil
}

func getStrangers(_ context.Context, ref object.Ref) (*object.Live, error) {
	u := ref.Empty()
	u.SetResourceVersion("1000")
	return object.NewLive(u), nil
}

func (*server) Forget(schema.GroupKind)            {}
func (*server) Probe(schema.GroupVersionKind) bool { return false }
func (*server) ForgetStatus(schema.GroupKind) bool { return false }

func newCache(t *testing.T) (*Cache[string], *server) {
	t.Helper()
	s := &server{version: "100"}
	c, err := New[string](t.Context(), Config{
		Get: getStrangers, Server: s, Kinds: s, Selector: ours.AsSelector(), Operator: "op",
		Log: funcr.New(func(_, line string) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.log.WriteString(line)
		}, funcr.Options{}),
	})
	require.NoError(t, err)
	return c, s
}

// pass lets time pass in a synctest bubble.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func watchesDownNow(t *testing.T) int {
	t.Helper()
	var metric dto.Metric
	require.NoError(t, watchesDown.WithLabelValues("op", "ConfigMap").Write(&metric))
	return int(metric.GetGauge().GetValue())
}

func TestAWatchThatIsDownForLongFailsReadsUntilItIsUpAgain(t *testing.T) {
	for cause, breakIt := range map[string]func(*server, chan struct{}){
		"token expired": func(s *server, _ chan struct{}) {
			s.refuse = func(context.Context, string) error { return apierrors.NewUnauthorized("token expired") }
		},
		"storage is broken": func(s *server, _ chan struct{}) {
			s.spoil = func(w *watch.RaceFreeFakeWatcher) {
				w.Error(&apierrors.NewInternalError(errors.New("storage is broken")).ErrStatus)
			}
		},
		"connection to the API server was lost": func(s *server, fixed chan struct{}) {
			s.refuse = func(context.Context, string) error { <-fixed; return nil }
		},
	} {
		t.Run(cause, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, s := newCache(t)
				read := func() (*object.Live, error) { return c.Get(t.Context(), "reader", settings, Labelled) }
				_, err := read()
				require.NoError(t, err)
				var enqueued atomic.Int32
				c.SubscribeAll(func(string) { enqueued.Add(1) })

				fixed := make(chan struct{})
				s.change(func() { breakIt(s, fixed) })
				pass(staleAfter - time.Second)
				_, err = read()
				assert.NoError(t, errors.Join(err, c.Check()), "a short outage is ridden out")

				pass(2 * time.Second)
				_, err = read()
				assert.ErrorContains(t, err, cause)
				assert.False(t, component.IsTerminal(err))
				assert.ErrorContains(t, c.Check(), "the watch on ConfigMap has been down")
				assert.Equal(t, 1, watchesDownNow(t))
				assert.EqualValues(t, 1, enqueued.Load())

				// Meanwhile etcd has been restored from a snapshot.
				s.change(func() { s.refuse, s.spoil, s.version = nil, nil, "7" })
				close(fixed)
				pass(staleAfter)
				live, err := read()
				require.NoError(t, errors.Join(err, c.Check()))
				assert.Equal(t, "7", live.ResourceVersion())
				assert.Zero(t, watchesDownNow(t))
				assert.EqualValues(t, 3, enqueued.Load(), "for the outage, for the object, and for the recovery")
				assert.Regexp(t, "A watch is down.*"+cause+".*A watch is up again", s.log.String())
			})
		})
	}
}

func TestARefusalOfAClusterWideWatchIsNotRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, s := newCache(t)
		s.refuse = func(_ context.Context, namespace string) error {
			if namespace == "ns" {
				return nil
			}
			return apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("only in ns"))
		}
		far := settings
		far.Namespace = "far"
		_, err := c.Get(t.Context(), "reader", settings, Labelled)
		require.NoError(t, err)
		_, err = c.Get(t.Context(), "reader", far, Labelled)
		require.True(t, apierrors.IsForbidden(err))

		s.change(func() { s.refuse = nil })
		_, err = c.Get(t.Context(), "reader", far, Labelled)
		require.NoError(t, err)
		assert.NotNil(t, c.running(byKind(far)))
	})
}

func TestNothingIsKeptOfObjectsThatNobodyReadsAnyMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := newCache(t)
		for i := range 20 {
			foreign := settings
			foreign.Name = fmt.Sprint("foreign-", i)
			for _, from := range []Source{Server, Confirmed, Any}[:1+i%3] {
				_, err := c.Get(t.Context(), "reader", foreign, from)
				require.NoError(t, err)
			}
		}
		c.Retain("reader", func(object.Ref) bool { return false })
		synctest.Wait()
		assert.Len(t, c.informers, 1)
		assert.Empty(t, c.running(byKind(settings)).invalid)
		assert.Empty(t, c.readers)
		assert.Empty(t, c.audiences)
	})
}

func TestWhileTheServerIsDownOnlyAFewWatchesDial(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const objects = 200
		c, s := newCache(t)
		for i := range objects {
			// As if the server refused wide watches.
			ref := settings
			ref.Name = fmt.Sprint("foreign-", i)
			_, err := c.getFrom(t.Context(), "reader", byName(ref), ref)
			require.NoError(t, err)
		}
		var dials atomic.Int32
		s.change(func() {
			s.refuse = func(context.Context, string) error {
				dials.Add(1)
				return &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
			}
		})
		pass(time.Minute)
		assert.Less(t, int(dials.Load()), objects/2)
		assert.ErrorContains(t, c.Check(), "199 more watches are down")

		s.change(func() { s.refuse = nil })
		pass(staleAfter)
		assert.NoError(t, c.Check())
	})
}
