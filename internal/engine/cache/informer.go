package cache

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/utils/clock"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/errs"
)

const (
	// maxRefusals is how often in a row a running informer may be refused. A restarting API server refuses
	// everyone until it has loaded the RBAC rules.
	maxRefusals = 5
	// minWatchTimeout is the least time after which the server is asked to end a watch.
	minWatchTimeout = 5 * time.Minute
	// steadyAfter is how long a watch must last to count as up. A broken one can open, and end at once.
	steadyAfter = time.Second
	// maxRedials is how many informers of a kind reconnect at once. While the server is down, each try is a dial.
	maxRedials = 2
	pageSize   = 500
)

var (
	errUnused = errors.New("nobody reads the watch any more")
	// errDropped makes readers start a new informer, which finds out for itself whether the kind is served.
	errDropped = errors.New("the kind may no longer be served")
	// The longest delay is well below staleAfter, so that a short outage fails no reconcile.
	reconnect = wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 1, Steps: 5, Cap: 3 * time.Second}
)

// informer lists and watches one selection. It does not use client-go's Reflector, which hides why a watch
// has ended, and resumes it from a resource version that a restored etcd may never have had.
type informer struct {
	*store
	selection selection
	config    *Config
	health    *health
	// changed tells the readers that their reads may have another result, though no object has changed.
	changed func()
	redials chan struct{}

	// alive ends with the informer; its cause says why.
	alive context.Context // It is the informer's lifetime, not a call's.
	stop  context.CancelCauseFunc

	started     chan struct{}
	markStarted func()
	refusals    int
}

func newInformer(ctx context.Context, config *Config, s selection, redials chan struct{}, objectChanged func(types.NamespacedName), changed func()) *informer {
	i := &informer{
		store: newStore(s.wide, objectChanged), selection: s, redials: redials, config: config, changed: changed,
		health: &health{selection: s, config: config, changed: changed}, started: make(chan struct{}),
	}
	i.alive, i.stop = context.WithCancelCause(ctx)
	i.markStarted = sync.OnceFunc(func() { close(i.started) })
	return i
}

// ready waits until the informer has listed and is watching. It fails if the store cannot be trusted.
func (i *informer) ready(ctx context.Context) error {
	if !i.hasStarted() {
		select {
		case <-i.started:
		case <-i.alive.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if i.alive.Err() != nil {
		return context.Cause(i.alive)
	}
	return i.health.err()
}

func (i *informer) hasStarted() bool {
	select {
	case <-i.started:
		return true
	default:
		return false
	}
}

func (i *informer) run() {
	defer i.health.close()
	delay := reconnect.DelayWithReset(clock.RealClock{}, time.Minute)
	for version, err := i.start(); ; version, err = i.relist(delay) {
		for err == nil {
			version, err = i.watch(version)
		}
		if i.alive.Err() == nil {
			i.fail(err)
		}
		if !i.sleep(delay()) {
			return
		}
	}
}

// sleep reports whether the informer is still alive.
func (i *informer) sleep(d time.Duration) bool {
	select {
	case <-i.alive.Done():
	case <-time.After(d):
	}
	return i.alive.Err() == nil
}

func (i *informer) start() (version string, err error) {
	if !i.selection.wide {
		return i.list()
	}
	_, page, err := i.config.Server.ListPage(i.alive, i.selection.kind, i.selection.namespace, metav1.ListOptions{Limit: 1})
	i.startAt(page.ResourceVersion)
	return page.ResourceVersion, err
}

// relist keeps its slot for as long as the server cannot be reached, so that the other informers need not try.
func (i *informer) relist(delay func() time.Duration) (version string, err error) {
	select {
	case i.redials <- struct{}{}:
		defer func() { <-i.redials }()
	case <-i.alive.Done():
		return "", i.alive.Err()
	}
	for {
		if version, err = i.list(); !errs.IsNetwork(err) {
			return version, err
		}
		if i.health.down(err); !i.sleep(delay()) {
			return "", err
		}
	}
}

// fail ends the informer on an error that its readers must hear of at once. It rides out the others.
func (i *informer) fail(err error) {
	if apierrors.IsForbidden(err) {
		i.refusals++
		err = fmt.Errorf("need an RBAC rule with the verbs get, list and watch: %w", err)
	}
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		i.config.Kinds.Forget(i.selection.kind.GroupKind())
		i.stop(object.ErrKindNotServed)
	case !i.hasStarted():
		i.stop(err)
	case i.refusals >= maxRefusals:
		i.config.Log.Error(err, "Stopped a watch that is no longer allowed", "watch", i.selection.String())
		i.stop(err)
	default:
		i.config.Log.V(1).Info("Lost a watch, and will list again", "watch", i.selection.String(), "cause", err.Error())
		i.health.down(err)
	}
}

// list asks for no resource version, since an old list could lack one of the process's own writes.
func (i *informer) list() (version string, err error) {
	i.beginList()
	var items []*object.Live
	for opts, more := i.selection.options(i.config, metav1.ListOptions{Limit: pageSize}), true; more; more = opts.Continue != "" {
		found, page, err := i.config.Server.ListPage(i.alive, i.selection.kind, i.selection.namespace, opts)
		if err != nil {
			return "", err
		}
		for _, live := range found {
			if i.wants(live.Key()) {
				items = append(items, live)
			}
		}
		version, opts.Continue = page.ResourceVersion, page.Continue
	}
	i.replace(items, version)
	// The server ends the watches on a kind when its CRD changes.
	if i.hasStarted() && i.config.Kinds.ForgetStatus(i.selection.kind.GroupKind()) {
		i.changed()
	}
	return version, nil
}

// watch returns no error only if the watch has lasted until its timeout, and so can be resumed.
func (i *informer) watch(version string) (reached string, err error) {
	timeout, start := wait.Jitter(minWatchTimeout, 1).Truncate(time.Second), time.Now()
	w, err := i.config.Server.Watch(i.alive, i.selection.kind, i.selection.namespace, i.selection.options(i.config, metav1.ListOptions{
		ResourceVersion: version, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(timeout.Seconds())),
	}))
	if err != nil {
		return "", err
	}
	defer w.Stop()
	i.refusals = 0
	i.markStarted()

	for steady := time.After(steadyAfter); ; {
		select {
		case <-i.alive.Done():
			return "", i.alive.Err()
		case <-steady:
			i.health.up()
		case event, open := <-w.ResultChan():
			if !open && time.Since(start) < timeout-steadyAfter {
				return "", errs.ErrDisconnected
			} else if !open {
				i.health.down(errs.ErrDisconnected) // In case the next request hangs.
				return version, nil
			}
			if version, err = i.handle(event); err != nil {
				return "", err
			}
		}
	}
}

func (i *informer) handle(event watch.Event) (version string, err error) {
	encoded, isObject := event.Object.(*runtime.Unknown)
	if !isObject {
		return "", apierrors.FromObject(event.Object)
	}
	live, err := object.ParseLive(i.selection.kind, encoded.Raw)
	if err != nil {
		return "", err
	}
	if event.Type != watch.Bookmark {
		i.recordEvent(live, event.Type == watch.Deleted)
	}
	return live.ResourceVersion(), nil
}
