// Package witness records every version of the objects in some places, from the API server's watches.
package witness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
)

const (
	pollInterval = 2 * time.Millisecond
	maxLag       = 2 * time.Minute
)

// Witness is safe for concurrent use.
type Witness struct {
	ctx      context.Context // The watches last as long as it does.
	dynamic  dynamic.Interface
	metadata metadata.Interface
	// namespaced has the resources that a namespace can hold.
	namespaced []schema.GroupVersionResource

	// starting lets one watch start at a time.
	starting sync.Mutex

	mu         sync.Mutex
	namespaces sets.Set[string]
	feeds      map[feedKey]*feed
	world      World
	earlier    sets.Set[types.UID]
	// seen has the last revision of each object, also if it has gone.
	seen     map[Key]uint64
	changes  []Change
	count    int
	revision uint64
}

// feedKey has no version, so that no change is seen twice.
type feedKey struct {
	resource        schema.GroupResource
	namespace, name string
}

// feed is the watch on one place.
type feed struct {
	place objects.Place
	// revisions has the objects that are there.
	revisions map[types.UID]uint64
	// latest is the revision of the last event.
	latest uint64
	// isUsed says that something has been written there.
	isUsed bool
	// isReplaced says that the watch on the whole namespace has taken over.
	isReplaced bool
}

// New returns a witness that follows nothing yet.
func New(ctx context.Context, config *rest.Config) (*Witness, error) {
	w := &Witness{ctx: ctx, namespaces: sets.New[string](), feeds: map[feedKey]*feed{}, world: World{}, seen: map[Key]uint64{}, earlier: sets.New[types.UID]()}
	config = rest.CopyConfig(config)
	config.WarningHandlerWithContext = rest.NoWarnings{}
	var dynamicErr, metadataErr error
	w.dynamic, dynamicErr = dynamic.NewForConfig(config)
	w.metadata, metadataErr = metadata.NewForConfig(config)
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err := errors.Join(dynamicErr, metadataErr, err); err != nil {
		return nil, err
	}
	lists, err := server.ServerPreferredNamespacedResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch"}}, lists))
	w.namespaced = slices.Collect(maps.Keys(resources))
	return w, err
}

// Ignores reports whether a resource says nothing about an operator's objects.
func Ignores(resource schema.GroupVersionResource) bool {
	return resource.Resource == "events" || resource.GroupResource().String() == "leases.coordination.k8s.io"
}

// API returns an administrator's client for a place.
func (w *Witness) API(place objects.Place) dynamic.ResourceInterface {
	return w.dynamic.Resource(place.Resource).Namespace(place.Namespace)
}

// FollowNamespace records all objects in a namespace, which need not exist yet.
func (w *Witness) FollowNamespace(name string) error {
	w.mu.Lock()
	w.namespaces.Insert(name)
	for key, f := range w.feeds {
		if key.namespace == name && key.name != "" {
			f.isReplaced = true
			delete(w.feeds, key)
		}
	}
	w.mu.Unlock()
	for _, resource := range w.namespaced {
		if _, err := w.follow(objects.Place{Resource: resource, Namespace: name}); err != nil {
			return err
		}
	}
	return nil
}

// Follow is called before a write to a place. If the write makes a namespace, all that will be in it is recorded too.
func (w *Witness) Follow(place objects.Place) error {
	f, err := w.follow(place)
	if f == nil {
		return err
	}
	w.mu.Lock()
	f.isUsed = true
	makesNamespace := place.Resource.GroupResource().String() == "namespaces" && len(f.revisions) == 0
	w.mu.Unlock()
	if makesNamespace {
		return w.FollowNamespace(place.Name)
	}
	return nil
}

// follow returns nil for a resource that is ignored, or not served.
func (w *Witness) follow(place objects.Place) (*feed, error) {
	w.starting.Lock()
	defer w.starting.Unlock()
	w.mu.Lock()
	if w.namespaces.Has(place.Namespace) {
		place.Name = ""
	}
	key := feedKey{place.Resource.GroupResource(), place.Namespace, place.Name}
	f := w.feeds[key]
	w.mu.Unlock()
	if f != nil || Ignores(place.Resource) {
		return f, nil
	}

	api := w.API(place)
	list, err := api.List(w.ctx, place.ListOptions())
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("list %s: %w", place.Resource.Resource, err)
	}
	f = &feed{place: place, revisions: map[types.UID]uint64{}}
	w.mu.Lock()
	w.feeds[key] = f
	for i := range list.Items {
		o := &Object{&list.Items[i], api}
		if w.world[o.Key()] == nil {
			w.earlier.Insert(o.GetUID())
		}
		w.world[o.Key()], f.revisions[o.GetUID()] = o, o.Revision()
	}
	w.mu.Unlock()
	go w.watch(f, api, list)
	return f, nil
}

// watch goes on from a list, so that no version is missed.
func (w *Witness) watch(f *feed, api dynamic.ResourceInterface, first *unstructured.UnstructuredList) {
	selector := f.place.ListOptions().FieldSelector
	wrap := func(obj any) *Object {
		if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
			obj = missed.Obj
		}
		return &Object{obj.(*unstructured.Unstructured), api}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &unstructured.Unstructured{},
		ListerWatcher: listThenWatch{&cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
				if list := first; list != nil {
					first = nil
					return list, nil
				}
				return api.List(ctx, f.place.ListOptions())
			},
			WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
				opts.FieldSelector = selector
				return api.Watch(ctx, opts)
			},
		}},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(obj any) { w.record(f, wrap(obj), true) },
			UpdateFunc: func(_, obj any) { w.record(f, wrap(obj), true) },
			DeleteFunc: func(obj any) { w.record(f, wrap(obj), false) },
		},
	})
	informer.RunWithContext(w.ctx)
}

// listThenWatch keeps an informer from streaming a list of its own.
type listThenWatch struct{ *cache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

func (w *Witness) record(f *feed, o *Object, exists bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if f.isReplaced {
		return
	}
	change := Change{Revision: o.Revision(), Before: w.world[o.Key()]}
	if change.Before != nil {
		if exists && change.Before.Revision() == o.Revision() {
			return
		}
		delete(f.revisions, change.Before.GetUID())
	} else if !exists {
		return
	}
	if exists {
		change.After, f.revisions[o.GetUID()] = o, o.Revision()
	}
	w.world.Apply(change)
	w.changes = append(w.changes, change)
	w.seen[o.Key()] = change.Revision
	w.count++
	w.revision, f.latest, f.isUsed = max(w.revision, change.Revision), change.Revision, true
}

// World returns the objects as last seen.
func (w *Witness) World() World {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.world)
}

// HasSeen reports whether the witness has seen a version of an object, or a later one.
func (w *Witness) HasSeen(o *Object) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.seen[o.Key()] >= o.Revision()
}

// WasThere reports whether an object is older than the watch on its place.
func (w *Witness) WasThere(o *Object) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.earlier.Has(o.GetUID())
}

// Count returns the number of changes so far.
func (w *Witness) Count() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.count
}

// Revision returns that of the latest change.
func (w *Witness) Revision() uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.revision
}

// Take returns the changes since the last call, oldest first, and the objects after them.
func (w *Witness) Take() ([]Change, World) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes := w.changes
	w.changes = nil
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(a.Revision, b.Revision) })
	return changes, maps.Clone(w.world)
}

// CatchUp returns once the witness has seen what the server has now. With resources given, it looks only at those.
func (w *Witness) CatchUp(only ...schema.GroupResource) error {
	w.mu.Lock()
	feeds := slices.DeleteFunc(slices.Collect(maps.Values(w.feeds)), func(f *feed) bool {
		return !f.isUsed || len(only) > 0 && !slices.Contains(only, f.place.Resource.GroupResource())
	})
	w.mu.Unlock()
	failures := make([]error, len(feeds))
	var lists sync.WaitGroup
	for i, f := range feeds {
		lists.Go(func() { failures[i] = w.catchUp(f) })
	}
	lists.Wait()
	return errors.Join(failures...)
}

func (w *Witness) catchUp(f *feed) error {
	list, err := w.metadata.Resource(f.place.Resource).Namespace(f.place.Namespace).List(w.ctx, f.place.ListOptions())
	if apierrors.IsNotFound(err) {
		return nil // Its CRD has gone.
	} else if err != nil {
		return err
	}
	listed := map[types.UID]uint64{}
	for i := range list.Items {
		listed[list.Items[i].UID] = parseRevision(list.Items[i].ResourceVersion)
	}
	err = wait.PollUntilContextTimeout(w.ctx, pollInterval, maxLag, true, func(context.Context) (bool, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		return f.latest >= parseRevision(list.ResourceVersion) || maps.Equal(f.revisions, listed), nil
	})
	if err != nil {
		return fmt.Errorf("the watch on %s has not caught up: %w", f.place.Resource.Resource, err)
	}
	return nil
}
