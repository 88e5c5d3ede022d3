package consumers

import (
	"context"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// subject is what a [listing] covers. It names no Secret, so that the rotations of a namespace can share a listing.
type subject struct {
	operator, namespace string
	// candidates is the text of [Finder.Candidates].
	candidates string
}

// listing is what the server has said about the consumers in a namespace. It does not change once it is complete.
type listing struct {
	secrets objects
	// users has the workloads and pods that use each Secret.
	users map[podconfig.Source]objects
	// recreating has the records that show the recreation of a workload.
	recreating objects
	// podsErr is set if the operator may not list pods.
	podsErr error
	// size counts all objects that the server has sent.
	size int
}

type objects map[object.Ref]*object.Live

var workloadKinds = []schema.GroupVersionKind{
	appsv1.SchemeGroupVersion.WithKind("DaemonSet"), appsv1.SchemeGroupVersion.WithKind("Deployment"), appsv1.SchemeGroupVersion.WithKind("StatefulSet"),
	object.CronJob.WithVersion("v1"), object.Pod.WithVersion("v1"),
}

// list takes the records first, since a workload whose recreation they do not show is in the later lists. The Secrets
// come before the pods, so that no pod is missed which has started with an older version of a listed Secret.
func list(ctx context.Context, c *cluster.Cluster, s subject, candidates labels.Selector) (*listing, error) {
	recreating, customKinds, err := searchRecords(ctx, c, s.namespace)
	if err != nil {
		return nil, err
	}
	l := &listing{users: map[podconfig.Source]objects{}, recreating: recreating}
	if l.secrets, err = listKind(ctx, c, object.Secret.WithVersion("v1"), s.namespace, candidates); err != nil {
		return nil, err
	}
	l.size = len(l.secrets)
	var mu sync.Mutex
	err = apiclient.InParallel(ctx, append(customKinds, workloadKinds...), func(kind schema.GroupVersionKind) error {
		selector := labels.Everything()
		if !object.IsBuiltIn(kind.Group) { // Anyone may have written a record, so it leads only to the operator's own objects.
			selector = labels.SelectorFromValidatedSet(labels.Set{stored.OperatorLabel: s.operator})
		}
		found, err := listKind(ctx, c, kind, s.namespace, selector)
		if err != nil && (!isOutOfSight(err) || kind.Group == appsv1.GroupName) {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if l.addUsers(found); kind.GroupKind() == object.Pod {
			l.podsErr = err
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

func listKind(ctx context.Context, c *cluster.Cluster, kind schema.GroupVersionKind, namespace string, selector labels.Selector) (objects, error) {
	all, err := c.Cache.List(ctx, kind, namespace, selector)
	found := make(objects, len(all))
	for _, live := range all {
		// The server ignores the namespace for a kind that has none.
		if live.Key().Namespace == namespace {
			found[object.Ref{GroupVersionKind: kind, NamespacedName: live.Key()}] = live
		}
	}
	return found, err
}

func (l *listing) addUsers(found objects) {
	l.size += len(found)
	for ref, live := range found {
		for source := range sourcesOf(live) {
			if source.Kind != object.Secret.Kind {
				continue
			}
			if l.users[source] == nil {
				l.users[source] = objects{}
			}
			l.users[source][ref] = live
		}
	}
}

func sourcesOf(live *object.Live) podconfig.Sources {
	return object.Derive(live, func() podconfig.Sources { return podconfig.SourcesIn(object.MapAt(live.Content(), "spec")) })
}
