package main

import (
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/component"
)

const (
	finalizer = "extensions.gardener.cloud/" + agentName

	none v1beta1.LastOperationType = ""
)

// dueOperation returns what the gardenlet asks of an Extension. Without a request that is a reconcile, which repairs drift.
func dueOperation(extension *v1alpha1.Extension) v1beta1.LastOperationType {
	asked, last := extension.Annotations[constants.GardenerOperation], extension.Status.LastOperation
	switch {
	case asked == constants.GardenerOperationMigrate:
		return v1beta1.LastOperationTypeMigrate
	case extension.DeletionTimestamp != nil:
		return v1beta1.LastOperationTypeDelete
	case asked == constants.GardenerOperationRestore:
		return v1beta1.LastOperationTypeRestore
	case asked == constants.GardenerOperationWaitForState, last != nil && last.Type == v1beta1.LastOperationTypeMigrate:
		return none
	default:
		return v1beta1.LastOperationTypeReconcile
	}
}

// begin adds the finalizer before anything is deployed.
func begin(ctx context.Context, c client.Client, extension *v1alpha1.Extension) error {
	before := extension.DeepCopy()
	if extension.DeletionTimestamp != nil || !controllerutil.AddFinalizer(extension, finalizer) {
		return nil
	}
	return c.Patch(ctx, extension, changesSince(before))
}

func setLastOperation(extension *v1alpha1.Extension, operation v1beta1.LastOperationType, seen component.Observation, failure error) {
	last := &v1beta1.LastOperation{Type: operation, State: v1beta1.LastOperationStateProcessing, Description: seen.Message, LastUpdateTime: metav1.Now()}
	status := &extension.Status
	status.ObservedGeneration, status.LastOperation, status.LastError = extension.Generation, last, nil
	switch {
	case failure != nil:
		last.State, last.Description = v1beta1.LastOperationStateError, failure.Error()
		status.LastError = &v1beta1.LastError{Description: failure.Error(), LastUpdateTime: &last.LastUpdateTime}
	case seen.Done:
		last.State, last.Description, last.Progress = v1beta1.LastOperationStateSucceeded, string(operation)+" has succeeded", 100
	}
}

// answer writes the status. After a success it removes the request's annotation, and after a teardown the finalizer.
func answer(ctx context.Context, c client.Client, before, extension *v1alpha1.Extension) error {
	last := *extension.Status.LastOperation
	if err := c.Status().Patch(ctx, extension, changesSince(before)); err != nil || last.State != v1beta1.LastOperationStateSucceeded {
		return err
	}
	before = extension.DeepCopy()
	delete(extension.Annotations, constants.GardenerOperation)
	if last.Type == v1beta1.LastOperationTypeDelete {
		controllerutil.RemoveFinalizer(extension, finalizer)
	}
	return c.Patch(ctx, extension, changesSince(before))
}

// changesSince is a patch that fails if the Extension has changed meanwhile, so that no request is lost.
func changesSince(before *v1alpha1.Extension) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}
