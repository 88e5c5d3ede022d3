package provider

import (
	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/internal/stored"
)

const none v1beta1.LastOperationType = ""

// request tells one request from the next.
type request struct {
	uid                  types.UID
	generation           int64
	operation, timestamp string
}

func requestOf(entry *v1alpha1.BackupEntry) request {
	return request{entry.UID, entry.Generation, entry.Annotations[constants.GardenerOperation], entry.Annotations[constants.GardenerTimestamp]}
}

func lastOperation(entry *v1alpha1.BackupEntry) v1beta1.LastOperation {
	return ptr.Deref(entry.Status.LastOperation, v1beta1.LastOperation{})
}

// due returns the operation that the entry calls for.
func due(entry *v1alpha1.BackupEntry) v1beta1.LastOperationType {
	asked, last := requestOf(entry).operation, lastOperation(entry)
	unfinished := last.Type != none && last.State != v1beta1.LastOperationStateSucceeded
	deleting, held := entry.DeletionTimestamp != nil, controllerutil.ContainsFinalizer(entry, stored.BackupEntryFinalizer)
	switch {
	case asked == constants.GardenerOperationMigrate:
		return v1beta1.LastOperationTypeMigrate
	case asked == constants.GardenerOperationRestore && !deleting:
		return v1beta1.LastOperationTypeRestore
	case asked == constants.GardenerOperationWaitForState && !deleting:
		return none
	case last.Type == v1beta1.LastOperationTypeMigrate:
		// From the moment a migration has begun, the backups may be another seed's.
		if unfinished || held {
			return last.Type
		}
		return none
	case deleting && held:
		return v1beta1.LastOperationTypeDelete
	case deleting:
		return none
	case unfinished && last.Type != v1beta1.LastOperationTypeDelete:
		return last.Type
	case last.Type == none:
		return v1beta1.LastOperationTypeCreate
	case asked != constants.GardenerOperationReconcile:
		return none
	default:
		return v1beta1.LastOperationTypeReconcile
	}
}

// releases reports whether the entry is no longer this controller's once the operation has succeeded.
func releases(operation v1beta1.LastOperationType) bool {
	return operation == v1beta1.LastOperationTypeDelete || operation == v1beta1.LastOperationTypeMigrate
}
