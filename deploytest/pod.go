package deploytest

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// podOf names the one Pod that owner can have.
func podOf(owner client.Object) *corev1.Pod {
	suffix := "-" + shortHash(string(owner.GetUID()))
	prefix := owner.GetName()
	if room := validation.DNS1123SubdomainMaxLength - len(suffix); len(prefix) > room {
		prefix = strings.TrimRight(prefix[:room], ".")
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: owner.GetNamespace(), Name: prefix + suffix}}
}

// ensurePod returns the Pod of owner, which it creates if need be. A refusal is also an Event.
func (s *standIns) ensurePod(ctx context.Context, owner client.Object, template *corev1.PodTemplateSpec) (*corev1.Pod, error) {
	pod := podOf(owner)
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(pod), pod); !apierrors.IsNotFound(err) {
		return pod, err
	}
	template = template.DeepCopy()
	pod.Labels, pod.Annotations, pod.Spec = template.Labels, template.Annotations, template.Spec
	if err := controllerutil.SetControllerReference(owner, pod, s.client.Scheme()); err != nil {
		return nil, err
	}
	err := s.client.Create(ctx, pod)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		err = errors.Join(err, s.recordEvent(ctx, owner, corev1.EventTypeWarning, "FailedCreate", "Error creating: "+err.Error()))
	}
	return pod, err
}

func (s *standIns) deletePod(ctx context.Context, owner client.Object) error {
	return client.IgnoreNotFound(s.client.Delete(ctx, podOf(owner)))
}

// runPod reports on pod as a kubelet would. A Pod that has ended stays so.
func (s *standIns) runPod(ctx context.Context, pod *corev1.Pod, b Behavior) error {
	if hasEnded(pod) {
		return nil
	}
	return setStatus(ctx, s.client, pod, &pod.Status, scriptedStatus(pod, b))
}

func hasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// scriptedStatus returns the status of a Pod that behaves as b says of a Job.
func scriptedStatus(pod *corev1.Pod, b Behavior) corev1.PodStatus {
	// One fixed time for everything makes the status the same in every reconcile.
	at := pod.CreationTimestamp
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: at}}
	completed := exited(at, 0, "")

	status := corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &at, QOSClass: pod.Status.QOSClass}
	scripted, others := corev1.ContainerStatus{State: running}, running
	switch {
	case b.Waiting != "":
		scripted.State = waiting(b.Waiting, b.Message)
		if b.ExitCode == 0 {
			status.Phase = corev1.PodPending
		}
	case b.Running && b.ExitCode != 0:
		scripted.State = waiting("CrashLoopBackOff", "back-off restarting failed container")
	case b.Running:
	case b.ExitCode != 0:
		status.Phase, scripted.State, others = corev1.PodFailed, exited(at, b.ExitCode, b.Message), completed
	default:
		status.Phase, scripted.State, others = corev1.PodSucceeded, exited(at, 0, b.Message), completed
	}
	if scripted.State.Waiting != nil && b.ExitCode != 0 {
		scripted.LastTerminationState, scripted.RestartCount = exited(at, b.ExitCode, b.Message), 1
	}

	for _, c := range pod.Spec.InitContainers {
		state := completed
		if ptr.Deref(c.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			state = others
		}
		status.InitContainerStatuses = append(status.InitContainerStatuses, statusOf(c, corev1.ContainerStatus{State: state}))
	}
	isInit := slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == b.container })
	if isInit && status.Phase != corev1.PodSucceeded {
		if others = waiting("PodInitializing", ""); status.Phase == corev1.PodRunning {
			status.Phase = corev1.PodPending
		}
	}
	for _, c := range pod.Spec.Containers {
		status.ContainerStatuses = append(status.ContainerStatuses, statusOf(c, corev1.ContainerStatus{State: others}))
	}
	target := scriptedContainer(&status, b)
	*target = statusOf(corev1.Container{Name: target.Name, Image: target.Image}, scripted)
	status.Conditions = []corev1.PodCondition{
		{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: at},
		{Type: corev1.PodReady, Status: conditionStatus(isReady(&status)), LastTransitionTime: at},
	}
	return status
}

// scriptedContainer returns the status of the container that b is about.
func scriptedContainer(status *corev1.PodStatus, b Behavior) *corev1.ContainerStatus {
	for _, containers := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		if i := slices.IndexFunc(containers, func(c corev1.ContainerStatus) bool { return c.Name == b.container }); i >= 0 {
			return &containers[i]
		}
	}
	return &status.ContainerStatuses[0]
}

func isReady(status *corev1.PodStatus) bool {
	return !slices.ContainsFunc(status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready })
}

func statusOf(c corev1.Container, status corev1.ContainerStatus) corev1.ContainerStatus {
	status.Name, status.Image, status.Ready = c.Name, c.Image, status.State.Running != nil
	if w := status.State.Waiting; w != nil && w.Message == "" && strings.Contains(w.Reason, "ImagePull") {
		w.Message = `Back-off pulling image "` + c.Image + `"`
	}
	return status
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

func exited(at metav1.Time, code int32, message string) corev1.ContainerState {
	reason := "Completed"
	if code != 0 {
		reason = "Error"
	}
	return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: reason, Message: message, StartedAt: at, FinishedAt: at,
	}}
}

func conditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
