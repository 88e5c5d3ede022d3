package targets

import (
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/watchdog"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/stored"
)

// The reasons in the status of an owner whose target cannot be used.
const (
	reasonUnreachable        = "TargetUnreachable"
	reasonAwaitingKubeconfig = "AwaitingKubeconfig"
	reasonMoved              = "TargetMoved"
)

const abandonHint = "set the owner's annotation " + stored.AbandonAnnotation + "=true"

// targetError says that nothing can be done on a target.
type targetError struct {
	error
	reason string
}

func (e *targetError) Unwrap() error  { return e.error }
func (e *targetError) Reason() string { return e.reason }

// IsInaccessible reports whether an error is about the way to a target, or the rights there, and not about its objects.
func IsInaccessible(err error) bool {
	_, isOfTarget := errors.AsType[*targetError](err)
	pending, isPending := component.AsPending(err)
	return isOfTarget || isPending && pending.Reason == reasonAwaitingKubeconfig
}

// Explain implements [scope.Link]. It names the target in an error, and the way out if that holds up a removal.
func (l *link) Explain(err error, isRemoval bool) error {
	if err == nil || errors.As(err, new(*explainedError)) {
		return err
	}
	var hint string
	if isRemoval || l.isLeaving() {
		hint = "; to leave its objects behind, " + abandonHint
	}
	own, isOwn := errors.AsType[*targetError](err)
	pending, isPending := component.AsPending(err)
	switch {
	case isPending && pending.Reason == reasonAwaitingKubeconfig && !strings.HasSuffix(pending.Message, hint):
		seen := pending.Observation
		seen.Message, seen.Warning = seen.Message+hint, true
		return &component.PendingError{Observation: seen}
	case isPending, isOwn && own.reason == reasonMoved:
		return err
	case isOwn:
	case watchdog.IsDown(err):
		// Which request has met the outage changes from step to step, and the status must come to rest.
		down, _ := errors.AsType[*watchdog.DownError](err)
		return &explainedError{fmt.Sprintf("the target %s cannot be reached: %v%s", l.entry.Name, down, hint), &targetError{err, reasonUnreachable}}
	case apierrors.IsUnauthorized(err) && l.entry.KubeconfigSecret != "":
		err = &targetError{fmt.Errorf("the server refuses the credentials in Secret %s: %w", l.entry.KubeconfigSecret, err), reasonUnreachable}
	case l.opened.Load() == nil && object.IsKindNotServed(err):
		err = &targetError{errors.New("the address is not that of a Kubernetes API server"), reasonUnreachable}
	case apierrors.IsUnauthorized(err), errs.IsOutage(err) && l.opened.Load() == nil:
		err = &targetError{err, reasonUnreachable}
	case apierrors.IsForbidden(err), errs.IsOutage(err), l.opened.Load() == nil:
		err = &targetError{err, component.StatusOf(err).Reason}
	case !l.isLeaving() || strings.Contains(err.Error(), stored.AbandonAnnotation):
		hint = ""
	}
	return &explainedError{fmt.Sprintf("target %s: %v%s", l.entry.Name, err, hint), err}
}

type explainedError struct {
	message string
	cause   error
}

func (e *explainedError) Error() string { return e.message }
func (e *explainedError) Unwrap() error { return e.cause }

// ExplainRemoval adds the way out to the error of a target that is being emptied.
func ExplainRemoval(s *scope.Scope, err error) error { return linkOf(s).Explain(err, wantsNothing(s)) }

func (l *link) moved(format string, args ...any) error {
	return &targetError{component.Terminal(fmt.Errorf("the target %s %s, or %s to leave the objects behind",
		l.entry.Name, fmt.Sprintf(format, args...), abandonHint)), reasonMoved}
}

func (l *link) handedOver(holder string) error {
	return &explainedError{
		fmt.Sprintf("the target %s is held by %s: to get it, migrate that owner here", l.entry.Name, strings.TrimSuffix(holder, "/")), component.ErrMigrated,
	}
}
