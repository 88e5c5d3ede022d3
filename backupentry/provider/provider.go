// Package provider serves Gardener's extension BackupEntries. An [Actuator] does the work on the storage,
// and the controller speaks the protocol: finalizers, operation annotations, lastOperation and lastError.
//
// It needs get, list, watch and patch on backupentries, patch on backupentries/status, and get and patch
// on the Secrets that entries refer to.
package provider

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

const defaultTimeout = 3 * time.Minute

// Actuator carries out operations. It has the methods of Gardener's, so an existing one fits.
//
// Each method must be safe to repeat. A failure is retried with back-off, and its text goes into the
// entry's lastError, with the codes of backupentry.WithCodes or of Gardener's helper.NewErrorWithCodes.
// Gardener's RequeueAfterError has its Cause reported, and the operation tried again after its RequeueAfter.
type Actuator interface {
	// Reconcile prepares the entry's place in the bucket.
	Reconcile(context.Context, logr.Logger, *v1alpha1.BackupEntry) error
	// Delete deletes the backups. It is never called for an entry that has been migrated, or is being.
	Delete(context.Context, logr.Logger, *v1alpha1.BackupEntry) error
	// Migrate lets go of the entry in this seed, and must leave the backups.
	Migrate(context.Context, logr.Logger, *v1alpha1.BackupEntry) error
	// Restore takes the entry up in its new seed. The status has the state and resources from the old one.
	Restore(context.Context, logr.Logger, *v1alpha1.BackupEntry) error
}

// Options say which entries are served, and how.
type Options struct {
	// Type is the spec.type to serve.
	Type string
	// Classes are the values of spec.class to serve. The default, for both, is "shoot".
	Classes []v1alpha1.ExtensionClass
	// Controller sets workers and back-off. Its ReconciliationTimeout is three minutes by default.
	Controller controller.Options
}

// Add adds the controller to a manager whose scheme has Gardener's extension types.
func Add(mgr manager.Manager, actuator Actuator, opts Options) error {
	if err := check.Required("Options.Type", opts.Type); err != nil {
		return err
	}
	if actuator == nil {
		return component.Invalid("actuator", "must not be nil")
	}
	if len(opts.Classes) == 0 {
		opts.Classes = []v1alpha1.ExtensionClass{v1alpha1.ExtensionClassShoot}
	}
	opts.Controller.ReconciliationTimeout = cmp.Or(opts.Controller.ReconciliationTimeout, defaultTimeout)
	r := &reconciler{client: mgr.GetClient(), live: mgr.GetAPIReader(), actuator: actuator, options: opts}
	return builder.ControllerManagedBy(mgr).
		Named("backupentry-" + opts.Type).
		WithOptions(opts.Controller).
		WatchesRawSource(source.Kind(mgr.GetCache(), &v1alpha1.BackupEntry{}, &handler.TypedEnqueueRequestForObject[*v1alpha1.BackupEntry]{}, r.eventFilter())).
		Complete(r)
}

func (o *Options) serves(entry *v1alpha1.BackupEntry) bool {
	return entry.Spec.Type == o.Type && slices.Contains(o.Classes, cmp.Or(ptr.Deref(entry.Spec.Class, ""), v1alpha1.ExtensionClassShoot))
}

// eventFilter passes over the controller's own writes, which would undo its back-off.
func (r *reconciler) eventFilter() predicate.TypedFuncs[*v1alpha1.BackupEntry] {
	return predicate.TypedFuncs[*v1alpha1.BackupEntry]{
		CreateFunc: func(e event.TypedCreateEvent[*v1alpha1.BackupEntry]) bool {
			_, changed := formerSecret(e.Object)
			return r.options.serves(e.Object) && (changed || due(e.Object) != none)
		},
		UpdateFunc: func(e event.TypedUpdateEvent[*v1alpha1.BackupEntry]) bool {
			before, after := e.ObjectOld, e.ObjectNew
			if !r.options.serves(after) {
				return false
			}
			if before.Spec.SecretRef != after.Spec.SecretRef {
				r.seenSecrets.LoadOrStore(after.Name, before.Spec.SecretRef)
				return true
			}
			asks := requestOf(before) != requestOf(after) && (requestOf(after).operation != "" || after.Status.LastOperation == nil)
			return asks || before.DeletionTimestamp == nil && after.DeletionTimestamp != nil
		},
		DeleteFunc: func(event.TypedDeleteEvent[*v1alpha1.BackupEntry]) bool { return false },
	}
}
