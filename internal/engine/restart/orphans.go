package restart

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/podtemplate"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file says what a new workload does to the pods that it adopts.

// podRefresh is how soon to look again at pods without a workload, which are not watched.
const podRefresh = 10 * time.Second

// orphan is a pod that a new workload would adopt.
type orphan struct {
	pod *unstructured.Unstructured
	// template is what the pod was made from, or nil if that is not known. The pod itself does not tell, since
	// admission adds to it.
	template fields.Map
}

// ofCreation finds the pods that a deletion with --cascade=orphan has left, and that the new workload would replace.
func ofCreation(ctx context.Context, w gate.Write) (*Restart, error) {
	selector, _ := object.Selector(w.Body) // The server refuses a bad one.
	if selector == nil || !slices.Contains([]schema.GroupKind{deployment, object.StatefulSet, daemonSet}, w.Ref.GroupKind()) {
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
	serving := slices.DeleteFunc(pods.Items, func(pod unstructured.Unstructured) bool { return !isServing(&pod) })
	orphans, err := orphansOf(ctx, w, selector, serving)
	if err != nil {
		return nil, err
	}
	i := firstReplaced(w.Ref, w.Body, orphans)
	if i < 0 {
		return nil, nil
	}
	r := newRestart(w.Ref, encode(templateOf(w.Body)))
	if start := firstOrdinal(w.Body); start != 0 {
		r = newRestart(w.Ref, fmt.Sprint("ordinals ", start), "", encode(templateOf(w.Body)))
	}
	r.Adopts, r.Creates, r.Continues, r.retryAfter = true, true, true, podRefresh
	r.From.Instance = string(orphans[i].pod.GetUID())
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

// firstReplaced returns the index of an orphan that the workload may replace, or -1.
func firstReplaced(ref object.Ref, workload fields.Map, orphans []orphan) int {
	start, replicas, kept := firstOrdinal(workload), replicasOf(workload, 1), int64(0)
	isSurplus := func(o orphan) bool {
		ordinal, err := strconv.ParseInt(strings.TrimPrefix(o.pod.GetName(), ref.Name+"-"), 10, 64)
		return ref.GroupKind() == object.StatefulSet && err == nil && (ordinal < start || ordinal >= start+replicas)
	}
	for i, o := range orphans {
		if isSurplus(o) {
			continue
		}
		if kept++; o.template == nil || !podtemplate.Same(o.template, templateOf(workload)) {
			return i
		}
	}
	if kept >= replicas { // No pod comes in place of those that go.
		return -1
	}
	return slices.IndexFunc(orphans, isSurplus)
}

func orphansOf(ctx context.Context, w gate.Write, selector labels.Selector, pods []unstructured.Unstructured) (orphans []orphan, err error) {
	if w.Ref.GroupKind() == deployment {
		return orphansInReplicaSets(ctx, w, selector, pods)
	}
	templates := map[string]fields.Map{}
	for i := range pods {
		pod := &pods[i]
		if metav1.GetControllerOf(pod) != nil {
			continue
		}
		revision := pod.GetLabels()[appsv1.ControllerRevisionHashLabelKey]
		if _, isRead := templates[revision]; !isRead && revision != "" {
			if templates[revision], err = templateOfRevision(ctx, w, revision); err != nil {
				return nil, err
			}
		}
		orphans = append(orphans, orphan{pod, templates[revision]})
	}
	return orphans, nil
}

// templateOfRevision takes a pod's label, which is the revision's name for a StatefulSet, and its hash for a DaemonSet.
func templateOfRevision(ctx context.Context, w gate.Write, label string) (fields.Map, error) {
	ref := object.Ref{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("ControllerRevision"), NamespacedName: w.Ref.NamespacedName}
	ref.Name += "-" + strings.TrimPrefix(label, w.Ref.Name+"-")
	revision, err := w.Reader.Get(ctx, ref, apiclient.Server)
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, ref.Wrap(err)
	} else if revision == nil {
		return nil, nil
	}
	template := templateOf(object.MapAt(revision.DeepCopy().Object, "data"))
	delete(template, "$patch")
	return template, nil
}

// orphansInReplicaSets is for a Deployment. That leaves its ReplicaSets behind, which go on controlling the pods.
func orphansInReplicaSets(ctx context.Context, w gate.Write, selector labels.Selector, pods []unstructured.Unstructured) (orphans []orphan, err error) {
	if len(pods) == 0 {
		return nil, nil
	}
	sets, err := w.Reader.List(ctx, object.ReplicaSet.WithVersion("v1"), client.InNamespace(w.Ref.Namespace), client.MatchingLabelsSelector{Selector: selector})
	isHidden := apierrors.IsForbidden(err)
	if isHidden {
		sets = &unstructured.UnstructuredList{}
	} else if err != nil {
		return nil, err
	}
	for i := range pods {
		pod := &pods[i]
		at := slices.IndexFunc(sets.Items, func(set unstructured.Unstructured) bool { return metav1.IsControlledBy(pod, &set) })
		if at >= 0 && metav1.GetControllerOf(&sets.Items[at]) == nil {
			template := templateOf(sets.Items[at].Object)
			delete(object.MapAt(template, "metadata", "labels"), appsv1.DefaultDeploymentUniqueLabelKey)
			orphans = append(orphans, orphan{pod, template})
		} else if workload, _ := workloadOf(pod); isHidden && workload.ID() == w.Ref.ID() {
			orphans = append(orphans, orphan{pod: pod})
		}
	}
	return orphans, nil
}
