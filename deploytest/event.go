package deploytest

import (
	"context"
	"fmt"
	"hash/fnv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/reference"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// recordEvent writes an Event about obj, once however often it is repeated.
func (s *standIns) recordEvent(ctx context.Context, obj client.Object, eventType, reason, message string) error {
	ref, err := reference.GetReference(s.client.Scheme(), obj)
	if err != nil {
		return err
	}
	now := metav1.Now()
	return client.IgnoreAlreadyExists(s.client.Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: string(obj.GetUID()) + "." + shortHash(reason+message)},
		InvolvedObject: *ref,
		Type:           eventType,
		Reason:         reason,
		Message:        message,
		Source:         corev1.EventSource{Component: fieldManager},
		FirstTimestamp: now,
		LastTimestamp:  now,
		Count:          1,
	}))
}

func shortHash(s string) string {
	h := fnv.New32a()
	h.Write([]byte(s))
	return fmt.Sprintf("%08x", h.Sum32())
}
