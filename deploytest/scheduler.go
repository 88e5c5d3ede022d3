package deploytest

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// selectedNodeAnnotation tells the volume binder that a claim has its first consumer.
const selectedNodeAnnotation = "volume.kubernetes.io/selected-node"

// schedule binds pod to the Node, or says in a condition which claim is in the way.
func (s *standIns) schedule(ctx context.Context, pod *corev1.Pod) error {
	if len(pod.Spec.SchedulingGates) > 0 {
		return nil
	}
	for _, volume := range pod.Spec.Volumes {
		key := types.NamespacedName{Namespace: pod.Namespace}
		switch {
		case volume.PersistentVolumeClaim != nil:
			key.Name = volume.PersistentVolumeClaim.ClaimName
		case volume.Ephemeral != nil:
			key.Name = pod.Name + "-" + volume.Name
		default:
			continue
		}
		obstacle, err := s.consumeClaim(ctx, key)
		if err != nil {
			return err
		}
		if obstacle != "" {
			status := pod.Status.DeepCopy()
			setPodCondition(status, corev1.PodCondition{
				Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable,
				Message: fmt.Sprintf("persistentvolumeclaim %q %s", key.Name, obstacle),
			})
			return setStatus(ctx, s.client, pod, &pod.Status, *status)
		}
	}
	return s.client.SubResource("binding").Create(ctx, pod, &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: "Node", Name: nodeName},
	})
}

// consumeClaim selects the Node for a claim that may wait for that. It returns why a Pod cannot use the claim yet, or "".
func (s *standIns) consumeClaim(ctx context.Context, key types.NamespacedName) (obstacle string, err error) {
	claim := &corev1.PersistentVolumeClaim{}
	switch err := s.client.Get(ctx, key, claim); {
	case apierrors.IsNotFound(err):
		return "not found", nil
	case err != nil:
		return "", err
	case claim.DeletionTimestamp != nil:
		return "is being deleted", nil
	case claim.Status.Phase == corev1.ClaimBound:
		return "", nil
	case !metav1.HasAnnotation(claim.ObjectMeta, selectedNodeAnnotation):
		before := claim.DeepCopy()
		metav1.SetMetaDataAnnotation(&claim.ObjectMeta, selectedNodeAnnotation, nodeName)
		if err := s.client.Patch(ctx, claim, client.MergeFrom(before)); err != nil {
			return "", err
		}
	}
	return "is not bound", nil
}
