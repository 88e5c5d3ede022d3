package backupentrytest

import (
	"strconv"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// none is the operation of an object that needs nothing.
const none v1beta1.LastOperationType = ""

// due returns the operation that s calls for.
func (k *kind) due(s subject) v1beta1.LastOperationType {
	asked, last := requested(s), s.last()
	extensionEntry := k.entry && !k.core
	switch {
	case extensionEntry && asked == constants.GardenerOperationMigrate:
		return v1beta1.LastOperationTypeMigrate
	case extensionEntry && migrated(last) && (asked != constants.GardenerOperationRestore || s.GetDeletionTimestamp() != nil):
		return none
	case s.GetDeletionTimestamp() != nil:
		if !controllerutil.ContainsFinalizer(s, k.finalizer) {
			return none
		}
		return v1beta1.LastOperationTypeDelete
	case changesSeed(s):
		return v1beta1.LastOperationTypeMigrate
	case k.entry && asked == constants.GardenerOperationRestore:
		return v1beta1.LastOperationTypeRestore
	case asked == constants.GardenerOperationWaitForState:
		return none
	}

	// Only the core kinds are reconciled for a mere change of spec.
	changed := k.core && s.GetGeneration() != *s.observedGeneration
	switch {
	case last.Type == none:
		return v1beta1.LastOperationTypeCreate
	case !changed && !k.consumes(asked) && last.State != v1beta1.LastOperationStateProcessing:
		return none
	case last.State == v1beta1.LastOperationStateSucceeded, k.core && last.Type == v1beta1.LastOperationTypeMigrate:
		return v1beta1.LastOperationTypeReconcile
	default:
		return last.Type // An unfinished operation is taken up again.
	}
}

// consumes reports whether an operation annotation is removed before the work, not after it.
func (k *kind) consumes(annotation string) bool {
	return annotation == constants.GardenerOperationReconcile || k.core && annotation == constants.GardenerOperationMigrate
}

// completes reports whether op is what an annotation that stays until success asked for.
func completes(op v1beta1.LastOperationType, annotation string) bool {
	return op == v1beta1.LastOperationTypeRestore && annotation == constants.GardenerOperationRestore ||
		op == v1beta1.LastOperationTypeMigrate && annotation == constants.GardenerOperationMigrate
}

func requested(s subject) string {
	if s.unstripped {
		return ""
	}
	return s.GetAnnotations()[constants.GardenerOperation]
}

func migrated(last v1beta1.LastOperation) bool {
	return last.Type == v1beta1.LastOperationTypeMigrate && last.State == v1beta1.LastOperationStateSucceeded
}

func changesSeed(s subject) bool {
	entry, ok := s.Object.(*v1beta1.BackupEntry)
	return ok && entry.Status.SeedName != nil && !ptr.Equal(entry.Status.SeedName, entry.Spec.SeedName)
}

func forcesDeletion(s subject) bool {
	force, _ := strconv.ParseBool(s.GetAnnotations()[v1beta1.BackupEntryForceDeletion])
	return force
}
