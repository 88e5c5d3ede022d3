package readiness

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
)

const maxListed client.Limit = 100

// Diagnoser finds out why a workload is not ready.
type Diagnoser interface {
	// Explain returns the zero value if it has found nothing.
	Explain(ctx context.Context, workload *object.Live) health.Status
}

// PodDiagnoser lists a workload's pods and events. Without the rights for that, it finds nothing.
type PodDiagnoser struct {
	Reader apiclient.Reader
	// IsFirstLook leaves out the lists that are worth their cost only once a workload has stood still. For each list the
	// server goes through all pods or events of the namespace, and it has no cache of events.
	IsFirstLook bool
}

// Explain implements [Diagnoser].
func (d PodDiagnoser) Explain(ctx context.Context, workload *object.Live) health.Status {
	// No pod has this spec yet, and the controller's first status brings another look.
	if d.IsFirstLook && health.Check(workload.Unstructured()).Reason == "NotObserved" {
		return health.Status{}
	}
	pods, _ := OwnPods(ctx, d.Reader, workload, maxListed)
	for _, states := range [][]health.State{{health.Degraded, health.Failed}, {health.Progressing}} {
		for i := range pods {
			if status := health.Check(&pods[i]); slices.Contains(states, status.State) {
				status.Message = "pod " + pods[i].Name + ": " + status.Reason + ": " + status.Message
				return status
			}
		}
	}
	// A Deployment has no such events: its status repeats those of its ReplicaSet.
	if d.IsFirstLook || workload.Unstructured().GetKind() == "Deployment" {
		return health.Status{}
	}
	if event, _ := latestEvent(ctx, d.Reader, workload, "FailedCreate"); event != nil {
		return health.Status{State: health.Degraded, Reason: event.Reason, Message: event.Message}
	}
	return health.Status{}
}

// Pods lists the pods of a workload or Job, newest first. A limit of 0 is none.
func Pods(ctx context.Context, reader apiclient.Reader, workload *object.Live, limit client.Limit) ([]corev1.Pod, error) {
	selector, err := object.Selector(workload.Content())
	if err != nil || selector == nil {
		return nil, err
	}
	var pods corev1.PodList
	err = list(ctx, reader, "Pod", &pods, client.InNamespace(workload.Key().Namespace), client.MatchingLabelsSelector{Selector: selector}, limit)
	slices.SortStableFunc(pods.Items, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	return pods.Items, err
}

// OwnPods is [Pods] without the pods that another object controls. A selector can match those too, and what their
// containers have said is not the workload's to report.
func OwnPods(ctx context.Context, reader apiclient.Reader, workload *object.Live, limit client.Limit) ([]corev1.Pod, error) {
	pods, err := Pods(ctx, reader, workload, limit)
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return isOthers(&pod, workload) }), err
}

func isOthers(pod *corev1.Pod, workload *object.Live) bool {
	controller := metav1.GetControllerOfNoCopy(pod)
	if controller == nil || controller.UID == workload.UID() {
		return false
	}
	// A Deployment names each of its ReplicaSets after itself and the hash of the template.
	name := workload.Key().Name + "-" + pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey]
	return workload.Unstructured().GetKind() != "Deployment" || controller.Kind != "ReplicaSet" || controller.Name != name
}

func latestEvent(ctx context.Context, reader apiclient.Reader, about *object.Live, reasons ...string) (*corev1.Event, error) {
	var all corev1.EventList
	err := list(ctx, reader, "Event", &all, client.InNamespace(about.Key().Namespace), client.MatchingFields{"involvedObject.uid": string(about.UID())}, maxListed)
	events := slices.DeleteFunc(all.Items, func(e corev1.Event) bool { return !slices.Contains(reasons, e.Reason) })
	if len(events) == 0 {
		return nil, err
	}
	return new(slices.MaxFunc(events, func(a, b corev1.Event) int {
		order, _ := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion) // Their times have only whole seconds.
		return order
	})), nil
}

func list(ctx context.Context, reader apiclient.Reader, coreKind string, into runtime.Object, opts ...client.ListOption) error {
	found, err := reader.List(ctx, corev1.SchemeGroupVersion.WithKind(coreKind), opts...)
	if err != nil {
		return err
	}
	return object.Decode(found.UnstructuredContent(), into)
}
