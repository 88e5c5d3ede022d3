// Package cache keeps the objects that a process has read up to date, and says who read what changed.
//
// Unlike a plain informer cache, it takes in the replies to the process's own writes, so that no read is
// older than one of them, and it refuses to answer from a watch that has been down for long.
package cache

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Source says where a read is answered from.
type Source int

const (
	// Labelled reads from the one watch on all labelled objects of a kind. An object without the label
	// reads as absent, unless a write has shown otherwise.
	Labelled Source = iota
	// Confirmed is Labelled, but asks the server before it says "absent": the object may have lost its label.
	Confirmed
	// Any is Labelled for an object that has the label, and Named for as long as it has not.
	Any
	// Named reads from a watch that covers the object whatever its labels, unless a watch by label has it anyway.
	Named
	// Server sends a request, and starts no watch.
	Server
)

// Kinds knows the server's kinds. It is told when what is known about a kind may be out of date.
type Kinds interface {
	Forget(schema.GroupKind)
	ForgetStatus(schema.GroupKind) (wasKnown bool)
	// Probe asks the server whether it now serves a kind that it has lacked.
	Probe(schema.GroupVersionKind) bool
}

// Watcher is the server, as informers use it. The object of an event is a [runtime.Unknown] with its JSON.
type Watcher interface {
	ListPage(ctx context.Context, kind schema.GroupVersionKind, namespace string, opts metav1.ListOptions) ([]*object.Live, metav1.ListMeta, error)
	Watch(ctx context.Context, kind schema.GroupVersionKind, namespace string, opts metav1.ListOptions) (watch.Interface, error)
}

// Config describes a cache.
type Config struct {
	Get  func(context.Context, object.Ref) (*object.Live, error)
	List func(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) ([]*object.Live, error)
	// Server is not needed by a [Direct] cache.
	Server Watcher
	Kinds  Kinds
	// Selector selects the labelled objects, which are the operator's own.
	Selector labels.Selector
	Operator string
	Log      logr.Logger
}

// Cache reads objects on behalf of readers with keys of type K, and tells a reader's subscribers when an
// object that it has read changes. Watches start on the first read, and end with their last reader.
type Cache[K comparable] struct {
	subscribers[K]
	config Config
	// lifetime is nil for a Direct cache. Watches outlive the reads that start them.
	lifetime context.Context
	// hasNamespacedWatches spares an operator with cluster-wide rights a lookup in each read.
	hasNamespacedWatches atomic.Bool
	// backlogs has the *Backlog of each reader that is being resumed.
	backlogs sync.Map

	mu        sync.Mutex
	informers map[selection]*informer
	kinds     map[schema.GroupVersionKind]watchedKind
	audiences map[selection]*audience[K]
	readers   map[K]*reader[K]
	unserved  map[schema.GroupVersionKind]*unservedKind[K]
	// refused has when the server last refused a wide watch.
	refused       map[selection]time.Time
	refusalsSwept time.Time
}

// New returns a cache whose watches run until ctx ends.
func New[K comparable](ctx context.Context, config Config) (*Cache[K], error) {
	c := &Cache[K]{
		config: config, lifetime: ctx,
		informers: map[selection]*informer{},
		kinds:     map[schema.GroupVersionKind]watchedKind{},
		audiences: map[selection]*audience[K]{},
		readers:   map[K]*reader[K]{},
		refused:   map[selection]time.Time{},
		unserved:  map[schema.GroupVersionKind]*unservedKind[K]{},
	}
	trackUntil(ctx, c)
	return c, registerMetrics()
}

// Direct returns a cache that holds nothing and reports no change: each read is a request.
func Direct[K comparable](config Config) *Cache[K] { return &Cache[K]{config: config} }

// Get returns an object, or nil if it is absent.
func (c *Cache[K]) Get(ctx context.Context, reader K, ref object.Ref, from Source) (*object.Live, error) {
	if c.lifetime == nil || from == Server {
		return c.Fetch(ctx, ref)
	}
	if from == Named && !c.isWatchedByLabel(ref) {
		return c.getForeign(ctx, reader, ref)
	}
	live, err := c.getLabelled(ctx, reader, ref)
	switch {
	case err != nil, from == Labelled, from == Confirmed && live != nil:
		return live, err
	case from == Confirmed:
		return c.Fetch(ctx, ref)
	case !c.hasLabel(live):
		return c.getForeign(ctx, reader, ref)
	default:
		foreign := foreignSelections(ref)
		c.unregister(reader, ref.NamespacedName, foreign[:]...)
		return live, nil
	}
}

// getLabelled watches a kind cluster-wide if it may, and else in the object's namespace. A refusal is not
// remembered, so wider rights take effect with the next watch that starts.
func (c *Cache[K]) getLabelled(ctx context.Context, reader K, ref object.Ref) (*object.Live, error) {
	from := byKind(ref)
	if c.hasNamespacedWatches.Load() && ref.Namespace != "" && c.running(byNamespace(ref)) != nil {
		from = byNamespace(ref)
	}
	live, err := c.getFrom(ctx, reader, from, ref)
	if err == nil || !apierrors.IsForbidden(err) || from == byNamespace(ref) {
		return live, err
	}
	c.hasNamespacedWatches.Store(true)
	c.unregister(reader, ref.NamespacedName, byKind(ref))
	return c.getFrom(ctx, reader, byNamespace(ref), ref)
}

func (c *Cache[K]) isWatchedByLabel(ref object.Ref) bool {
	for _, s := range [...]selection{byNamespace(ref), byKind(ref)} {
		if i := c.running(s); i != nil {
			live, _ := i.get(ref.NamespacedName)
			return live != nil
		}
	}
	return false
}

func (c *Cache[K]) hasLabel(live *object.Live) bool {
	return live != nil && c.config.Selector.Matches(live.Labels())
}

func (c *Cache[K]) getFrom(ctx context.Context, reader K, from selection, ref object.Ref) (*object.Live, error) {
	for {
		if live, err := c.await(ctx, reader, c.register(reader, from, ref.NamespacedName), ref); !isOver(err) {
			return live, err
		}
	}
}

// isOver holds for the error of an informer that has ended for no fault, so that the read starts another.
func isOver(err error) bool { return errors.Is(err, errUnused) || errors.Is(err, errDropped) }

func (c *Cache[K]) await(ctx context.Context, reader K, i *informer, ref object.Ref) (*object.Live, error) {
	if err := i.ready(ctx); err != nil {
		return nil, err
	}
	if live, fresh := i.get(ref.NamespacedName); fresh {
		return live, nil
	}
	if b := c.backlogOf(reader); b != nil {
		i.preload(ctx, b, ref.NamespacedName)
		if live, fresh := i.get(ref.NamespacedName); fresh {
			return live, nil
		}
	}
	return c.Fetch(ctx, ref)
}

// All returns the labelled objects of a kind in the whole cluster. Nobody is told when they change.
func (c *Cache[K]) All(ctx context.Context, kind schema.GroupVersionKind) ([]*object.Live, error) {
	if c.lifetime == nil {
		return c.List(ctx, kind, "", c.config.Selector)
	}
	c.mu.Lock()
	i := c.ensureStarted(selection{kind: kind})
	c.mu.Unlock()
	if err := i.ready(ctx); err != nil {
		return nil, err
	}
	return i.all(), nil
}

// List asks the server for objects of a kind in a namespace, or for "" in the whole cluster.
func (c *Cache[K]) List(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) ([]*object.Live, error) {
	return c.config.List(ctx, kind, namespace, selector)
}

// Fetch asks the server for an object, and returns nil if it is absent.
func (c *Cache[K]) Fetch(ctx context.Context, ref object.Ref) (*object.Live, error) {
	before := map[*informer]snapshot{}
	for _, i := range c.informersOf(ref) {
		before[i] = i.snapshot(ref.NamespacedName)
	}
	live, err := c.config.Get(ctx, ref)
	if object.IsEndpointMissing(err) {
		c.DropKind(ref.GroupVersionKind)
		return nil, object.ErrKindNotServed
	}
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	for i, known := range before {
		if i.recordFirstRead(ref.NamespacedName, known, live); live == nil {
			i.recordNotFound(ref.NamespacedName, known.stored)
		}
	}
	if live == nil {
		return nil, nil
	}
	return c.RecordWrite(ref, live), nil
}

// RecordWrite takes in the reply to a request, and returns the version to go on with.
func (c *Cache[K]) RecordWrite(ref object.Ref, reply *object.Live) *object.Live {
	result := reply
	for _, i := range c.informersOf(ref) {
		if i.selection.isByLabel() && !c.hasLabel(reply) {
			c.invalidate(i, ref.NamespacedName) // This watch will never hear of the object.
		} else {
			result = i.recordReply(ref.NamespacedName, result)
		}
	}
	return result
}

// RecordDeletion takes in a reply which says that an object is gone.
func (c *Cache[K]) RecordDeletion(ref object.Ref, deleted *object.Live) {
	for _, i := range c.informersOf(ref) {
		i.recordNotFound(ref.NamespacedName, deleted)
	}
}

// Invalidate makes the next read of an object a request. It is for a write whose result is not known.
func (c *Cache[K]) Invalidate(ref object.Ref) {
	for _, i := range c.informersOf(ref) {
		c.invalidate(i, ref.NamespacedName)
	}
}

func (c *Cache[K]) invalidate(i *informer, name types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i.invalidate(name); len(c.readersOf(i.selection)[name]) == 0 {
		i.forget(name)
	}
}

// DropKind ends the watches on a version of a kind that the server no longer serves.
func (c *Cache[K]) DropKind(kind schema.GroupVersionKind) {
	c.config.Kinds.Forget(kind.GroupKind())
	c.mu.Lock()
	defer c.mu.Unlock()
	for s, i := range c.informers {
		if s.kind == kind {
			i.stop(errDropped)
		}
	}
}

func (c *Cache[K]) running(s selection) *informer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.runningLocked(s)
}

func (c *Cache[K]) runningLocked(s selection) *informer {
	if i := c.informers[s]; i != nil && i.alive.Err() == nil {
		return i
	}
	return nil
}

func (c *Cache[K]) informersOf(ref object.Ref) []*informer {
	c.mu.Lock()
	defer c.mu.Unlock()
	var found []*informer
	for _, s := range [...]selection{byName(ref), byNamespace(ref).widened(), byKind(ref).widened(), byNamespace(ref), byKind(ref)} {
		if i := c.informers[s]; i != nil && !slices.Contains(found, i) {
			found = append(found, i)
		}
	}
	return found
}
