package app

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

func healthName(app string) string { return app + "-dogu-health" }

// healthReporter works out the ConfigMap in which doguctl looks up whether an application has started.
type healthReporter struct{ layout *layout }

// configMap has a key for the application itself, and for each related one that has a Deployment.
func (p healthReporter) configMap(ctx context.Context, h *kube.Handle, r *release) (*corev1.ConfigMap, error) {
	states := kube.Data{}
	for _, name := range append(r.Related(), p.layout.name) {
		live := deploymentNamed(name)
		presence, err := h.Get(ctx, live)
		if err != nil {
			return nil, err
		}
		if presence == kube.Absent && name != p.layout.name {
			continue
		}
		state, err := p.state(ctx, h, live)
		if err != nil {
			return nil, err
		}
		states[name] = []byte(state)
	}
	object := p.layout.configMap(healthName(p.layout.name), states)
	// Each restart changes the application's own health, and so would cause the next.
	object.Annotations = map[string]string{stored.NoRestartAnnotation: "true"}
	return object, nil
}

// state returns what the application's state check expects once a container has started, and otherwise nothing.
func (p healthReporter) state(ctx context.Context, h *kube.Handle, live *appsv1.Deployment) (string, error) {
	if live.Status.Replicas == 0 {
		return "", nil
	}
	expected, err := expectedState(ctx, h, live.Name)
	if expected == "" || live.Status.ReadyReplicas > 0 {
		return expected, err
	}
	if started, err := p.hasStarted(ctx, h, live); !started {
		return "", err
	}
	return expected, nil
}

// hasStarted is for a Deployment without a ready pod. Listing pods costs a request, so each application lists
// only its own, and the others read its answer.
func (p healthReporter) hasStarted(ctx context.Context, h *kube.Handle, live *appsv1.Deployment) (bool, error) {
	if live.Name != p.layout.name {
		theirs, err := readConfigMap(ctx, h, healthName(live.Name))
		return len(theirs[live.Name]) > 0, err
	}
	found, err := h.Pods(ctx, live)
	return slices.ContainsFunc(found, func(candidate corev1.Pod) bool {
		return isReplica(candidate) && candidate.DeletionTimestamp == nil && slices.ContainsFunc(candidate.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
			return c.Name == live.Name && ptr.Deref(c.Started, false)
		})
	}), err
}

// isReplica leaves out the pods of the image's other workloads, which may carry the same label.
func isReplica(candidate corev1.Pod) bool {
	owner := metav1.GetControllerOf(&candidate)
	return owner == nil || owner.Kind == "ReplicaSet"
}

// expectedState reads the descriptor that doguctl reads too. During an upgrade the registration has another.
func expectedState(ctx context.Context, h *kube.Handle, app string) (string, error) {
	spec, err := readConfigMap(ctx, h, pod.SpecName(app))
	return descriptor.ReadyStateOf(spec[string(spec[pod.CurrentVersionKey])]), err
}

// readConfigMap returns no data for a ConfigMap that does not exist.
func readConfigMap(ctx context.Context, h *kube.Handle, name string) (kube.Data, error) {
	live := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}
	_, err := h.Get(ctx, live)
	return dataOf(live), err
}
