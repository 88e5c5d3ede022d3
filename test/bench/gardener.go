//go:build peers

package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	gardenerconfig "github.com/gardener/gardener/pkg/apis/config/resourcemanager/v1alpha1"
	resourcesv1alpha1 "github.com/gardener/gardener/pkg/apis/resources/v1alpha1"
	"github.com/gardener/gardener/pkg/resourcemanager/controller/managedresource"
	gardenerpredicate "github.com/gardener/gardener/pkg/resourcemanager/predicate"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// gardener is the resource manager's ManagedResource reconciler, on cached clients as in its own program. Only that
// reconciler is measured: not the user's writes of the ManagedResource and its Secret, and not the health controllers.
// The Secret has plain JSON, which is the cheapest to read. An edit that leaves an object healthy is repaired on an interval.
var gardener = contender{
	name: "Gardener's resource manager", keepsInventory: true,
	install: installManagedResources, declare: declareManagedResource, start: startGardener,
	control: func(_ context.Context, mgr manager.Manager) {
		must(newResourceManager(mgr).AddToManager(mgr, mgr, mgr))
	},
}

// deletionPoll replaces the 5 s after which the reconciler looks again at what it has deleted. Where time is measured,
// it looks as soon as all is gone.
const deletionPoll = 100 * time.Millisecond

// inBackground deletes as the other contenders do. Gardener deletes workloads in the foreground, and would be timed
// with the control plane's garbage collector.
type inBackground struct{ client.Client }

func (c inBackground) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	return c.Client.Delete(ctx, obj, append(opts, client.PropagationPolicy(metav1.DeletePropagationBackground))...)
}

func newResourceManager(mgr manager.Manager) *managedresource.Reconciler {
	config := gardenerconfig.ManagedResourceControllerConfig{ConcurrentSyncs: new(int32(workers)), SyncPeriod: &metav1.Duration{Duration: time.Hour}}
	gardenerconfig.SetDefaults_ManagedResourceControllerConfig(&config)
	return &managedresource.Reconciler{
		SourceClient: mgr.GetClient(), TargetClient: inBackground{mgr.GetClient()}, TargetScheme: mgr.GetScheme(), TargetRESTMapper: mgr.GetRESTMapper(),
		Config: config, Clock: clock.RealClock{}, ClassFilter: gardenerpredicate.NewClassFilter(gardenerconfig.DefaultResourceClass),
		RequeueAfterOnDeletionPending: new(deletionPoll),
	}
}

// startGardener reconciles once for a verb. If that has deleted something, the wait has the reconciles that must follow.
func startGardener(_ context.Context, mgr manager.Manager) verbs {
	r := newResourceManager(mgr)
	var deleting sync.Map
	isDeleting := func(owner client.ObjectKey) bool {
		_, found := deleting.Load(owner)
		return found
	}
	once := func(ctx context.Context, owner client.ObjectKey) error {
		return retryStale(func() error {
			result, err := r.Reconcile(ctx, reconcile.Request{NamespacedName: owner})
			deleting.Delete(owner)
			if result.RequeueAfter == deletionPoll {
				deleting.Store(owner, struct{}{})
			}
			return err
		})
	}
	finish := func(ctx context.Context, owner client.ObjectKey) error {
		return wait.PollUntilContextCancel(ctx, deletionPoll, true, func(ctx context.Context) (done bool, err error) {
			if isDeleting(owner) {
				err = once(ctx, owner)
			}
			return !isDeleting(owner), err
		})
	}
	return verbs{
		deploy:       func(ctx context.Context, objects []client.Object) error { return once(ctx, ownerOf(objects)) },
		waitDeployed: func(ctx context.Context, objects []client.Object) error { return finish(ctx, ownerOf(objects)) },
		teardown:     once, waitGone: finish,
	}
}

func installManagedResources(ctx context.Context, srv *server) {
	const module = "github.com/gardener/gardener"
	build, _ := debug.ReadBuildInfo()
	linked := build.Deps[slices.IndexFunc(build.Deps, func(m *debug.Module) bool { return m.Path == module })]
	dir, crd := need(fixture.ModuleDir(ctx, module+"@"+linked.Version)), &unstructured.Unstructured{}
	must(yaml.Unmarshal(need(os.ReadFile(filepath.Join(dir, "example/resource-manager/10-crd-resources.gardener.cloud_managedresources.yaml"))), crd))
	must(client.IgnoreAlreadyExists(srv.admin.Create(ctx, crd)))
	must(resourcesv1alpha1.AddToScheme(srv.admin.Scheme()))
	until(ctx, func() bool {
		return srv.admin.List(ctx, &resourcesv1alpha1.ManagedResourceList{}, client.Limit(1)) == nil
	})
}

func declareManagedResource(ctx context.Context, srv *server, owner client.ObjectKey, objects []client.Object) []client.Object {
	secret := &corev1.Secret{ObjectMeta: fixture.Meta(owner.Namespace, owner.Name)}
	resource := &resourcesv1alpha1.ManagedResource{ObjectMeta: fixture.Meta(owner.Namespace, owner.Name)}
	if objects == nil {
		must(client.IgnoreNotFound(srv.admin.Delete(ctx, secret)))
		must(client.IgnoreNotFound(srv.admin.Delete(ctx, resource)))
		if err := srv.admin.Get(ctx, owner, resource); err != nil {
			must(client.IgnoreNotFound(err))
			return nil
		}
		return []client.Object{resource}
	}
	var documents []byte
	for _, obj := range objects {
		documents = append(documents, need(json.Marshal(asUnstructured(srv.admin, obj)))...)
	}
	need(controllerutil.CreateOrUpdate(ctx, srv.admin, secret, func() error {
		secret.Data = map[string][]byte{"objects.json": documents}
		return nil
	}))
	need(controllerutil.CreateOrUpdate(ctx, srv.admin, resource, func() error {
		resource.Spec.SecretRefs = []corev1.LocalObjectReference{{Name: secret.Name}}
		return nil
	}))
	return []client.Object{secret, resource}
}
