package deploytest

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// fieldManager owns all that the stand-ins write.
const fieldManager = "deploytest"

var (
	claimKind        = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	namespaceKind    = schema.GroupKind{Kind: "Namespace"}
	podKind          = schema.GroupKind{Kind: "Pod"}
	daemonSetKind    = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	deploymentKind   = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	statefulSetKind  = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	jobKind          = schema.GroupKind{Group: "batch", Kind: "Job"}
	crdKind          = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	storageClassKind = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

// standIns replaces the controller manager and the kubelet. Watches only wake
// it: it acts on fresh reads, so that it never undoes or repeats its own work.
type standIns struct {
	client  client.Client
	index   *index
	scripts *scripts

	queues  map[schema.GroupKind]workqueue.TypedRateLimitingInterface[types.NamespacedName]
	garbage workqueue.TypedRateLimitingInterface[types.UID]

	unboundClaims   waitList
	dyingNamespaces waitList

	cancel context.CancelFunc
	wg     sync.WaitGroup
}

func startStandIns(log logr.Logger, cfg *rest.Config, c client.Client, scripts *scripts) (*standIns, error) {
	resources, err := discoverResources(cfg)
	if err != nil {
		return nil, fmt.Errorf("discover resources: %w", err)
	}
	metadataClient, err := metadata.NewForConfig(cfg)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(logr.NewContext(context.Background(), log))
	s := &standIns{client: client.WithFieldOwner(c, fieldManager), scripts: scripts, cancel: cancel}
	s.index = newIndex(metadataClient, s.changed)
	s.garbage = startQueue(ctx, &s.wg, s.collect)
	s.queues = map[schema.GroupKind]workqueue.TypedRateLimitingInterface[types.NamespacedName]{
		claimKind:       startQueue(ctx, &s.wg, s.syncClaim),
		crdKind:         startQueue(ctx, &s.wg, s.syncCRD),
		daemonSetKind:   startQueue(ctx, &s.wg, s.syncDaemonSet),
		deploymentKind:  startQueue(ctx, &s.wg, s.syncDeployment),
		jobKind:         startQueue(ctx, &s.wg, s.syncJob),
		namespaceKind:   startQueue(ctx, &s.wg, s.syncNamespace),
		statefulSetKind: startQueue(ctx, &s.wg, s.syncStatefulSet),
	}
	for _, r := range resources {
		s.index.watch(ctx, r)
	}
	return s, nil
}

func (s *standIns) stop() {
	s.cancel()
	s.wg.Wait()
	s.index.wait()
}

// changed wakes all that may care about an object having come, changed or gone.
func (s *standIns) changed(obj object) {
	s.wakeCollector(obj)

	kind := obj.resource.groupKind()
	s.wake(kind, types.NamespacedName{Namespace: obj.Namespace, Name: obj.Name})
	if owner := metav1.GetControllerOf(obj); owner != nil && kind == podKind {
		s.wake(ownerKind(*owner), types.NamespacedName{Namespace: obj.Namespace, Name: owner.Name})
	}
	if namespace := (types.NamespacedName{Name: obj.Namespace}); s.dyingNamespaces.has(namespace) {
		s.wake(namespaceKind, namespace)
	}
	switch kind {
	case storageClassKind, podKind, deploymentKind, statefulSetKind, daemonSetKind:
		for _, claim := range s.unboundClaims.in(obj.Namespace) {
			s.wake(claimKind, claim)
		}
	}
}

func (s *standIns) rescripted(key types.NamespacedName) {
	for _, kind := range []schema.GroupKind{deploymentKind, statefulSetKind, daemonSetKind, jobKind} {
		s.wake(kind, key)
	}
}

func (s *standIns) wake(kind schema.GroupKind, key types.NamespacedName) {
	if queue, ok := s.queues[kind]; ok {
		queue.Add(key)
	}
}

// getActive reads an object, and reports whether it exists and is not being deleted.
func (s *standIns) getActive(ctx context.Context, key types.NamespacedName, obj client.Object) (bool, error) {
	if err := s.client.Get(ctx, key, obj); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	return obj.GetDeletionTimestamp() == nil, nil
}

// setStatus sets *status, which is a field of obj, and writes it if that changed it.
func setStatus[S any](ctx context.Context, c client.Client, obj client.Object, status *S, want S) error {
	if equality.Semantic.DeepEqual(*status, want) {
		return nil
	}
	*status = want
	return c.Status().Update(ctx, obj)
}

// startQueue handles keys until ctx ends, and retries those that fail.
func startQueue[K comparable](ctx context.Context, wg *sync.WaitGroup, handle func(context.Context, K) error) workqueue.TypedRateLimitingInterface[K] {
	const workers = 4
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[K](2*time.Millisecond, time.Second))
	wg.Go(func() {
		<-ctx.Done()
		queue.ShutDown()
	})
	for range workers {
		wg.Go(func() {
			for {
				key, shutDown := queue.Get()
				if shutDown {
					return
				}
				if err := handle(ctx, key); err == nil || ctx.Err() != nil {
					queue.Forget(key)
				} else {
					if !apierrors.IsConflict(err) {
						logr.FromContextOrDiscard(ctx).Error(err, "Stand-in will retry", "key", key)
					}
					queue.AddRateLimited(key)
				}
				queue.Done(key)
			}
		})
	}
	return queue
}
