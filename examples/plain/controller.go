// Package plain shows one component in a controller that exists already, with a finalizer of its own.
// For each ConfigMap labelled example.com/backup, it puts a sidecar into the Deployment of the same name.
package plain

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
)

const (
	label     = "example.com/backup"
	finalizer = "example.com/backup"
)

type controller struct {
	client  client.Client
	cluster *kube.Cluster
}

// Setup adds the controller to the manager.
func Setup(mgr manager.Manager) error {
	cluster, err := kube.FromManager(mgr, kube.Options{Name: "backup-operator"})
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).
		For(&corev1.ConfigMap{}).
		WatchesRawSource(cluster.Source(&corev1.ConfigMap{})).
		Complete(&controller{client: mgr.GetClient(), cluster: cluster})
}

func (c *controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	owner := &corev1.ConfigMap{}
	if err := c.client.Get(ctx, request.NamespacedName, owner); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}

	backup := sidecar.New(c.cluster.ScopeFor(owner), sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: owner.Name},
		Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: owner.Data["image"]}}},
	})
	if owner.DeletionTimestamp == nil && owner.Labels[label] != "" {
		if controllerutil.AddFinalizer(owner, finalizer) {
			return reconcile.Result{}, c.client.Update(ctx, owner)
		}
		return reconcile.Result{}, backup.Deploy(ctx)
	}
	if !controllerutil.RemoveFinalizer(owner, finalizer) {
		return reconcile.Result{}, nil
	}
	if err := backup.Destroy(ctx); err != nil {
		return reconcile.Result{}, err
	}
	if err := backup.WaitCleanup(ctx); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{}, c.client.Update(ctx, owner)
}
