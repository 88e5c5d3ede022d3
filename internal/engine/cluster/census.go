package cluster

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Fetch asks the server for an object, and returns nil if it is absent.
func (c *Cluster) Fetch(ctx context.Context, ref object.Ref) (*object.Live, error) {
	return c.Cache.Fetch(ctx, ref)
}

// ListAll asks the server for all objects of a kind in a namespace. Callers that ask at the same time share a request,
// and so must not modify the result.
func (c *Cluster) ListAll(ctx context.Context, kind schema.GroupVersionKind, namespace string) ([]*object.Live, error) {
	return c.census.share(ctx, collection{kind, namespace}, func() ([]*object.Live, error) {
		return c.Cache.List(ctx, kind, namespace, labels.Everything())
	})
}

// maxWaitForEarlierList keeps a request that hangs from holding up those who have asked later.
const maxWaitForEarlierList = time.Second

type collection struct {
	kind      schema.GroupVersionKind
	namespace string
}

// census sends one list of a collection at a time. A caller never gets a list that was sent before it has asked, since
// that could lack a pod which has started meanwhile. So all who ask during one list share the next.
type census struct {
	mu sync.Mutex
	// latest has the list that is on its way, or the one that waits for that.
	latest map[collection]*sharedList
}

type sharedList struct {
	// isSent is guarded by the census. The results are set once done is closed.
	isSent, hasSucceeded bool
	found                []*object.Live
	done                 chan struct{}
}

func (c *census) share(ctx context.Context, of collection, list func() ([]*object.Live, error)) ([]*object.Live, error) {
	c.mu.Lock()
	before := c.latest[of]
	if before != nil && !before.isSent {
		c.mu.Unlock()
		if err := before.await(ctx); err != nil {
			return nil, err
		} else if before.hasSucceeded {
			return before.found, nil
		}
		return list() // The failure may be the sender's alone, such as the end of its context.
	}
	own := &sharedList{isSent: before == nil, done: make(chan struct{})}
	if c.latest == nil {
		c.latest = map[collection]*sharedList{}
	}
	c.latest[of] = own
	c.mu.Unlock()

	defer c.finish(of, own)
	if before != nil {
		patience, cancel := context.WithTimeout(ctx, maxWaitForEarlierList)
		defer cancel()
		_ = before.await(patience) // If ctx has ended, the list says so.
		c.mu.Lock()
		own.isSent = true
		c.mu.Unlock()
	}
	found, err := list()
	own.found, own.hasSucceeded = found, err == nil
	return found, err
}

func (c *census) finish(of collection, l *sharedList) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if close(l.done); c.latest[of] == l {
		delete(c.latest, of)
	}
}

func (l *sharedList) await(ctx context.Context) error {
	select {
	case <-l.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
