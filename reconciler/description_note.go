package reconciler

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const descriptionNote stored.Note[storedDescription] = stored.DescriptionNote

// storedDescription has only what differs from the default, so an owner that gets ready without a failure has none.
// It has no message, so it does not change while an owner goes on failing.
type storedDescription struct {
	// State is empty if the condition tells it.
	State             State       `json:"state,omitempty"`
	ConditionType     string      `json:"conditionType,omitempty"`
	StateSecret       secretKey   `json:"stateSecret,omitzero"`
	OtherStateSecrets []secretKey `json:"otherStateSecrets,omitempty"`
}

type secretKey struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// reservedReasons tell the state where no description does: the first release stored none, and a scope without a
// record cannot. If a waiting node gives such a reason, the description says otherwise.
var reservedReasons = map[string]State{"Error": StateFailed, "TerminalError": StateFailed, "NotOurs": StateFailed, ReasonMigrated: StateMigrated}

// stateAfter returns the state to store.
func stateAfter(result Result) State {
	switch {
	case result.Err != nil:
		return StateFailed
	case result.Operation == Hibernate && result.Done:
		return StateHibernated
	case result.Operation == Hibernate:
		return StateHibernating
	case result.awaitsState:
		return StateAwaitingState
	case result.Operation == Migrate && result.Done:
		return StateMigrated
	case result.isUnbuilt: // Without this note there may be no record by which a tool finds the owner.
		return StateProgressing
	case !result.Done && reservedReasons[result.Reason] == StateFailed:
		return StateProgressing
	default:
		return ""
	}
}

// store writes only a change. It adds no note for an owner that stands as its last condition says, so that an upgrade
// writes nothing.
func (d storedDescription) store(ctx context.Context, scope *kube.Scope, last metav1.Condition, isReady bool) error {
	current, err := scope.Note(ctx, stored.DescriptionNote)
	if err != nil || current == "" && isReady && last.Status == metav1.ConditionTrue {
		return err
	}
	if current == "" && d.State != "" && d.State == reservedReasons[last.Reason] && d.ConditionType == "" && d.OtherStateSecrets == nil {
		// A tool finds an owner by its record, so an owner without one needs the note.
		if record, err := engineOf(scope).Record().Store().Get(ctx); err != nil || len(record.Components) > 0 {
			return err
		}
	}
	return descriptionNote.Set(ctx, scope, d)
}
