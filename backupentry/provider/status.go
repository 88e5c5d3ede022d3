package provider

import (
	"context"
	"errors"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const reportTimeout = 30 * time.Second

type coder interface {
	error
	Codes() []v1beta1.ErrorCode
}

func (r *reconciler) reportProcessing(ctx context.Context, entry *v1alpha1.BackupEntry, operation v1beta1.LastOperationType) error {
	patch := client.MergeFromWithOptions(entry.DeepCopy(), client.MergeFromWithOptimisticLock{})
	entry.Status.LastOperation = &v1beta1.LastOperation{
		Type: operation, State: v1beta1.LastOperationStateProcessing, Progress: 1,
		Description: string(operation) + " is under way", LastUpdateTime: metav1.Now(),
	}
	return r.client.Status().Patch(ctx, entry, patch)
}

// reportResult takes no lock, as the actuator may have written the status. It answers for the generation
// that the work was done on, and leaves entry as the server has it now.
func (r *reconciler) reportResult(ctx context.Context, entry *v1alpha1.BackupEntry, operation v1beta1.LastOperationType, failure error) error {
	patch, now := client.MergeFrom(entry.DeepCopy()), metav1.Now()
	last := &v1beta1.LastOperation{
		Type: operation, State: v1beta1.LastOperationStateSucceeded, Progress: 100,
		Description: string(operation) + " has succeeded", LastUpdateTime: now,
	}
	entry.Status.ObservedGeneration, entry.Status.LastOperation, entry.Status.LastError = entry.Generation, last, nil
	if failure != nil {
		last.State, last.Progress, last.Description = v1beta1.LastOperationStateError, 50, string(operation)+" has failed: "+failure.Error()
		entry.Status.LastError = &v1beta1.LastError{Description: failure.Error(), LastUpdateTime: &now}
		if coded, ok := errors.AsType[coder](failure); ok {
			entry.Status.LastError.Codes = coded.Codes()
		}
	}
	return r.client.Status().Patch(ctx, entry, patch)
}
