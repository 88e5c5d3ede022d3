package apply

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// This file has the fields for which a plain apply does not have the result that its author means.

// drops reports whether the write leaves out a field of the spec that its manager has set before.
func (w *Write) drops(name string) bool {
	wanted := object.MapAt(w.Body.Object, "spec")[name]
	return (wanted == nil || wanted == "") && object.MapAt(w.Live.Content(), "spec")[name] != nil &&
		w.managers().Fields(fields.AppliedBy(w.Manager)).Has(fieldpath.MakePathOrDie("spec", name))
}

func (w *Write) setSpec(value any, path ...string) {
	_ = unstructured.SetNestedField(w.Body.Object, value, append([]string{"spec"}, path...)...) // A spec that is no map is the server's to refuse.
}

// handOverReplicas goes on sending replicas until someone else sets it. Dropping it would reset it to one.
func (w *Write) handOverReplicas() {
	if w.drops("replicas") {
		w.setSpec(object.MapAt(w.Live.Content(), "spec")["replicas"], "replicas")
	}
}

// resetService is for the fields of a Service that the server restores when an update leaves them out.
func (w *Write) resetService() {
	current, wanted := object.MapAt(w.Live.Content(), "spec"), object.MapAt(w.Body.Object, "spec")
	if w.Ref.GroupKind() != object.Service || wanted["type"] == string(corev1.ServiceTypeExternalName) {
		return
	}
	headless := current["clusterIP"] == corev1.ClusterIPNone
	if headless && wanted["clusterIP"] != corev1.ClusterIPNone && wanted["clusterIPs"] == nil && (w.drops("clusterIP") || w.drops("clusterIPs")) {
		w.Refusal = component.Terminal(apierrors.NewInvalid(object.Service, w.Ref.Name, field.ErrorList{
			field.Forbidden(field.NewPath("spec", "clusterIP"), "a headless Service cannot get an address: set it to None again, or set Policy.Replace"),
		}))
	}
	if single := string(corev1.IPFamilyPolicySingleStack); !headless && current["ipFamilyPolicy"] != single && w.drops("ipFamilyPolicy") {
		w.setSpec(single, "ipFamilyPolicy")
	}
}

func isUnboundClaim(ref object.Ref, live *object.Live) bool {
	return ref.GroupKind() == object.PersistentVolumeClaim && object.MapAt(live.Content(), "status")["phase"] == string(corev1.ClaimPending)
}

// holdBackGrowth keeps the size of a claim until it is bound, as the server demands. To wait instead would
// hold up the consumer that the claim may be waiting for.
func (w *Write) holdBackGrowth() {
	if !isUnboundClaim(w.Ref, w.Live) {
		return
	}
	current := object.MapAt(w.Live.Content(), "spec", "resources", "requests")["storage"]
	has, errHas := resource.ParseQuantity(fmt.Sprint(current))
	wants, errWants := resource.ParseQuantity(fmt.Sprint(object.MapAt(w.Body.Object, "spec", "resources", "requests")["storage"]))
	if errHas == nil && errWants == nil && wants.Cmp(has) > 0 {
		w.setSpec(current, "resources", "requests", "storage")
	}
}
