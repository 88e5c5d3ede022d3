package stop

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/pods"
)

// scaleDown is pending while a stopped StatefulSet has several pods. Kubernetes removes them from the last, and waits for
// ever if that and another are not ready, as when the members have lost their quorum. So that pod is deleted.
func scaleDown(ctx context.Context, a *scope.Attempt, set scope.Owned) error {
	status := object.MapAt(set.Live.Content(), "status")
	replicas, _ := status["replicas"].(int64)
	ready, _ := status["readyReplicas"].(int64)
	if set.Ref.GroupKind() != object.StatefulSet || replicas < 2 {
		return nil
	}
	waiting := component.Pending("ScalingDown", "StatefulSet "+set.Ref.Name+" has not stopped")
	if replicas-ready < 2 {
		return waiting
	}
	all, err := readiness.OwnPods(ctx, &a.Session, set.Live, 0)
	if err != nil || len(all) == 0 {
		return cmp.Or(err, waiting)
	}
	ref := set.Ref
	ref.GroupVersionKind = object.Pod.WithVersion("v1")
	ref.Name = slices.MaxFunc(all, func(x, y corev1.Pod) int { return cmp.Or(len(x.Name)-len(y.Name), cmp.Compare(x.Name, y.Name)) }).Name
	last, err := a.Session.Get(ctx, ref, apiclient.Server)
	if err == nil && last != nil && !isReady(last) {
		_, err = a.Pruner().Delete(ctx, ref, last, nil)
	}
	if apierrors.IsForbidden(err) {
		return pods.Pending("ScalingDown", "StatefulSet "+set.Ref.Name+" does not stop while its pods are not ready: delete pod "+ref.Name)
	}
	return cmp.Or(ref.Wrap(err), waiting)
}

func isReady(pod *object.Live) bool {
	return slices.ContainsFunc(podconfig.Items(object.MapAt(pod.Content(), "status"), "conditions"), func(c fields.Map) bool {
		return c["type"] == string(corev1.PodReady) && c["status"] == string(corev1.ConditionTrue)
	})
}
