package reconciler

import (
	"github.com/deploykit/deploykit/component"
)

// action is what a controller does next for an owner. A step does it, and a plan says what it would change.
type action string

const (
	// actionIgnore is for an owner that the controller does not serve.
	actionIgnore action = "ignore"
	actionPause  action = "pause"
	actionFinish action = "finish"
	// actionRefuse reports an error, and changes nothing else.
	actionRefuse    action = "refuse"
	actionDeploy    action = "deploy"
	actionMigrate   action = "migrate"
	actionRestore   action = "restore"
	actionHibernate action = "hibernate"
	// actionProtect only says why a deletion waits. It is for a protected owner that gets no steps.
	actionProtect action = "protect"
	// actionOrphan is for a deletion with --cascade=orphan, which deletes nothing.
	actionOrphan   action = "orphan"
	actionTearDown action = "tear down"
	// actionRemoveFinalizer is for a deletion with no teardown left to do.
	actionRemoveFinalizer action = "remove the finalizer"
)

// situation is all that decides an owner's action.
type situation struct {
	handled, paused, finished, hibernates bool
	// conflict is set if another controller handles the owner too, and the two cannot both serve it. The one that
	// yields leaves it to the other to say so.
	conflict error
	yields   bool

	// operation is the value of OperationAnnotation.
	operation        Operation
	withoutMigration bool
	// sharesStateSecret says that another controller would keep its state in the same Secret.
	sharesStateSecret bool

	deleting, hasFinalizer, orphaning bool
	// tearsDown is false if the teardown is over, or is another controller's.
	tearsDown bool
	// protected says that a teardown is due, and is put off.
	protected bool
}

// chooseAction returns an error only with actionRefuse.
func chooseAction(s situation) (action, error) {
	switch {
	case s.deleting && (!s.protected || s.paused):
		return chooseForDeletion(s), nil
	case s.protected && (!s.handled || s.finished):
		return actionProtect, nil
	case !s.handled, s.conflict != nil && s.yields:
		return actionIgnore, nil
	case s.paused:
		return actionPause, nil
	case s.finished:
		return actionFinish, nil
	case s.conflict != nil:
		return actionRefuse, component.Terminal(s.conflict)
	case s.operation == "" && s.hibernates:
		return actionHibernate, nil
	case s.operation == "":
		return actionDeploy, nil
	case s.operation != Migrate && s.operation != Restore:
		return actionRefuse, component.Invalid("annotation "+OperationAnnotation, "%q is neither migrate nor restore", s.operation)
	case s.withoutMigration:
		return actionRefuse, component.Invalid("annotation "+OperationAnnotation, "this kind does not migrate, since the operator sets WithoutMigration")
	case s.sharesStateSecret:
		return actionRefuse, component.Invalid("annotation "+StateAnnotation, "several controllers serve this owner, and each needs a Secret of its own: remove the annotation")
	case s.operation == Migrate:
		return actionMigrate, nil
	default:
		return actionRestore, nil
	}
}

// chooseForDeletion does not ask whether the owner is handled: a controller tears down what it has deployed earlier.
func chooseForDeletion(s situation) action {
	switch {
	case !s.hasFinalizer, s.paused && !s.tearsDown:
		return actionIgnore
	case s.paused:
		return actionPause
	case !s.tearsDown:
		return actionRemoveFinalizer
	case s.orphaning:
		return actionOrphan
	default:
		return actionTearDown
	}
}
