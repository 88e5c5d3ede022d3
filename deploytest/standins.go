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
	claimKind           = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	namespaceKind       = schema.GroupKind{Kind: "Namespace"}
	podKind             = schema.GroupKind{Kind: "Pod"}
	volumeKind          = schema.GroupKind{Kind: "PersistentVolume"}
	autoscalerKind      = schema.GroupKind{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}
	budgetKind          = schema.GroupKind{Group: "policy", Kind: "PodDisruptionBudget"}
	replicaSetKind      = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	daemonSetKind       = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	deploymentKind      = schema.GroupKind{Group: "apps", Kind: "Deployment"}
	statefulSetKind     = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	jobKind             = schema.GroupKind{Group: "batch", Kind: "Job"}
	crdKind             = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	attributesClassKind = schema.GroupKind{Group: "storage.k8s.io", Kind: "VolumeAttributesClass"}
	storageClassKind    = schema.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}
)

// standIns replaces the parts of a cluster that do not run here. Watches only enqueue
// a stand-in: it acts on fresh reads, so that it never undoes or repeats its own work.
type standIns struct {
	client  client.Client
	index   *index
	scripts *scripts

	queues  map[schema.GroupKind]workqueue.TypedRateLimitingInterface[types.NamespacedName]
	garbage workqueue.TypedRateLimitingInterface[types.UID] // nil beside the real garbage collector

	unboundClaims   waitList
	dyingNamespaces waitList
	budgets         waitList
	autoscalers     waitList
	livePods        waitList

	cancel context.CancelFunc
	wg     sync.WaitGroup
}

func startStandIns(log logr.Logger, cfg *rest.Config, c client.Client, scripts *scripts, besideControllerManager bool) (*standIns, error) {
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
	handlers := s.nodeHandlers()
	if !besideControllerManager {
		handlers = s.controllerHandlers()
		s.garbage = startQueue(ctx, &s.wg, s.collect)
	}
	// Older versions of kube-controller-manager have no controller for this.
	handlers[attributesClassKind] = s.unprotect(attributesClassKind, attributesClassProtection)
	s.queues = map[schema.GroupKind]workqueue.TypedRateLimitingInterface[types.NamespacedName]{}
	for kind, handle := range handlers {
		s.queues[kind] = startQueue(ctx, &s.wg, handle)
	}
	for _, r := range resources {
		s.index.watch(ctx, r)
	}
	return s, nil
}

// handlersByKind has the function that looks after one object, for each kind.
type handlersByKind map[schema.GroupKind]func(context.Context, types.NamespacedName) error

// controllerHandlers are for a control plane without kube-controller-manager.
func (s *standIns) controllerHandlers() handlersByKind {
	return handlersByKind{
		autoscalerKind:  s.syncAutoscaler,
		budgetKind:      s.syncBudget,
		claimKind:       s.syncClaim,
		crdKind:         s.syncCRD,
		daemonSetKind:   s.syncDaemonSet,
		deploymentKind:  s.syncDeployment,
		jobKind:         s.syncJob,
		namespaceKind:   s.syncNamespace,
		statefulSetKind: s.syncStatefulSet,
		volumeKind:      s.unprotect(volumeKind, volumeProtection),
	}
}

// nodeHandlers do what kube-controller-manager leaves to the programs on a node.
func (s *standIns) nodeHandlers() handlersByKind {
	return handlersByKind{
		autoscalerKind: s.syncAutoscaler,
		claimKind:      s.provisionOrExpand,
		crdKind:        s.syncCRD,
		podKind:        s.syncPod,
		volumeKind:     s.reclaim,
	}
}

func (s *standIns) stop() {
	s.cancel()
	s.wg.Wait()
	s.index.wait()
}

// changed enqueues all that may care about an object having come, changed or gone.
func (s *standIns) changed(obj object) {
	if s.garbage != nil {
		s.enqueueForCollector(obj)
	}

	kind := obj.resource.groupKind()
	s.enqueue(kind, types.NamespacedName{Namespace: obj.Namespace, Name: obj.Name})
	if owner := metav1.GetControllerOf(obj); owner != nil && kind == podKind {
		s.enqueue(ownerKind(*owner), types.NamespacedName{Namespace: obj.Namespace, Name: owner.Name})
	}
	if namespace := (types.NamespacedName{Name: obj.Namespace}); s.dyingNamespaces.has(namespace) {
		s.enqueue(namespaceKind, namespace)
	}
	switch kind {
	case storageClassKind, podKind:
		s.enqueueAll(claimKind, &s.unboundClaims, obj.Namespace)
	case deploymentKind, statefulSetKind, daemonSetKind:
		s.enqueueAll(claimKind, &s.unboundClaims, obj.Namespace)
		s.enqueueAll(budgetKind, &s.budgets, obj.Namespace)
	case claimKind:
		s.enqueueAll(podKind, &s.livePods, obj.Namespace)
	}
	// An autoscaler's target can be of any kind.
	s.enqueueAll(autoscalerKind, &s.autoscalers, obj.Namespace)
}

func (s *standIns) rescripted(key types.NamespacedName) {
	for _, kind := range []schema.GroupKind{deploymentKind, statefulSetKind, daemonSetKind, jobKind} {
		s.enqueue(kind, key)
	}
	s.enqueueAll(podKind, &s.livePods, key.Namespace)
}

// rescriptedAll enqueues all that has Pods in the namespace.
func (s *standIns) rescriptedAll(namespace string) {
	for _, obj := range s.index.in(namespace) {
		s.enqueue(obj.resource.groupKind(), types.NamespacedName{Namespace: namespace, Name: obj.Name})
	}
}

func (s *standIns) enqueueAll(kind schema.GroupKind, waiting *waitList, namespace string) {
	for _, key := range waiting.in(namespace) {
		s.enqueue(kind, key)
	}
}

func (s *standIns) enqueue(kind schema.GroupKind, key types.NamespacedName) {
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
