package watch

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kfields "k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	kwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxRefusals is how often in a row a running feed may be refused. A restarting API server refuses
// everyone until it has loaded the RBAC rules.
const maxRefusals = 5

var (
	errUnused = errors.New("nobody reads the watch any more")
	// Sooner than a reflector does by default, since waits hang on it.
	reconnect = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 7, Cap: 10 * time.Second}
)

// selection is what a feed watches: one object if it has a name, else the labelled objects of a
// namespace, or of the cluster.
type selection struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

func (s selection) clusterWide() bool { return s.namespace == "" && s.name == "" }

// feed is one list and watch.
type feed struct {
	*store
	selection selection
	client    client.WithWatch
	labels    string

	// alive ends with the feed; its cause says why.
	alive context.Context // It is the feed's lifetime, not a call's.
	stop  context.CancelCauseFunc

	started     chan struct{}
	markStarted func()
	refusals    int
}

func newFeed(ctx context.Context, c client.WithWatch, s selection, labels string, changed func(types.NamespacedName)) *feed {
	f := &feed{store: newStore(changed), selection: s, client: c, labels: labels, started: make(chan struct{})}
	f.alive, f.stop = context.WithCancelCause(ctx)
	f.markStarted = sync.OnceFunc(func() { close(f.started) })
	return f
}

func (f *feed) run() {
	lw := &cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}
	reflector := cache.NewReflectorWithOptions(plainListWatch{lw}, &unstructured.Unstructured{}, f.store,
		cache.ReflectorOptions{Name: "deploykit", TypeDescription: f.selection.kind.String(), Backoff: &reconnect})
	for delay := reconnect.DelayWithReset(clock.RealClock{}, time.Minute); f.alive.Err() == nil; {
		// Not the reflector's own loop, which logs the errors that check has dealt with.
		_ = reflector.ListAndWatchWithContext(f.alive)
		select {
		case <-f.alive.Done():
		case <-time.After(delay()):
		}
	}
}

// plainListWatch turns streaming lists off: a server that cannot serve them says so only after a delay.
type plainListWatch struct{ *cache.ListWatch }

func (plainListWatch) IsWatchListSemanticsUnSupported() bool { return true }

// ready waits until the feed has listed and is watching.
func (f *feed) ready(ctx context.Context) error {
	if !f.hasStarted() {
		select {
		case <-f.started:
		case <-f.alive.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return context.Cause(f.alive)
}

func (f *feed) hasStarted() bool {
	select {
	case <-f.started:
		return true
	default:
		return false
	}
}

func (f *feed) list(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
	// The reflector would accept an old list, which could lack a write of ours.
	opts.ResourceVersion, opts.ResourceVersionMatch = "", ""
	list := f.emptyList()
	return list, f.check(f.client.List(ctx, list, f.options(opts)))
}

func (f *feed) watch(ctx context.Context, opts metav1.ListOptions) (kwatch.Interface, error) {
	w, err := f.client.Watch(ctx, f.emptyList(), f.options(opts))
	if err == nil {
		f.refusals = 0
		f.markStarted()
	}
	return w, f.check(err)
}

func (f *feed) emptyList() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(f.selection.kind.GroupVersion().WithKind(f.selection.kind.Kind + "List"))
	return list
}

func (f *feed) options(raw metav1.ListOptions) *client.ListOptions {
	if f.selection.name != "" {
		raw.FieldSelector = kfields.OneTermEqualSelector("metadata.name", f.selection.name).String()
	} else {
		raw.LabelSelector = f.labels
	}
	return &client.ListOptions{Namespace: f.selection.namespace, Limit: raw.Limit, Continue: raw.Continue, Raw: &raw}
}

// check ends the feed on an error that its readers must hear of. It rides out the others.
func (f *feed) check(err error) error {
	if apierrors.IsForbidden(err) {
		f.refusals++
		err = fmt.Errorf("need an RBAC rule with the verbs get, list and watch: %w", err)
	}
	if err != nil && (!f.hasStarted() || apierrors.IsNotFound(err) || f.refusals >= maxRefusals) {
		f.stop(err)
	}
	return err
}
