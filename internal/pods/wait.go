package pods

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
)

// Retry is how soon to look at pods again.
const Retry = 2 * time.Second

// Pending is [component.Pending] with a timer, as no event will end the wait.
func Pending(reason, message string) error {
	return &component.PendingError{Observation: component.Observation{Reason: reason, Message: message, RetryAfter: Retry}}
}

// Running returns the name of the first pod that matches and has not ended. A pod that is shutting down
// has not, although its workload's status leaves it out.
func Running(pods []corev1.Pod, matches func(corev1.Pod) bool) (name string, found bool) {
	i := slices.IndexFunc(pods, func(pod corev1.Pod) bool {
		return pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed && matches(pod)
	})
	if i < 0 {
		return "", false
	}
	return pods[i].Name, true
}
