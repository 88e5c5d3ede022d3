package provider

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/internal/stored"
)

type reconciler struct {
	client client.Client
	// live bypasses the cache, in which a migration may not show yet, and which would hold all Secrets.
	live     client.Reader
	actuator Actuator
	options  Options
	// secrets keeps one worker from releasing a Secret that another is just taking up.
	secrets sync.Mutex
	// seenSecrets has, by entry name, a secretRef that the watch has seen replaced. It is for entries without
	// [stored.HeldSecretAnnotation], whose Secret Gardener's controller or an earlier release holds.
	seenSecrets sync.Map
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	entry := &v1alpha1.BackupEntry{}
	if err := r.releaseSeenSecret(ctx, req.Name); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.live.Get(ctx, req.NamespacedName, entry); err != nil || !r.options.serves(entry) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.releaseFormerSecret(ctx, entry); err != nil {
		return reconcile.Result{}, err
	}
	operation := due(entry)
	if operation == none {
		return reconcile.Result{}, nil
	}
	if err := r.begin(ctx, entry, operation); err != nil {
		return reconcile.Result{}, fmt.Errorf("begin %s: %w", operation, err)
	}

	answered := requestOf(entry)
	failure := r.act(ctx, entry.DeepCopy(), operation)
	if errors.Is(ctx.Err(), context.Canceled) {
		return reconcile.Result{}, failure // Shutting down. The next leader finds the operation unfinished.
	}
	// The operation may have used up all its time, and that has to be reported too.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTimeout)
	defer cancel()
	delay, failure := requeueRequest(failure)
	err := r.reportResult(ctx, entry, operation, failure)
	if err == nil && delay > 0 {
		return reconcile.Result{RequeueAfter: delay}, nil
	}
	if err := errors.Join(failure, err); err != nil {
		return reconcile.Result{}, fmt.Errorf("%s: %w", operation, err)
	}
	if requestOf(entry) != answered && requestOf(entry).operation != "" {
		return reconcile.Result{}, nil // A newer request has queued the entry again.
	}
	return reconcile.Result{}, r.finish(ctx, entry, operation)
}

func (r *reconciler) begin(ctx context.Context, entry *v1alpha1.BackupEntry, operation v1beta1.LastOperationType) error {
	if !releases(operation) {
		if err := r.patch(ctx, entry, func() {
			controllerutil.AddFinalizer(entry, stored.BackupEntryFinalizer)
			noteSecret(entry)
		}); err != nil {
			return err
		}
	}
	// The status goes first: with the annotation gone, the previous success would pass for this one's.
	if err := r.reportProcessing(ctx, entry, operation); err != nil {
		return err
	}
	if requestOf(entry).operation != constants.GardenerOperationReconcile {
		return nil
	}
	return r.patch(ctx, entry, func() { delete(entry.Annotations, constants.GardenerOperation) })
}

func (r *reconciler) act(ctx context.Context, entry *v1alpha1.BackupEntry, operation v1beta1.LastOperationType) error {
	logger := log.FromContext(ctx).WithValues("operation", operation)
	switch operation {
	case v1beta1.LastOperationTypeMigrate:
		return r.actuator.Migrate(ctx, logger, entry)
	case v1beta1.LastOperationTypeDelete:
		if _, err := r.secret(ctx, entry.Spec.SecretRef); apierrors.IsNotFound(err) {
			logger.Info("Leaving the backups in the bucket, since the credentials are gone")
			return nil
		} else if err != nil {
			return err
		}
		return r.actuator.Delete(ctx, logger, entry)
	}
	if err := r.holdSecret(ctx, entry); err != nil {
		return err
	}
	if operation == v1beta1.LastOperationTypeRestore {
		return r.actuator.Restore(ctx, logger, entry)
	}
	return r.actuator.Reconcile(ctx, logger, entry)
}

// finish removes what has to stay until the operation has succeeded.
func (r *reconciler) finish(ctx context.Context, entry *v1alpha1.BackupEntry, operation v1beta1.LastOperationType) error {
	if releases(operation) {
		if err := r.releaseSecret(ctx, entry.Spec.SecretRef); err != nil {
			return err
		}
	}
	return client.IgnoreNotFound(r.patch(ctx, entry, func() {
		delete(entry.Annotations, constants.GardenerOperation)
		switch operation {
		case v1beta1.LastOperationTypeMigrate:
			entry.Finalizers = nil
		case v1beta1.LastOperationTypeDelete:
			controllerutil.RemoveFinalizer(entry, stored.BackupEntryFinalizer)
		}
	}))
}

// patch fails if the object has changed since it was read, so that no request is lost.
func (r *reconciler) patch(ctx context.Context, object client.Object, change func()) error {
	before, _ := object.DeepCopyObject().(client.Object)
	if change(); equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	return r.client.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}
