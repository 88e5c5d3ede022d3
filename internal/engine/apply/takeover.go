package apply

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// takeOver returns the managedFields under which the apply also removes what is in its way, or nil if the
// present ones will do.
func (w *Write) takeOver() (fields.Managers, error) {
	apiVersion, ours := w.Ref.GroupVersion().String(), fields.AppliedBy(w.Manager)
	inherit, managers := w.inherited(), w.Live.Managers()
	restored := w.restoredFields(fields.Either(ours, inherit))
	if !restored.Empty() {
		var err error
		if managers, err = managers.Transfer(isRestorer, restored, w.Manager, apiVersion); err != nil {
			return nil, err
		}
	}

	inTheWay := w.strayReferences().Union(w.strayCoOwners())
	if object.HasKnownLists(w.Ref.GroupKind()) {
		owned, others := managers.Fields(fields.Either(ours, inherit)), managers.Without(fields.Either(ours, inherit)).Fields(fields.Anyone)
		inTheWay = inTheWay.Union(fields.Obstacles(w.Live.Content(), w.Body.Object)).
			Union(fields.Leftovers(w.Live.Content(), w.Body.Object, owned, owned.Union(others)))
	}
	if !inTheWay.Empty() {
		onlyOurs := managers.Fields(ours).Difference(managers.Without(ours).Fields(fields.Anyone))
		inTheWay = inTheWay.Difference(onlyOurs)
	}
	if inTheWay.Empty() && restored.Empty() && !slices.ContainsFunc(managers, inherit) {
		return nil, nil
	}
	return managers.TakeOver(w.Manager, apiVersion, inherit, inTheWay)
}

// managers returns the managedFields under which the apply is sent.
func (w *Write) managers() fields.Managers {
	if w.TakeOver != nil {
		return w.TakeOver
	}
	return w.Live.Managers()
}

// inherited chooses the managers whose fields all become the write's.
func (w *Write) inherited() fields.Filter {
	// An object that changes hands, or between shared and not, was applied under another of the engine's managers.
	lastOperator := ownership.Manager(w.Live.Label(stored.OperatorLabel))
	chosen := fields.Either(fields.Named(w.previousManagers...), fields.Named(w.creator(), lastOperator+creatorSuffix),
		fields.AppliedBy(lastOperator), fields.AppliedBy(w.id.CoOwnerManager()))
	if !w.Policy.Shared || w.changesContent() {
		// A co-owner that has finished or vanished would keep the old content's fields for good.
		chosen = fields.Either(chosen, w.id.CoOwnerManagers(w.Live))
	}
	return func(e metav1.ManagedFieldsEntry) bool { return e.Manager != w.Manager && chosen(e) }
}

// isRestorer recognises a tool that has re-created the object from a copy: no other stranger has written the operator's label.
func isRestorer(e metav1.ManagedFieldsEntry) bool {
	return !ownership.IsEngine(e) && e.FieldsV1 != nil && strings.Contains(e.FieldsV1.GetRawString(), `"f:`+stored.OperatorLabel+`"`)
}

// restoredFields returns the fields that a restore from a backup has written, but that the engine had applied.
func (w *Write) restoredFields(ours fields.Filter) *fieldpath.Set {
	restored := w.Live.Managers().Fields(isRestorer)
	if restored.Empty() || slices.ContainsFunc(w.Live.Managers(), ours) {
		return restored.Intersection(w.Live.Managers().Fields(ours))
	}
	// If the content is the same, this apply comes to own those fields too, and the next one takes them. If it
	// has changed since the backup, nothing tells them from others' fields.
	if !w.changesContent() || !w.id.Owns(w.Live) || !w.isSafeToRewrite() {
		return fieldpath.NewSet()
	}
	return restored.RecursiveDifference(fieldpath.NewSet(
		fieldpath.MakePathOrDie("metadata"), fieldpath.MakePathOrDie("status"), fieldpath.MakePathOrDie("spec", "template", "metadata", "annotations")))
}

// isSafeToRewrite holds for the kinds in which others rarely set fields, and none that is data or immutable.
func (w *Write) isSafeToRewrite() bool {
	for range w.Live.Marks(stored.InjectionAnnotationPrefix) {
		return false
	}
	kind := w.Ref.GroupKind()
	return kind == object.ConfigMap || kind == object.Service || kind == object.CronJob || kind.Group == "apps"
}

// strayReferences returns the references to the scope's owner that the body lacks, through which the
// garbage collector would delete a kept or shared object.
func (w *Write) strayReferences() *fieldpath.Set {
	stray := fieldpath.NewSet()
	for _, reference := range w.Live.Unstructured().GetOwnerReferences() {
		wanted := slices.ContainsFunc(w.Body.GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.UID == reference.UID })
		if !wanted && (w.id.Collects(reference) || w.Policy.Shared && w.id.IsOwnerKind(reference)) {
			stray.Insert(fieldpath.MakePathOrDie("metadata", "ownerReferences", fieldpath.KeyByFields("uid", string(reference.UID))))
		}
	}
	return stray
}
