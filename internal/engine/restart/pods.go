package restart

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the restarts that take a look at the pods themselves.

// podRefresh is how soon to look again at pods without a workload, which are not watched.
const podRefresh = 10 * time.Second

var (
	deployment  = schema.GroupKind{Group: appsv1.GroupName, Kind: "Deployment"}
	statefulSet = schema.GroupKind{Group: appsv1.GroupName, Kind: "StatefulSet"}
	daemonSet   = schema.GroupKind{Group: appsv1.GroupName, Kind: "DaemonSet"}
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
	if kind := ref.GroupKind(); kind != statefulSet && kind != daemonSet {
		return r, nil
	}
	workload, err := w.Reader.Get(ctx, ref, apiclient.Server)
	switch {
	case err != nil && !apierrors.IsForbidden(err):
		return nil, ref.Wrap(err)
	case workload == nil || !isOutdated(pod, workload):
		return r, nil
	case !isOnDelete(object.MapAt(workload.Content(), "spec")) && health.Check(pod).State != health.Healthy:
		return nil, nil // The pod does not serve, and a rollout that has begun hangs on it.
	}
	r = newRestart(ref, "pods", encode(templateOf(workload.Content())))
	r.Continues = true
	return r, nil
}

func isOutdated(pod *unstructured.Unstructured, workload *object.Live) bool {
	if generation := workload.Annotation(appsv1.DeprecatedTemplateGeneration); generation != "" { // Only a DaemonSet has it.
		return pod.GetLabels()["pod-template-generation"] != generation
	}
	revision, _ := object.MapAt(workload.Content(), "status")["updateRevision"].(string)
	return revision != "" && pod.GetLabels()[appsv1.StatefulSetRevisionLabel] != revision
}

// ofCreation finds the pods that a deletion with --cascade=orphan has left, and that the new workload would replace.
func ofCreation(ctx context.Context, w gate.Write) (*Restart, error) {
	selector, _ := object.Selector(w.Body) // The server refuses a bad one.
	if selector == nil || !slices.Contains([]schema.GroupKind{deployment, statefulSet, daemonSet}, w.Ref.GroupKind()) {
		return nil, nil
	}
	if isJudged, err := followsDeletion(ctx, w); err != nil || isJudged {
		return nil, err
	}
	pods, err := w.Reader.List(ctx, object.Pod.WithVersion("v1"), client.InNamespace(w.Ref.Namespace), client.MatchingLabelsSelector{Selector: selector})
	if apierrors.IsForbidden(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(pods.Items, func(pod unstructured.Unstructured) bool { return wouldReplace(w.Ref, w.Body, &pod) }) {
		return nil, nil
	}
	r := newRestart(w.Ref, encode(templateOf(w.Body)))
	r.Adopts, r.Continues, r.retryAfter = true, true, podRefresh
	return r, nil
}

// followsDeletion holds for the second half of a replacement or a recreation. Those are judged by their deletion.
func followsDeletion(ctx context.Context, w gate.Write) (bool, error) {
	if live, err := w.Reader.Get(ctx, w.Ref, apiclient.Labelled); err != nil || live != nil {
		return true, err
	}
	r, err := w.Record.Get(ctx)
	if err != nil {
		return false, err
	}
	e := r.Entry(w.Identity.Component)
	return e != nil && e.Notes[stored.RecreationNote] != "", nil
}

// wouldReplace reports whether a new workload would adopt a pod that lacks a part of its template.
func wouldReplace(ref object.Ref, workload fields.Map, pod *unstructured.Unstructured) bool {
	// A Deployment leaves its ReplicaSets behind, which go on controlling the pods.
	if controller, isControlled := workloadOf(pod); isControlled != (ref.GroupKind() == deployment) || isControlled && controller.ID() != ref.ID() {
		return false
	}
	template := templateOf(workload)
	spec := maps.Clone(object.MapAt(template, "spec"))
	if ref.GroupKind() == daemonSet {
		delete(spec, "affinity") // The controller rewrites it for each node.
	}
	return isServing(pod) && !fields.Contains(pod.Object, fields.Map{"metadata": template["metadata"], "spec": spec})
}
