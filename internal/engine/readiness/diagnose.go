package readiness

import (
	"cmp"
	"context"
	"time"

	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// Pods and Events are not watched, so a cause that was found in them is refreshed by the clock.
const (
	podRefresh   = 30 * time.Second
	eventRefresh = 2 * time.Second
)

// diagnose looks beyond an object that is not healthy: for the cause, or to find that the object is as
// ready as it can be.
func (c Checker) diagnose(ctx context.Context, ref object.Ref, live *object.Live, status health.Status) (component.Observation, error) {
	seen := component.Observation{Reason: status.Reason, Message: cmp.Or(status.Message, string(status.State)), Warning: status.State == health.Degraded}
	diagnoser := c.Diagnoser
	if status.State == health.Failed {
		diagnoser = PodDiagnoser{Reader: c.Reader}
	}
	switch kind := ref.GroupKind(); {
	case status.Reason == health.ReasonNoStatus:
		hasStatus, err := c.Resolver.HasStatus(ref.GroupVersionKind)
		seen.Done = !hasStatus
		return seen, err
	case kind == object.PersistentVolumeClaim && status.State == health.Progressing:
		return c.diagnoseClaim(ctx, live, seen)
	case object.RunsPods(kind) && diagnoser != nil:
		seen.RetryAfter = podRefresh
		if cause := diagnoser.Explain(ctx, live); cause.Message != "" {
			seen.Reason, seen.Message, seen.Warning = cause.Reason, seen.Message+"; "+cause.Message, seen.Warning || cause.State != health.Progressing
		}
	}
	return seen, nil
}

// diagnoseClaim counts a claim that waits for its first consumer as ready, as that may come later in the graph.
func (c Checker) diagnoseClaim(ctx context.Context, claim *object.Live, seen component.Observation) (component.Observation, error) {
	name, _ := object.MapAt(claim.Content(), "spec")["storageClassName"].(string)
	if name == "" {
		seen.Message += "; the claim has no StorageClass, so only an existing volume can serve it"
		return seen, nil
	}
	ref := object.Ref{GroupVersionKind: storagev1.SchemeGroupVersion.WithKind("StorageClass"), NamespacedName: types.NamespacedName{Name: name}}
	const waiting = string(storagev1.VolumeBindingWaitForFirstConsumer)
	switch class, err := c.Reader.Get(ctx, ref, apiclient.Named); {
	case apierrors.IsForbidden(err):
		// StorageClasses are cluster-scoped, but the volume controller says the same in the claim's namespace.
		event, eventErr := latestEvent(ctx, c.Reader, claim, waiting, "ProvisioningFailed")
		if eventErr != nil {
			return seen, ref.Wrap(err)
		}
		if seen.RetryAfter = eventRefresh; event != nil {
			seen.Done, seen.Reason, seen.Message = event.Reason == waiting, event.Reason, event.Message
		}
		return seen, nil
	case err != nil:
		return seen, ref.Wrap(err)
	case class == nil:
		return component.Observation{Reason: "StorageClassNotFound", Message: "StorageClass " + name + " does not exist"}, nil
	default:
		seen.Done = class.Content()["volumeBindingMode"] == waiting
		return seen, nil
	}
}
