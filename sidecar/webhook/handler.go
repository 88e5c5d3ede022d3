// Package webhook runs a [sidecar.Ensurer] at admission. Unlike the sidecar component it leaves nothing for
// a workload's owner to revert, but it acts only when an object is written, and takes nothing out again.
package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// Handler is a mutating [admission.Handler] for Pods, Deployments, StatefulSets, DaemonSets, ReplicaSets,
// Jobs and CronJobs. Its patch has only what the ensurer changed, so fields unknown to this build survive.
//
// It admits unchanged: other kinds, subresources, objects that are being deleted, workloads that another
// workload controls, and updates of Pods and Jobs, whose containers cannot change.
type Handler struct {
	// Ensurer must have no side effects, as it also runs for dry runs. Its error refuses the request.
	// For an object that has no name yet, the workload's is its generateName.
	Ensurer sidecar.Ensurer
	// Match chooses among the objects that the server sends, by their own metadata. The default is all.
	Match func(sidecar.Workload, metav1.Object) bool
}

// Handle answers one request.
func (h Handler) Handle(ctx context.Context, req admission.Request) admission.Response {
	k, known := kinds[req.Kind.Kind]
	if !known || k.group != req.Kind.Group || req.SubResource != "" ||
		req.Operation != admissionv1.Create && (req.Operation != admissionv1.Update || k.immutable) {
		return admission.Allowed("")
	}
	if h.Ensurer == nil {
		return admission.Errored(http.StatusInternalServerError, errors.New("the webhook's Ensurer is nil"))
	}
	object := &unstructured.Unstructured{}
	if err := json.Unmarshal(req.Object.Raw, &object.Object); err != nil {
		return admission.Errored(http.StatusBadRequest, fmt.Errorf("decode %s: %w", req.Kind.Kind, err))
	}
	workload := sidecar.Workload{Kind: req.Kind.Kind, Namespace: req.Namespace, Name: cmp.Or(object.GetName(), object.GetGenerateName())}
	if object.GetDeletionTimestamp() != nil || controlledByWorkload(workload.Kind, object) || h.Match != nil && !h.Match(workload, object) {
		return admission.Allowed("")
	}

	if len(req.OldObject.Raw) > 0 {
		old, err := decodeTemplate(req.OldObject.Raw, k.template)
		if err != nil {
			return admission.Errored(http.StatusBadRequest, fmt.Errorf("decode the old %s: %w", req.Kind.Kind, err))
		}
		ctx = current.WithTemplate(ctx, old)
	}

	mutated, err := h.mutate(ctx, workload, object.Object, k.template)
	if err == nil {
		return admission.PatchResponseFromRaw(req.Object.Raw, mutated)
	}
	if err = fmt.Errorf("%s %s/%s: %w", workload.Kind, workload.Namespace, workload.Name, err); component.IsTerminal(err) {
		return admission.Denied(err.Error())
	}
	return admission.Errored(http.StatusInternalServerError, err)
}

// mutate runs the ensurer on the template at path, and returns the whole object as JSON.
func (h Handler) mutate(ctx context.Context, workload sidecar.Workload, object map[string]any, path []string) ([]byte, error) {
	sent, pod, err := templateAt(object, path)
	if err != nil {
		return nil, component.Terminal(err)
	}
	before, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	if err != nil {
		return nil, err
	}
	h.moveAdditionsLast(ctx, workload, pod)
	if err := h.Ensurer.Ensure(ctx, workload, pod); err != nil {
		return nil, err
	}
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	if err != nil {
		return nil, err
	}
	replayFields(sent, before, after, false)
	return json.Marshal(object)
}

func decodeTemplate(raw []byte, path []string) (*corev1.PodTemplateSpec, error) {
	var object map[string]any
	if err := json.Unmarshal(raw, &object); err != nil {
		return nil, err
	}
	_, pod, err := templateAt(object, path)
	return pod, err
}

// templateAt returns the pod template at path, as a part of object and decoded.
func templateAt(object map[string]any, path []string) (map[string]any, *corev1.PodTemplateSpec, error) {
	found, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	content, _ := found.(map[string]any)
	if content == nil {
		return nil, nil, errors.New("the object has no pod template")
	}
	pod := &corev1.PodTemplateSpec{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, pod); err != nil {
		return nil, nil, fmt.Errorf("decode the pod template: %w", err)
	}
	return content, pod, nil
}
