package restart

import (
	"context"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the restarts that take a look at the pods themselves.

var (
	deployment = schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}
	daemonSet  = schema.GroupKind{Group: appsv1.GroupName, Kind: "DaemonSet"}
)

// isServing is false for a pod that has not started, is broken, is going, or runs to an end as a Job's does.
func isServing(pod *unstructured.Unstructured) bool {
	state := health.Check(pod).State
	return pod.GetDeletionTimestamp() == nil && state != health.Degraded && state != health.Failed &&
		object.MapAt(pod.Object, "status")["phase"] == string(corev1.PodRunning) &&
		object.MapAt(pod.Object, "spec")["restartPolicy"] == string(corev1.RestartPolicyAlways)
}

// workloadOf returns the controller of a pod, or the Deployment above that.
func workloadOf(pod *unstructured.Unstructured) (workload object.Ref, isControlled bool) {
	controller := metav1.GetControllerOf(pod)
	if controller == nil {
		return workload, false
	}
	workload.GroupVersionKind = schema.FromAPIVersionAndKind(controller.APIVersion, controller.Kind)
	workload.NamespacedName = types.NamespacedName{Namespace: pod.GetNamespace(), Name: controller.Name}
	if name, isHashed := strings.CutSuffix(workload.Name, "-"+pod.GetLabels()[appsv1.DefaultDeploymentUniqueLabelKey]); isHashed && workload.Kind == "ReplicaSet" {
		workload.Kind, workload.Name = deployment.Kind, name
	}
	return workload, true
}

// ofPodDeletion gives all outdated pods of a workload one ID, so that one approval covers their rollout.
func ofPodDeletion(ctx context.Context, w gate.Write) (*Restart, error) {
	pod, r := w.Live.Unstructured(), newRestart(w.Ref, "delete", string(w.Live.UID()))
	ref, isControlled := workloadOf(pod)
	if isControlled {
		r.Workload = ref.Reference()
	}
	if kind := ref.GroupKind(); kind != object.StatefulSet && kind != daemonSet {
		return r, nil
	}
	workload, err := w.Reader.Get(ctx, ref, apiclient.Server)
	switch {
	case err != nil && !apierrors.IsForbidden(err):
		return nil, ref.Wrap(err)
	case workload != nil && hasLeft(pod, workload):
		return nil, nil
	case workload == nil || !isOutdated(pod, workload):
		return r, nil
	case !isOnDelete(object.MapAt(workload.Content(), "spec")) && health.Check(pod).State != health.Healthy:
		return nil, nil // The pod does not serve, and a rollout that has begun hangs on it.
	}
	r = newRestart(ref, "pods", encode(templateOf(workload.Content())))
	r.Continues = true
	return r, nil
}

// hasLeft holds for the pod of a former member, which serves nobody. A rebuild has asked before its member left.
func hasLeft(pod *unstructured.Unstructured, set *object.Live) bool {
	change, err := stored.ParseMemberChange(set.Annotation(stored.MemberChangeAnnotation))
	return err == nil && change.Pod == pod.GetName() && change.Step == stored.MemberLeft
}

func isOutdated(pod *unstructured.Unstructured, workload *object.Live) bool {
	if generation := workload.Annotation(appsv1.DeprecatedTemplateGeneration); generation != "" { // Only a DaemonSet has it.
		return pod.GetLabels()["pod-template-generation"] != generation
	}
	revision, _ := object.MapAt(workload.Content(), "status")["updateRevision"].(string)
	return revision != "" && pod.GetLabels()[appsv1.StatefulSetRevisionLabel] != revision
}
