// Package owners reads and patches the objects that a controller serves.
package owners

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxLag is how long the manager's cache may take to show a write. After that, the resource versions have
// probably gone back, as they do when etcd is restored.
const maxLag = 15 * time.Second

// Client remembers its last write to each owner until the manager's cache shows that write.
type Client struct {
	// Cached is the manager's client, and Server reads past the manager's cache.
	Cached client.Client
	Server client.Reader
	// Empty is an empty object of the owners' kind.
	Empty client.Object

	start start

	mu      sync.Mutex
	written map[client.ObjectKey]write
}

type write struct {
	resourceVersion string
	at              time.Time
}

// Copy returns a deep copy of the same type.
func Copy[T client.Object](obj T) T {
	clone, _ := obj.DeepCopyObject().(T)
	return clone
}

// Patch sends what change does to the owner's finalizers, labels or annotations.
func (c *Client) Patch(ctx context.Context, owner client.Object, change func()) error {
	before := Copy(owner)
	change()
	if slices.Equal(before.GetFinalizers(), owner.GetFinalizers()) && maps.Equal(before.GetAnnotations(), owner.GetAnnotations()) &&
		maps.Equal(before.GetLabels(), owner.GetLabels()) {
		return nil
	}
	return c.remember(owner, c.Cached.Patch(ctx, owner, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
}

// PatchStatus sends a merge patch to the owner's status.
func (c *Client) PatchStatus(ctx context.Context, owner client.Object, patch []byte) error {
	return c.remember(owner, c.Cached.Status().Patch(ctx, owner, client.RawPatch(types.MergePatchType, patch)))
}

func (c *Client) remember(owner client.Object, err error) error {
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.written == nil {
		c.written = map[client.ObjectKey]write{}
	}
	c.written[client.ObjectKeyFromObject(owner)] = write{owner.GetResourceVersion(), time.Now()}
	return nil
}

// IsStale reports whether owner is older than the last write to it.
func (c *Client) IsStale(owner client.Object) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	if written, known := c.written[key]; known {
		if order, err := resourceversion.CompareResourceVersion(owner.GetResourceVersion(), written.resourceVersion); err == nil && order < 0 && time.Since(written.at) < maxLag {
			return true
		}
		delete(c.written, key)
	}
	return false
}

// Forget frees what is remembered of an owner.
func (c *Client) Forget(key client.ObjectKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.written, key)
}
