package judge

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

const (
	// ExternalKind is that of what an operator has made outside Kubernetes.
	ExternalKind = "External"
	// StateType is that of the Secret with a migration's state.
	StateType = "deploykit.io/state"

	keepAnnotation      = "deploykit.io/keep"
	componentAnnotation = "deploykit.io/component"
	hookAnnotation      = "deploykit.io/hook-run"
	switchedOffNote     = "deploykit.io/switched-off"
	claimKind           = "PersistentVolumeClaim"
)

// External returns the object that stands for something outside Kubernetes.
func External(name string) *witness.Object {
	u := &unstructured.Unstructured{}
	u.SetKind(ExternalKind)
	u.SetName(name)
	return &witness.Object{Unstructured: u}
}

// IsBookkeeping holds for a record, an anchor, a state and the like, whose content depends on history.
func IsBookkeeping(o *witness.Object) bool {
	return o.Field("type") == StateType || strings.HasPrefix(o.GetName(), "deploykit-") && slices.Contains([]string{"ConfigMap", "Secret", "ControllerRevision"}, o.GetKind())
}

// NotesOf returns the values that a note has in the entries of a record. A damaged record has none.
func NotesOf(record *witness.Object, name string) (values []string) {
	parts := objects.RecordParts(record.Unstructured)
	for _, key := range slices.Sorted(maps.Keys(parts)) {
		var content struct {
			Components []struct{ Notes map[string]string }
		}
		_ = json.Unmarshal([]byte(parts[key]), &content)
		for _, component := range content.Components {
			if value := component.Notes[name]; value != "" {
				values = append(values, value)
			}
		}
	}
	return values
}

// isDerived holds for what Kubernetes, or the controller of a custom resource, makes of the operator's objects.
func (op *Operator) isDerived(o *witness.Object) bool {
	if controller := metav1.GetControllerOfNoCopy(o); controller != nil {
		return controller.Kind != op.Owner.Kind
	}
	switch o.GetKind() {
	case "ServiceAccount":
		return o.GetName() == "default"
	case claimKind, "Pod", "ReplicaSet", "ControllerRevision": // Those of a StatefulSet, and orphans.
		managers := o.GetManagedFields()
		return !slices.ContainsFunc(managers, func(m metav1.ManagedFieldsEntry) bool { return m.Operation == metav1.ManagedFieldsOperationApply }) &&
			slices.ContainsFunc(managers, func(m metav1.ManagedFieldsEntry) bool { return m.Manager == "kube-controller-manager" })
	default:
		return false
	}
}

// isDeclared holds for the objects that the operator's code is about.
func (op *Operator) isDeclared(o *witness.Object) bool {
	return !op.IsOwner(o) && !IsBookkeeping(o) && !op.isDerived(o)
}

// IsData holds for what cannot be made again, going by its kind.
func IsData(o *witness.Object) bool {
	return objects.IsStorage(o.Unstructured) || objects.IsBackup(o.Unstructured) || o.GetKind() == "VolumeSnapshot"
}

// IsRun holds for what happens once and is not desired state.
func IsRun(o *witness.Object) bool {
	policy := o.Field("spec", "restartPolicy")
	return o.GetKind() == "Job" || o.GetKind() == "VolumeSnapshot" || o.GetKind() == "Pod" && policy != "Always" || o.GetAnnotations()[hookAnnotation] != ""
}

// IsKept reports whether an object is marked to outlive its component.
func IsKept(o *witness.Object) bool {
	mark := o.GetAnnotations()[keepAnnotation]
	return mark == "always" || mark == "needed"
}

// isGivenUp reports whether the author has asked for an object to be deleted with its data.
func isGivenUp(o *witness.Object) bool { return o.GetAnnotations()[keepAnnotation] == "never" }

// ownersOf returns the owners of an object that exist.
func ownersOf(o *witness.Object, world witness.World) (owners []*witness.Object) {
	for _, reference := range o.GetOwnerReferences() {
		for _, candidate := range world {
			if candidate.GetUID() == reference.UID {
				owners = append(owners, candidate)
			}
		}
	}
	return owners
}

// OwnsData reports whether the garbage collector would delete data with an object.
func OwnsData(o *witness.Object, world witness.World) bool {
	for _, dependant := range world {
		if slices.Contains(ownersOf(dependant, world), o) && (IsData(dependant) || OwnsData(dependant, world)) {
			return true
		}
	}
	return false
}

// certificateOf returns the certificate whose key a Secret has, or nil.
func certificateOf(o *witness.Object) *x509.Certificate {
	if block, _ := pem.Decode([]byte(objects.SecretValues(o.Unstructured)["tls.crt"])); block != nil {
		certificate, _ := x509.ParseCertificate(block.Bytes)
		return certificate
	}
	return nil
}

// IsReissued holds for the Secret of a certificate that a CA can issue again.
func IsReissued(o *witness.Object) bool { return o.GetLabels()["deploykit.io/issuer"] != "" }
