package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// site is where a contender works, and its way there. The methods use the client that is not measured.
type site struct {
	srv       *server
	config    *rest.Config
	namespace string
}

func newSite(ctx context.Context, srv *server, config *rest.Config) site {
	return site{srv, config, srv.namespace(ctx)}
}

func (s site) owner(i int) client.ObjectKey {
	return client.ObjectKey{Namespace: s.namespace, Name: nameOf(i)}
}

// list returns the metadata of the objects of one kind.
func (s site) list(ctx context.Context, kind client.Object) *metav1.PartialObjectMetadataList {
	all, gvk := &metav1.PartialObjectMetadataList{}, need(s.srv.admin.GroupVersionKindFor(kind))
	all.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	must(s.srv.admin.List(ctx, all, client.InNamespace(s.namespace)))
	return all
}

// watch has the events after the list.
func (s site) watch(ctx context.Context, after client.ObjectList) watch.Interface {
	return need(s.srv.admin.Watch(ctx, after, &client.ListOptions{Namespace: s.namespace, Raw: &metav1.ListOptions{ResourceVersion: after.GetResourceVersion()}}))
}

// awaitEvent reads events until one is the last, and stops the watch.
func awaitEvent(ctx context.Context, events watch.Interface, isLast func(watch.EventType, client.Object) bool) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Minute)
	defer cancel()
	need(watchtools.UntilWithoutRetry(ctx, events, func(e watch.Event) (bool, error) {
		obj, isObject := e.Object.(client.Object)
		if !isObject {
			return false, fmt.Errorf("watch: %v", e.Object)
		}
		return isLast(e.Type, obj), nil
	}))
}

// expectGone starts to watch objects, and returns a function that waits until all are gone.
func (s site) expectGone(ctx context.Context, objects []client.Object) (wait func()) {
	byKind := map[string][]client.Object{}
	for _, obj := range objects {
		kind := fmt.Sprintf("%T", obj)
		byKind[kind] = append(byKind[kind], obj)
	}
	var watching sync.WaitGroup
	for _, left := range byKind {
		events := s.watch(ctx, s.list(ctx, left[0]))
		watching.Go(func() {
			awaitEvent(ctx, events, func(change watch.EventType, seen client.Object) bool {
				left = slices.DeleteFunc(left, func(obj client.Object) bool { return change == watch.Deleted && obj.GetName() == seen.GetName() })
				return len(left) == 0
			})
		})
	}
	return watching.Wait
}

// awaitRollouts returns when that many Deployments are ready.
func (s site) awaitRollouts(ctx context.Context, deployments int) {
	var all appsv1.DeploymentList
	must(s.srv.admin.List(ctx, &all, client.InNamespace(s.namespace)))
	ready := map[string]bool{}
	note := func(_ watch.EventType, obj client.Object) bool {
		if obj.(*appsv1.Deployment).Status.ReadyReplicas > 0 {
			ready[obj.GetName()] = true
		}
		return len(ready) >= deployments
	}
	for i := range all.Items {
		if note(watch.Added, &all.Items[i]) {
			return
		}
	}
	awaitEvent(ctx, s.watch(ctx, &all), note)
}

// remove deletes the namespace, so that no round has more on the server than another.
func (s site) remove(ctx context.Context) {
	must(s.srv.admin.Delete(ctx, &corev1.Namespace{ObjectMeta: fixture.Meta("", s.namespace)}))
	until(ctx, func() bool {
		return apierrors.IsNotFound(s.srv.admin.Get(ctx, client.ObjectKey{Name: s.namespace}, &corev1.Namespace{}))
	})
}
