package backupentrytest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fieldManager owns all that the controller writes.
const fieldManager = "backupentrytest"

// Controller carries out Gardener's operations without touching any storage.
// It is safe for concurrent use.
type Controller struct {
	client  client.Client
	queue   workqueue.TypedRateLimitingInterface[objectKey]
	stores  map[*kind]cache.Store
	updates updates

	// answered has the requests that failed or still have to be tidied up after.
	// Only the worker uses it.
	answered map[objectKey]request

	mu         sync.Mutex
	scripts    map[string]script
	operations map[string][]string
}

type objectKey struct {
	kind *kind
	types.NamespacedName
}

func keyOf(k *kind, obj any) objectKey {
	return objectKey{k, client.ObjectKeyFromObject(obj.(client.Object))}
}

// Start starts a controller that runs until ctx ends, and returns once it is
// watching. Run one per cluster, as an administrator, with [CRDs] installed.
//
// From then on the cluster refuses, as a seed does, to delete an extension object
// that lacks the annotation confirmation.gardener.cloud/deletion=true.
//
// The controller retries errors, and logs them only if ctx carries a logr.Logger.
func Start(ctx context.Context, cfg *rest.Config) (*Controller, error) {
	// Informers fall back to the global logger if the context has none.
	ctx = logr.NewContext(ctx, logr.FromContextOrDiscard(ctx))

	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), AddToScheme(scheme)); err != nil {
		return nil, fmt.Errorf("build scheme: %w", err)
	}
	server, err := client.NewWithWatch(cfg, client.Options{Scheme: scheme})
	if err != nil {
		return nil, fmt.Errorf("build client: %w", err)
	}
	// An informer would retry a missing CRD or permission for ever.
	for _, k := range kinds {
		if err := server.List(ctx, k.newList(), client.Limit(1)); err != nil {
			return nil, fmt.Errorf("list %T (are the CRDs installed?): %w", k.newObject().Object, err)
		}
	}
	c := &Controller{
		client:     client.WithFieldOwner(server, fieldManager),
		stores:     map[*kind]cache.Store{},
		answered:   map[objectKey]request{},
		scripts:    map[string]script{},
		operations: map[string][]string{},
	}
	if err := requireConfirmation(ctx, c.client); err != nil {
		return nil, fmt.Errorf("protect extension objects from deletion: %w", err)
	}

	c.queue = workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[objectKey](2*time.Millisecond, time.Second))
	context.AfterFunc(ctx, c.queue.ShutDown)
	var synced []cache.InformerSynced
	for _, k := range kinds {
		synced = append(synced, c.watch(ctx, server, k))
	}
	go c.work(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), synced...) {
		return nil, fmt.Errorf("wait for watches: %w", ctx.Err())
	}
	return c, nil
}

func (c *Controller) watch(ctx context.Context, server client.WithWatch, k *kind) cache.InformerSynced {
	changed := func(old, obj any) {
		c.updates.note(keyOf(k, obj), old.(client.Object), obj.(client.Object))
		c.queue.Add(keyOf(k, obj))
	}
	store, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: k.newObject().Object,
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
				list := k.newList()
				return list, server.List(ctx, list)
			},
			WatchFuncWithContext: func(ctx context.Context, opts metav1.ListOptions) (watch.Interface, error) {
				return server.Watch(ctx, k.newList(), &client.ListOptions{Raw: &opts})
			},
		},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(obj any) { changed(obj, obj) },
			UpdateFunc: changed,
		},
	})
	c.stores[k] = store
	go informer.RunWithContext(ctx)
	return informer.HasSynced
}

func (c *Controller) work(ctx context.Context) {
	for ctx.Err() == nil {
		key, shutDown := c.queue.Get()
		if shutDown {
			return
		}
		// After a conflict, the change that caused it brings the object back.
		if err := c.sync(ctx, key); client.IgnoreNotFound(err) == nil || apierrors.IsConflict(err) {
			c.queue.Forget(key)
		} else if ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Stand-in will retry", "object", key.NamespacedName)
			c.queue.AddRateLimited(key)
		}
		c.queue.Done(key)
	}
}
