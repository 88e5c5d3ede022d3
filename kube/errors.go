package kube

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/watch"
)

var (
	// ErrExternal stops pruning or teardown at a component that has had effects outside Kubernetes, which
	// the record cannot undo. Build the component and destroy it, or use [AbandonExternal].
	ErrExternal = errors.New("it has effects outside Kubernetes: destroy the component itself, or abandon them")
	// ErrDisagreement says that the owners of a shared object want different content.
	ErrDisagreement = errors.New("its other owners want different content")
	// ErrContested says that someone keeps reverting our change to their workload, and that we are backing off.
	ErrContested = errors.New("contested")

	// errOutdated says that an object changed after we read it. The verb starts again with a fresh read.
	errOutdated = errors.New("it changed while we were writing")
)

func named(ref watch.Ref, err error) error {
	if err == nil || ref == (watch.Ref{}) {
		return err
	}
	return fmt.Errorf("%s: %w", ref, err)
}

// explain sorts the server's refusal of a write, and takes Secret values out of it.
func (s *Scope) explain(err error) error {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return err
	}
	s.redactStatus(&refusal.ErrStatus)
	switch {
	case errors.Is(err, errOutdated):
		return err
	case apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict):
		return fmt.Errorf("%w: %w", component.ErrNotOurs, err)
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err), wasRecreated(refusal):
		return fmt.Errorf("%w: %w", errOutdated, err)
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err), misfitsSchema(refusal):
		return component.Terminal(err)
	default:
		return err
	}
}

// wasRecreated recognises the Invalid with which the server answers an apply that has an old UID.
func wasRecreated(refusal *apierrors.StatusError) bool {
	return slices.ContainsFunc(causes(refusal), func(cause metav1.StatusCause) bool { return cause.Field == "metadata.uid" })
}

// misfitsSchema recognises the internal error with which the server answers an unknown or mistyped field.
func misfitsSchema(refusal *apierrors.StatusError) bool {
	return strings.Contains(refusal.ErrStatus.Message, "failed to create typed patch object")
}

// immutablePhrases are how the server's validations say that a field cannot change. There is no code for it.
var immutablePhrases = []string{
	"immutable",
	"cannot change roleRef",
	"may not change once set",
	"updates to statefulset spec for fields other than",
	"updates to parameters are forbidden",
	"updates to provisioner are forbidden",
	"updates to reclaimPolicy are forbidden",
	"pod updates may not change fields other than",
	"may not be changed in an update",
}

// onlyImmutable reports whether a write was refused for changing immutable fields, and for nothing else.
func onlyImmutable(err error) bool {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || len(causes(refusal)) == 0 {
		return false
	}
	for _, cause := range causes(refusal) {
		if !slices.ContainsFunc(immutablePhrases, func(phrase string) bool { return strings.Contains(cause.Message, phrase) }) {
			return false
		}
	}
	return true
}

func causes(refusal *apierrors.StatusError) []metav1.StatusCause {
	if refusal.ErrStatus.Details == nil {
		return nil
	}
	return refusal.ErrStatus.Details.Causes
}

// passing reports whether the server was only unreachable or overloaded, so that a wait should go on.
func passing(err error) bool {
	if component.IsTerminal(err) {
		return false
	}
	_, unreachable := errors.AsType[net.Error](err)
	return unreachable || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsInternalError(err) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}

func isPending(err error) bool {
	_, pending := errors.AsType[*component.PendingError](err)
	return pending
}
