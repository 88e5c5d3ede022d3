package restart

import (
	"context"
	"encoding/json"
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/podtemplate"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file says what an update or a deletion of a workload does to its pods.

// MayRunPods reports whether objects of a kind can have pods that are meant to keep running.
func MayRunPods(kind schema.GroupKind) bool {
	return !object.IsBuiltIn(kind.Group) || object.RunsPods(kind) && kind != object.Job ||
		kind == object.Pod || kind == schema.GroupKind{Kind: "ReplicationController"}
}

// HasPodSpec is [MayRunPods] for an object that shows what its pods are.
func HasPodSpec(kind schema.GroupKind, content fields.Map) bool {
	return kind == object.Pod || MayRunPods(kind) && templateOf(content) != nil
}

func templateOf(workload fields.Map) fields.Map { return object.MapAt(workload, "spec", "template") }

func numberAt(content fields.Map, path ...string) int64 {
	number, _, _ := unstructured.NestedInt64(content, path...)
	return number
}

// mayHavePods is false for a workload that is scaled to zero or stopped, and for a pod that does not serve.
func mayHavePods(ref object.Ref, live *object.Live) bool {
	if ref.GroupKind() == object.Pod {
		return isServing(live.Unstructured())
	}
	if ref.GroupKind() == object.DaemonSet && object.MapAt(templateOf(live.Content()), "spec", "nodeSelector")[stored.StoppedNodeLabel] != nil {
		return numberAt(live.Content(), "status", "currentNumberScheduled")+numberAt(live.Content(), "status", "numberMisscheduled") > 0
	}
	return MayRunPods(ref.GroupKind()) &&
		(object.MapAt(live.Content(), "spec")["replicas"] != int64(0) || numberAt(live.Content(), "status", "replicas") > 0)
}

// newRestart derives an ID that users store in an approval, and so must never change.
func newRestart(ref object.Ref, change ...string) *Restart {
	return &Restart{Object: ref.Reference(), Workload: ref.Reference(), ID: names.Digest(append([]string{ref.String()}, change...)...)[:8]}
}

func encode(content fields.Map) string {
	text, _ := json.Marshal(content) // It has been encoded or decoded before.
	return string(text)
}

// ofUpdate counts a change of the template also where the workload leaves its pods alone, as under OnDelete: the next
// pod that goes, for whatever cause, would come back changed.
func ofUpdate(ctx context.Context, w gate.Write) (*Restart, error) {
	path, heldFields := []string{"spec", "template"}, []string{"spec.template", `metadata.annotations["` + stored.ConfigAnnotation + `"]`}
	if w.Ref.GroupKind() == object.Pod {
		path, heldFields = []string{"spec"}, []string{"spec"}
	}
	effect, err := w.Effect(ctx, path...)
	if err != nil {
		return nil, err
	} else if effect == gate.Replaced {
		return ofReplacement(w, w.Body), nil
	}
	brake, err := releasedBrake(ctx, w)
	if err != nil {
		return nil, err
	} else if brake != "" {
		heldFields = append(heldFields, "spec."+brake)
	}
	cause, err := causeBesideTemplate(ctx, w)
	if err != nil {
		return nil, err
	}
	var r *Restart
	switch changes := effect == gate.Changed && object.MapAt(w.Live.Content(), path...) != nil; {
	case cause != nil:
		r = withCertificateExpiry(newRestart(w.Ref, cause.change, brake, encode(templateOf(w.Body))), w.Live, w.Body)
		heldFields = append(heldFields, cause.heldFields...)
	case changes && w.Injection != nil:
		r = newRestart(w.Ref, w.Injection.Wanted)
		r.CertificateExpiry = w.Injection.CertificateExpiry
	case changes:
		r = withCertificateExpiry(newRestart(w.Ref, encode(object.MapAt(w.Body, path...))), w.Live, w.Body)
	case brake != "":
		r = newRestart(w.Ref, brake, encode(object.MapAt(w.Body, "spec", brake)), encode(templateOf(w.Live.Content())))
		r.Continues = true
	default:
		return nil, nil
	}
	r.heldFields = heldFields
	return r, nil
}

// releasedBrake returns the field of the spec that keeps a workload from replacing its outdated pods, if the write
// loosens it. Otherwise it returns "".
func releasedBrake(ctx context.Context, w gate.Write) (field string, err error) {
	if field = looserBrake(w.Live, w.Body); field == "" {
		return "", nil
	}
	// The body may only leave out a field that someone else has set.
	if effect, err := w.Effect(ctx, "spec", field); err != nil || effect == gate.Unchanged {
		return "", err
	}
	return field, nil
}

func looserBrake(workload *object.Live, next fields.Map) (field string) {
	live, wanted := object.MapAt(workload.Content(), "spec"), object.MapAt(next, "spec")
	switch {
	case !mayHaveOutdatedPods(workload):
		return ""
	case live["paused"] == true && wanted["paused"] != true:
		return "paused"
	case !isOnDelete(wanted) && (isOnDelete(live) || partitionOf(wanted) < partitionOf(live)):
		return "updateStrategy"
	default:
		return ""
	}
}

func isOnDelete(spec fields.Map) bool {
	return object.MapAt(spec, "updateStrategy")["type"] == string(appsv1.OnDeleteStatefulSetStrategyType)
}

func partitionOf(spec fields.Map) int64 {
	return numberAt(spec, "updateStrategy", "rollingUpdate", "partition")
}

func mayHaveOutdatedPods(workload *object.Live) bool {
	status := object.MapAt(workload.Content(), "status")
	return templateOf(workload.Content()) != nil && (numberAt(status, "observedGeneration") < workload.Unstructured().GetGeneration() ||
		numberAt(status, "updatedReplicas") < numberAt(status, "replicas") ||
		numberAt(status, "updatedNumberScheduled") < numberAt(status, "currentNumberScheduled"))
}

// ofDeletion is for a deletion that a hook or a policy asks for. An object that is no longer wanted does not come here.
func ofDeletion(w gate.Write) *Restart {
	template := templateOf(w.Live.Content())
	switch {
	case w.Orphan && (w.Successor == nil || keepsPods(w.Live, w.Successor)):
		return nil
	case w.Successor != nil:
		return ofReplacement(w, w.Successor)
	case template != nil:
		return newRestart(w.Ref, "delete", string(w.Live.UID()))
	default:
		return nil
	}
}

// keepsPods reports whether a successor leaves the pods that it adopts as they are.
func keepsPods(live *object.Live, successor fields.Map) bool {
	return podtemplate.Same(templateOf(live.Content()), templateOf(successor)) && looserBrake(live, successor) == "" && !shiftsOrdinals(live, successor)
}

// ofReplacement has another ID than the update to the same template. The ID leaves out what is never held.
func ofReplacement(w gate.Write, successor fields.Map) *Restart {
	content := maps.Clone(successor)
	delete(content, "metadata")
	if spec := maps.Clone(object.MapAt(content, "spec")); spec != nil {
		delete(spec, "replicas")
		content["spec"] = spec
	}
	r := newRestart(w.Ref, "replace", encode(content))
	r.Replaces = true
	return withCertificateExpiry(r, w.Live, successor)
}

func withCertificateExpiry(r *Restart, live *object.Live, body fields.Map) *Restart {
	next, _ := object.MapAt(body, "metadata", "annotations")[stored.ConfigAnnotation].(string)
	r.CertificateExpiry = podconfig.Parse(live.Annotation(stored.ConfigAnnotation)).ExpiryOfReplaced(podconfig.Parse(next))
	return r
}
