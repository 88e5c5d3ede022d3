package reconciler

import (
	"cmp"
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/restarts"
)

// State is how an owner stands with one controller.
type State string

// The states of an owner.
const (
	// StateUnknown says that neither the record nor a condition has a report on the owner.
	StateUnknown State = "Unknown"
	// StateNotObserved says that the controller has not reported on the owner's current spec.
	StateNotObserved State = "NotObserved"
	StateProgressing State = "Progressing"
	StateReady       State = "Ready"
	// StateFailed says that the last step has returned an error, be it one of Build or of a node.
	StateFailed State = "Failed"
	// StateRestartHeld says that a restart is held, and no node has failed.
	StateRestartHeld State = "RestartHeld"
	// StateMigrated says that the owner is passive, and that its state is in [Description.StateSecret].
	StateMigrated State = "Migrated"
	// StateAwaitingState says that a restore waits for [Description.StateSecret].
	StateAwaitingState State = "AwaitingState"
	StatePaused        State = "Paused"
	StateObserveOnly   State = "ObserveOnly"
	StateDeleting      State = "Deleting"
	// StateHibernating says that the owner's workloads are being stopped, and StateHibernated that they have stopped.
	StateHibernating State = "Hibernating"
	StateHibernated  State = "Hibernated"
	// StateDeletionProtected says that the owner has been deleted, and is still served. The condition says why.
	StateDeletionProtected State = "DeletionProtected"
)

// Description is what a tool can know of an owner without the operator's code.
type Description struct {
	State State
	// Condition is the controller's condition, with a reason and a message for people. It is nil if status.conditions lacks it.
	Condition *metav1.Condition
	// PausedAnnotation names the annotation that pauses the owner.
	PausedAnnotation string
	// HeldRestarts has the first ten.
	HeldRestarts []HeldRestart
	// SwitchedOff names the components that the graph has, but keeps destroyed.
	SwitchedOff []string
	// ExpectedDestroys names the nodes with a Destroy of the author's, which a teardown from the record would skip.
	ExpectedDestroys []string
	// StateSecret is set during a migration or a restore. OtherStateSecrets are those of the other controllers in the
	// same manager that serve the owner, each of which has a description of its own.
	StateSecret       client.ObjectKey
	OtherStateSecrets []client.ObjectKey
}

// HeldRestart is a change that would replace pods, and is held.
type HeldRestart struct {
	// ID is for [ApproveAnnotation]. Object is for people to read.
	ID, Object string
}

// Describe returns how an owner stands, from the owner and from the record of one of its scopes. It writes nothing.
// Get the scope from [kube.Record.Scope]; for an owner without a record, any scope of the owner will do.
// For a record without an owner, pass an empty object.
// If the record cannot be read, the description beside the error has what the owner alone shows.
//
// Whoever may edit the record can change the description, but cannot make it name another namespace or an annotation
// that has a meaning of its own. Check that a Secret which it names is the owner's.
func Describe(ctx context.Context, scope *kube.Scope, owner *unstructured.Unstructured) (Description, error) {
	noted, notedErr := descriptionNote.Get(ctx, scope)
	paused, pausedErr := scope.Note(ctx, stored.PausedAnnotationNote)
	held, heldErr := scope.Note(ctx, stored.HeldRestartsNote)
	off, offErr := stored.SwitchedOffNote.Get(ctx, scope)
	// A Secret's namespace is not the note's to choose.
	beside := func(secret secretKey) client.ObjectKey {
		return client.ObjectKey{Namespace: cmp.Or(scope.Namespace(), scope.RecordNamespace()), Name: secret.Name}
	}
	d := Description{Condition: conditionOf(owner, cmp.Or(noted.ConditionType, ConditionReady)), PausedAnnotation: PausedAnnotation, SwitchedOff: off}
	var expectedErr error
	d.ExpectedDestroys, expectedErr = expectedDestroys(ctx, scope)
	if mayPause(paused) {
		d.PausedAnnotation = paused
	}
	if noted.StateSecret.Name != "" {
		d.StateSecret = beside(noted.StateSecret)
	}
	for _, secret := range noted.OtherStateSecrets {
		d.OtherStateSecrets = append(d.OtherStateSecrets, beside(secret))
	}
	for _, restart := range restarts.ParseHeld(held) {
		d.HeldRestarts = append(d.HeldRestarts, HeldRestart(restart))
	}
	if noted.State == "" && d.StateSecret.Name == "" && d.Condition != nil {
		if noted.State = reservedReasons[d.Condition.Reason]; noted.State == StateMigrated {
			// The condition may be that of another scope of the owner.
			if d.StateSecret = stateSecretOf(scope, owner, owner.GetKind()); !isMigratedTo(ctx, scope, d.StateSecret) {
				noted.State, d.StateSecret = "", client.ObjectKey{}
			}
		}
	}
	d.State = stateOf(owner, d, noted.State)
	return d, cmp.Or(notedErr, pausedErr, heldErr, offErr, expectedErr)
}

// mayPause is false for an annotation that does something else when a tool sets it to "true".
func mayPause(annotation string) bool {
	domain, _, _ := strings.Cut(annotation, "/")
	isReserved := slices.Contains([]string{ObserveOnlyAnnotation, AbandonAnnotation, RestartNowAnnotation, ApproveAnnotation, RetryAnnotation, OperationAnnotation, StateAnnotation}, annotation)
	return len(validation.IsQualifiedName(annotation)) == 0 && !isReserved && !strings.HasSuffix("."+domain, ".kubernetes.io")
}

func isMigratedTo(ctx context.Context, scope *kube.Scope, key client.ObjectKey) bool {
	r, err := engineOf(scope).Record().Get(ctx)
	if err != nil || slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return !e.Migrated && e.Name != stored.ScopeNotesEntry }) {
		return false
	}
	var secret corev1.Secret
	if key.Namespace == "" || scope.Get(ctx, key, &secret) != nil {
		return key.Namespace == ""
	}
	mark, _ := ownership.ParseScopeKey(secret.Annotations[stored.OwnerAnnotation])
	own := engineOf(scope).ID()
	return mark.OwnerKind == own.OwnerKind && mark.NamespacedName == own.NamespacedName
}

func conditionOf(owner *unstructured.Unstructured, conditionType string) *metav1.Condition {
	var content struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(owner.Object, &content) // A status of another shape has none.
	return meta.FindStatusCondition(content.Status.Conditions, conditionType)
}

// stateOf combines the stored state with what the owner shows. The rest of d is filled in.
func stateOf(owner client.Object, d Description, noted State) State {
	annotations := owner.GetAnnotations()
	switch operation := Operation(annotations[OperationAnnotation]); {
	case annotations[d.PausedAnnotation] == "true":
		return StatePaused
	case annotations[ObserveOnlyAnnotation] == "true":
		return StateObserveOnly
	case owner.GetDeletionTimestamp() != nil && d.Condition != nil && d.Condition.Reason == ReasonDeletionProtected:
		return StateDeletionProtected
	case owner.GetDeletionTimestamp() != nil:
		return StateDeleting
	case d.Condition != nil && d.Condition.ObservedGeneration != 0 && d.Condition.ObservedGeneration < owner.GetGeneration():
		return StateNotObserved
	case noted == StateFailed, noted == StateMigrated && operation == Migrate, noted == StateAwaitingState && operation == Restore:
		return noted
	case noted == StateHibernating, noted == StateHibernated:
		return noted
	case noted == "" && d.Condition != nil && d.Condition.Status == metav1.ConditionTrue:
		return StateReady
	case len(d.HeldRestarts) > 0:
		return StateRestartHeld
	case noted != "" || d.Condition != nil:
		return StateProgressing
	default:
		return StateUnknown
	}
}
