// Package cache keeps the objects that a process has read up to date, and says who read what changed.
//
// Unlike a plain informer cache, it takes in the replies to the process's own writes, so that no read is
// older than one of them, and it refuses to answer from a watch that has been down for long.
package cache

import (
	"context"
	"errors"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube/internal/object"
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
	// Named reads from a watch on the one object, unless a running watch has that object anyway.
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

// Config describes a cache.
type Config struct {
	// Client must return a [client.WithWatch], unless the cache is [Direct].
	Client func() client.Client
	Kinds  Kinds
	// Label and Operator are the name and the value of the label on the operator's objects.
	Label, Operator string
	Log             logr.Logger
}

// Cache reads objects on behalf of readers with keys of type K, and tells a reader's subscribers when an
// object that it has read changes. Watches start on the first read, and end with their last reader.
type Cache[K comparable] struct {
	subscribers[K]
	config Config
	// lifetime is nil for a Direct cache. Watches outlive the reads that start them.
	lifetime context.Context

	mu        sync.Mutex
	informers map[selection]*informer
	readers   map[selection]map[types.NamespacedName]map[K]struct{}
	reads     map[K]map[read]struct{}
	unserved  map[schema.GroupVersionKind]*unservedKind[K]
}

// New returns a cache whose watches run until ctx ends.
func New[K comparable](ctx context.Context, config Config) (*Cache[K], error) {
	c := &Cache[K]{
		config: config, lifetime: ctx,
		informers: map[selection]*informer{},
		readers:   map[selection]map[types.NamespacedName]map[K]struct{}{},
		reads:     map[K]map[read]struct{}{},
		unserved:  map[schema.GroupVersionKind]*unservedKind[K]{},
	}
	expiries.addUntil(ctx, c.listExpiries)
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
		return c.getFrom(ctx, reader, byName(ref), ref)
	}
	live, err := c.getLabelled(ctx, reader, ref)
	switch {
	case err != nil, from == Labelled, from == Confirmed && live != nil:
		return live, err
	case from == Confirmed:
		return c.Fetch(ctx, ref)
	case !c.hasLabel(live):
		return c.getFrom(ctx, reader, byName(ref), ref)
	default:
		c.unregister(reader, read{byName(ref), ref.NamespacedName})
		return live, nil
	}
}

// getLabelled watches a kind cluster-wide if it may, and else in the object's namespace. A refusal is not
// remembered, so wider rights take effect with the next watch that starts.
func (c *Cache[K]) getLabelled(ctx context.Context, reader K, ref object.Ref) (*object.Live, error) {
	if ref.Namespace != "" && c.running(byNamespace(ref)) != nil {
		return c.getFrom(ctx, reader, byNamespace(ref), ref)
	}
	live, err := c.getFrom(ctx, reader, byKind(ref), ref)
	if !apierrors.IsForbidden(err) || ref.Namespace == "" {
		return live, err
	}
	c.unregister(reader, read{byKind(ref), ref.NamespacedName})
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
	return live != nil && live.Label(c.config.Label) == c.config.Operator
}

func (c *Cache[K]) getFrom(ctx context.Context, reader K, from selection, ref object.Ref) (*object.Live, error) {
	i := c.register(reader, read{from, ref.NamespacedName})
	switch err := i.ready(ctx); {
	case errors.Is(err, errUnused), errors.Is(err, errDropped):
		return c.getFrom(ctx, reader, from, ref)
	case err != nil:
		return nil, err
	}
	if live, fresh := i.get(ref.NamespacedName); fresh {
		return live, nil
	}
	return c.Fetch(ctx, ref)
}

// All returns the labelled objects of a kind in the whole cluster. Nobody is told when they change.
func (c *Cache[K]) All(ctx context.Context, kind schema.GroupVersionKind) ([]*object.Live, error) {
	if c.lifetime == nil {
		return c.List(ctx, kind, "")
	}
	c.mu.Lock()
	i := c.ensureStarted(selection{kind: kind})
	c.mu.Unlock()
	if err := i.ready(ctx); err != nil {
		return nil, err
	}
	return i.all(), nil
}

// List asks the server for the labelled objects of a kind in a namespace.
func (c *Cache[K]) List(ctx context.Context, kind schema.GroupVersionKind, namespace string) (found []*object.Live, err error) {
	list := object.EmptyList(kind)
	err = c.config.Client().List(ctx, list, client.InNamespace(namespace), client.MatchingLabels{c.config.Label: c.config.Operator})
	for i := range list.Items {
		found = append(found, object.NewLive(&list.Items[i]))
	}
	return found, err
}

// Fetch asks the server for an object, and returns nil if it is absent.
func (c *Cache[K]) Fetch(ctx context.Context, ref object.Ref) (*object.Live, error) {
	before := map[*informer]*object.Live{}
	for _, i := range c.informersOf(ref) {
		before[i], _ = i.get(ref.NamespacedName)
	}
	u := ref.Empty()
	switch err := c.config.Client().Get(ctx, ref.NamespacedName, u); {
	case object.IsEndpointMissing(err):
		c.DropKind(ref.GroupVersionKind)
		return nil, object.ErrKindNotServed
	case apierrors.IsNotFound(err):
		for i, stored := range before {
			i.recordNotFound(ref.NamespacedName, stored)
		}
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return c.RecordWrite(ref, object.NewLive(u)), nil
	}
}

// RecordWrite takes in the reply to a request, and returns the version to go on with.
func (c *Cache[K]) RecordWrite(ref object.Ref, reply *object.Live) *object.Live {
	result := reply
	for _, i := range c.informersOf(ref) {
		if i.selection.name == "" && !c.hasLabel(reply) {
			c.invalidate(i, ref.NamespacedName) // This watch will never hear of the object.
		} else {
			result = i.recordReply(ref.NamespacedName, reply)
		}
	}
	return result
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
	if i.invalidate(name); len(c.readers[i.selection][name]) == 0 {
		i.forgetIfAbsent(name)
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
	if i := c.informers[s]; i != nil && i.alive.Err() == nil {
		return i
	}
	return nil
}

func (c *Cache[K]) informersOf(ref object.Ref) []*informer {
	c.mu.Lock()
	defer c.mu.Unlock()
	var found []*informer
	for _, s := range [...]selection{byName(ref), byNamespace(ref), byKind(ref)} {
		if i := c.informers[s]; i != nil {
			found = append(found, i)
		}
	}
	return found
}
