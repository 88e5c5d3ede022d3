package pool

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// refusalMemory is how long the hub's UID is not asked for again after the server has refused it.
const refusalMemory = time.Minute

// SystemNamespace is the object whose UID is customary as that of a cluster.
var SystemNamespace = object.Ref{
	GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}, NamespacedName: types.NamespacedName{Name: metav1.NamespaceSystem},
}

// UIDOf returns "" if the cluster's identity may not read its UID. It costs a request.
func UIDOf(ctx context.Context, c *cluster.Cluster) (string, error) {
	live, err := c.Cache.Fetch(ctx, SystemNamespace)
	if apierrors.IsForbidden(err) {
		return "", nil
	} else if live == nil {
		return "", SystemNamespace.Wrap(err)
	}
	return string(live.UID()), nil
}

type hubUID struct {
	mu      sync.Mutex
	value   string
	askedAt time.Time
}

// HasHubName reports whether the author has named the hub.
func (p *Pool) HasHubName() bool { return p.options.Hub != "" }

// HubName returns what the hub is called on its targets, or "" if it has no name and its UID may not be read.
func (p *Pool) HubName(ctx context.Context) (_ string, err error) {
	if p.HasHubName() {
		return p.options.Hub, nil
	}
	known := &p.hubUID
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.value == "" && time.Since(known.askedAt) > refusalMemory {
		if known.value, err = UIDOf(ctx, p.hub); err == nil {
			known.askedAt = time.Now()
		}
	}
	return known.value, err
}
