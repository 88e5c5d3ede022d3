package deploytest

import (
	"context"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
)

// object is the metadata of an object of any kind.
type object struct {
	*metav1.PartialObjectMetadata
	resource resource
}

// index follows the metadata of every object in the cluster.
type index struct {
	client  metadata.Interface
	changed func(object)
	wg      sync.WaitGroup

	mu      sync.Mutex
	watches map[schema.GroupResource]resourceWatch
	known   map[schema.GroupKind]resource
	objects map[types.UID]object
	owned   map[types.UID]sets.Set[types.UID]
}

type resourceWatch struct {
	resource resource
	cancel   context.CancelFunc
}

// newIndex returns an index that calls changed with both the old and the new state of an object.
func newIndex(client metadata.Interface, changed func(object)) *index {
	return &index{
		client:  client,
		changed: changed,
		watches: map[schema.GroupResource]resourceWatch{},
		known:   map[schema.GroupKind]resource{},
		objects: map[types.UID]object{},
		owned:   map[types.UID]sets.Set[types.UID]{},
	}
}

// watch follows r until ctx ends, in place of any other version of it.
func (x *index) watch(ctx context.Context, r resource) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if old, ok := x.watches[r.GroupResource()]; ok {
		if old.resource == r {
			return
		}
		old.cancel()
	}
	ctx, cancel := context.WithCancel(ctx)
	x.watches[r.GroupResource()] = resourceWatch{r, cancel}
	x.known[r.groupKind()] = r

	wrap := func(obj any) object {
		if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
			obj = missed.Obj
		}
		return object{obj.(*metav1.PartialObjectMetadata), r}
	}
	client := x.client.Resource(r.GroupVersionResource)
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: &metav1.PartialObjectMetadata{},
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, opts metav1.ListOptions) (runtime.Object, error) {
				return client.List(ctx, opts)
			},
			WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
				return client.Watch(ctx, opts)
			},
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(obj any) { x.replace(nil, []object{wrap(obj)}) },
			UpdateFunc: func(old, obj any) { x.replace([]object{wrap(old)}, []object{wrap(obj)}) },
			DeleteFunc: func(obj any) { x.replace([]object{wrap(obj)}, nil) },
		},
	})
	x.wg.Go(func() { informer.RunWithContext(ctx) })
}

// forget stops following a kind that is no longer served. Its objects count as deleted.
func (x *index) forget(name schema.GroupResource) {
	var gone []object
	x.mu.Lock()
	if w, ok := x.watches[name]; ok {
		w.cancel()
		delete(x.watches, name)
		for _, obj := range x.objects {
			if obj.resource.GroupResource() == name {
				gone = append(gone, obj)
			}
		}
	}
	x.mu.Unlock()
	x.replace(gone, nil)
}

// wait returns when all watches have ended.
func (x *index) wait() {
	x.wg.Wait()
}

func (x *index) replace(old, current []object) {
	x.mu.Lock()
	for _, obj := range old {
		delete(x.objects, obj.UID)
		for _, owner := range obj.OwnerReferences {
			if x.owned[owner.UID].Delete(obj.UID).Len() == 0 {
				delete(x.owned, owner.UID)
			}
		}
	}
	for _, obj := range current {
		x.objects[obj.UID] = obj
		for _, owner := range obj.OwnerReferences {
			if x.owned[owner.UID] == nil {
				x.owned[owner.UID] = sets.New[types.UID]()
			}
			x.owned[owner.UID].Insert(obj.UID)
		}
	}
	x.mu.Unlock()
	for _, obj := range slices.Concat(old, current) {
		x.changed(obj)
	}
}

func (x *index) get(uid types.UID) (object, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	obj, ok := x.objects[uid]
	return obj, ok
}

func (x *index) in(namespace string) []object {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(x.objects)), func(obj object) bool { return obj.Namespace != namespace })
}

func (x *index) dependents(owner types.UID) []types.UID {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.owned[owner].UnsortedList()
}

// resourceFor also knows the kinds that were served once, whose objects are all gone.
func (x *index) resourceFor(kind schema.GroupKind) (resource, bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	r, ok := x.known[kind]
	return r, ok
}

// listLive reads all objects in a namespace, or in the cluster if that is empty,
// from the server. The watches of different kinds are not in step, so they
// cannot show that nothing is left.
func (x *index) listLive(ctx context.Context, namespace string) ([]object, error) {
	x.mu.Lock()
	watches := slices.Collect(maps.Values(x.watches))
	x.mu.Unlock()

	var objects []object
	for _, w := range watches {
		if namespace != "" && !w.resource.namespaced {
			continue
		}
		list, err := x.clientFor(w.resource, namespace).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		for i := range list.Items {
			objects = append(objects, object{&list.Items[i], w.resource})
		}
	}
	return objects, nil
}

func (x *index) clientFor(r resource, namespace string) metadata.ResourceInterface {
	return x.client.Resource(r.GroupVersionResource).Namespace(namespace)
}
