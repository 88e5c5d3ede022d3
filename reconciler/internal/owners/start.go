package owners

import (
	"context"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/cache"
)

const pageSize = 2000

// start knows how new the owners were when the controller began to work. The manager's cache may be older: it fills
// from any API server's own cache, and before the election.
type start struct {
	mu sync.Mutex
	// lists has the resource version of each list, by its namespace. That of a forbidden list is empty.
	lists map[string]string
	// versions has the resource version of each owner that the server has shown.
	versions map[client.ObjectKey]string
	// unserved has the owners in the lists that have had no reconcile yet.
	unserved map[client.ObjectKey]listedOwner
}

type listedOwner struct {
	resourceVersion string
	backlog         *cache.Backlog
}

// TakeBacklog returns the backlog that the owner is in, if this is its first reconcile and it has not changed since the
// controller began to work. Otherwise it returns nil. Call it after [Client.PredatesStart].
func (c *Client) TakeBacklog(owner client.Object) *cache.Backlog {
	c.start.mu.Lock()
	defer c.start.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	listed := c.start.unserved[key]
	if delete(c.start.unserved, key); len(c.start.unserved) == 0 {
		c.start.unserved = nil // A map keeps its memory.
	}
	if listed.resourceVersion != owner.GetResourceVersion() {
		return nil
	}
	return listed.backlog
}

// addBacklog needs s.mu.
func (s *start) addBacklog(owners []client.ObjectKey) {
	if s.unserved == nil {
		s.unserved = make(map[client.ObjectKey]listedOwner, len(owners))
	}
	backlog := cache.NewBacklog(len(owners))
	for _, key := range owners {
		s.unserved[key] = listedOwner{s.versions[key], backlog}
	}
}

// PredatesStart reports whether the server had a newer version of the owner, or none, before the controller's first
// reconcile. A step on such a view would undo the last operator's work. One list answers for all owners.
func (c *Client) PredatesStart(ctx context.Context, owner client.Object) (bool, error) {
	if isNew, err := c.isAsNewAsList(ctx, owner); err != nil || isNew {
		return false, err
	}
	// The versions also go back when etcd is restored.
	key, current := client.ObjectKeyFromObject(owner), Copy(c.Empty)
	if err := c.Server.Get(ctx, key, current); err != nil || current.GetResourceVersion() != owner.GetResourceVersion() {
		return true, client.IgnoreNotFound(err)
	}
	c.start.mu.Lock()
	defer c.start.mu.Unlock()
	c.start.versions[key] = current.GetResourceVersion()
	return false, nil
}

// isAsNewAsList has all workers wait for the first list, since each needs it.
func (c *Client) isAsNewAsList(ctx context.Context, owner client.Object) (bool, error) {
	c.start.mu.Lock()
	defer c.start.mu.Unlock()
	listed, err := c.listOnce(ctx, "")
	if err == nil && listed == "" {
		listed, err = c.listOnce(ctx, owner.GetNamespace())
	}
	isLater := isAtLeast(owner, listed) && owner.GetResourceVersion() != listed
	return isLater || isAtLeast(owner, c.start.versions[client.ObjectKeyFromObject(owner)]), err
}

func isAtLeast(owner client.Object, resourceVersion string) bool {
	order, err := resourceversion.CompareResourceVersion(owner.GetResourceVersion(), resourceVersion)
	return err == nil && order >= 0
}

// listOnce returns the resource version of the first list of the owners in a namespace, or in the cluster.
func (c *Client) listOnce(ctx context.Context, namespace string) (string, error) {
	s := &c.start
	if version, isListed := s.lists[namespace]; isListed {
		return version, nil
	} else if s.lists == nil {
		s.lists, s.versions = map[string]string{}, map[client.ObjectKey]string{}
	}
	kind, err := c.Cached.GroupVersionKindFor(c.Empty)
	if err != nil {
		return "", err
	}
	var listed []client.ObjectKey
	for next := ""; ; {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		err := c.Server.List(ctx, page, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next))
		if err != nil && !apierrors.IsForbidden(err) {
			return "", fmt.Errorf("list the owners, to see whether the manager's cache is up to date: %w", err)
		}
		for i := range page.Items {
			key := client.ObjectKeyFromObject(&page.Items[i])
			s.versions[key], listed = page.Items[i].ResourceVersion, append(listed, key)
		}
		if next = page.Continue; next == "" {
			s.lists[namespace] = page.ResourceVersion
			s.addBacklog(listed)
			return page.ResourceVersion, nil
		}
	}
}
