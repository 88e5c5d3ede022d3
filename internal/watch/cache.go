package watch

import (
	"context"
	"errors"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ErrKindGone says that the server does not serve an object's kind.
var ErrKindGone = errors.New("the server does not serve this kind")

// Cache reads objects on behalf of readers of type R, and calls wake with a reader when an object that it
// has read changes. Watches start on the first read, and end with their last reader.
type Cache[R comparable] struct {
	lifetime     context.Context // Watches outlive the reads that start them.
	client       client.Client
	watcher      client.WithWatch
	label, value string
	wake         func(R)

	mu    sync.Mutex
	feeds map[selection]*feed
	// namespacedOnly holds the kinds that we may not watch cluster-wide.
	namespacedOnly map[schema.GroupVersionKind]bool
	readers        map[selection]map[types.NamespacedName]map[R]struct{}
	reads          map[R]map[subscription]struct{}
}

type subscription struct {
	selection
	object types.NamespacedName
}

// New returns a cache for the objects that have a label with that value.
func New[R comparable](ctx context.Context, c client.WithWatch, label, value string, wake func(R)) *Cache[R] {
	return &Cache[R]{
		lifetime: ctx, client: c, watcher: c, label: label, value: value, wake: wake,
		feeds:          map[selection]*feed{},
		namespacedOnly: map[schema.GroupVersionKind]bool{},
		readers:        map[selection]map[types.NamespacedName]map[R]struct{}{},
		reads:          map[R]map[subscription]struct{}{},
	}
}

// Direct returns a cache that holds nothing and wakes nobody: each read is a request.
func Direct[R comparable](c client.Client) *Cache[R] { return &Cache[R]{client: c} }

// Watching is false for a [Direct] cache.
func (c *Cache[R]) Watching() bool { return c.watcher != nil }

// Labelled returns an object from the one watch on all labelled objects of its kind, or nil. An object
// without the label reads as absent, unless it is in [Cache.Doubt].
func (c *Cache[R]) Labelled(ctx context.Context, reader R, ref Ref) (*Snapshot, error) {
	c.mu.Lock()
	namespacedOnly := c.namespacedOnly[ref.GroupVersionKind]
	c.mu.Unlock()

	if !namespacedOnly {
		snapshot, err := c.read(ctx, reader, selection{kind: ref.GroupVersionKind}, ref)
		if !apierrors.IsForbidden(err) || ref.Namespace == "" || !c.Watching() {
			return snapshot, err
		}
		c.mu.Lock()
		c.namespacedOnly[ref.GroupVersionKind] = true
		c.mu.Unlock()
	}
	return c.read(ctx, reader, selection{kind: ref.GroupVersionKind, namespace: ref.Namespace}, ref)
}

// Single returns any object, or nil, from a watch on just that one.
func (c *Cache[R]) Single(ctx context.Context, reader R, ref Ref) (*Snapshot, error) {
	return c.read(ctx, reader, single(ref), ref)
}

// Either is Labelled for an object that has the label, and Single for as long as it has not.
func (c *Cache[R]) Either(ctx context.Context, reader R, ref Ref) (*Snapshot, error) {
	snapshot, err := c.Labelled(ctx, reader, ref)
	if err != nil || !c.Watching() {
		return snapshot, err
	}
	if !c.hasLabel(snapshot) {
		return c.Single(ctx, reader, ref)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unsubscribe(reader, subscription{single(ref), ref.NamespacedName})
	return snapshot, nil
}

func single(ref Ref) selection { return selection{ref.GroupVersionKind, ref.Namespace, ref.Name} }

func (c *Cache[R]) hasLabel(s *Snapshot) bool { return s != nil && s.Label(c.label) == c.value }

func (c *Cache[R]) read(ctx context.Context, reader R, from selection, ref Ref) (*Snapshot, error) {
	if !c.Watching() {
		return c.Fetch(ctx, ref)
	}
	f := c.subscribe(reader, subscription{from, ref.NamespacedName})
	switch err := f.ready(ctx); {
	case errors.Is(err, errUnused):
		return c.read(ctx, reader, from, ref)
	case apierrors.IsNotFound(err):
		return nil, ErrKindGone
	case err != nil:
		return nil, err
	}
	if snapshot, certain := f.get(ref.NamespacedName); certain {
		return snapshot, nil
	}
	return c.Fetch(ctx, ref)
}

// Fetch asks the server for an object, and returns nil if it is absent.
func (c *Cache[R]) Fetch(ctx context.Context, ref Ref) (*Snapshot, error) {
	before := map[*feed]*Snapshot{}
	for _, f := range c.feedsOf(ref) {
		before[f], _ = f.get(ref.NamespacedName)
	}
	u := ref.Empty()
	switch err := c.client.Get(ctx, ref.NamespacedName, u); {
	case apierrors.IsNotFound(err):
		for f, stored := range before {
			f.bury(ref.NamespacedName, stored)
		}
		return nil, nil
	case err != nil:
		return nil, err
	default:
		return c.Learn(ref, NewSnapshot(u)), nil
	}
}

// Learn takes in the reply to a request, and returns the snapshot to go on with.
func (c *Cache[R]) Learn(ref Ref, reply *Snapshot) *Snapshot {
	result := reply
	for _, f := range c.feedsOf(ref) {
		if f.selection.name == "" && !c.hasLabel(reply) {
			f.doubt(ref.NamespacedName) // This feed will never hear of the object.
		} else {
			result = f.learn(ref.NamespacedName, reply)
		}
	}
	return result
}

// Doubt makes the next read of an object a request. It is for a write whose result is not known.
func (c *Cache[R]) Doubt(ref Ref) {
	for _, f := range c.feedsOf(ref) {
		f.doubt(ref.NamespacedName)
	}
}

func (c *Cache[R]) feedsOf(ref Ref) []*feed {
	c.mu.Lock()
	defer c.mu.Unlock()
	var feeds []*feed
	for _, s := range []selection{single(ref), {kind: ref.GroupVersionKind, namespace: ref.Namespace}, {kind: ref.GroupVersionKind}} {
		if f := c.feeds[s]; f != nil {
			feeds = append(feeds, f)
		}
	}
	return feeds
}
