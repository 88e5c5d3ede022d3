package apiclient

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
)

// ErrConflict says that an object changed after it was read. The verb starts again with a new attempt.
var ErrConflict = errors.New("the object changed during the write")

// classify marks the server's refusal of a write as a conflict, as someone else's field, or as terminal.
func classify(err error) error {
	switch {
	case err == nil, errors.Is(err, ErrConflict), IsAllocated(err):
		return err
	case apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict):
		return fmt.Errorf("%w: %w", component.ErrNotOurs, err)
	case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err), wasRecreated(err):
		return fmt.Errorf("%w: %w", ErrConflict, err)
	case apierrors.IsInvalid(err), apierrors.IsBadRequest(err), apierrors.IsRequestEntityTooLargeError(err), misfitsSchema(err):
		return component.Terminal(err)
	default:
		return err
	}
}

// wasRecreated recognises the Invalid with which the server answers an apply that has an old UID.
func wasRecreated(err error) bool {
	return slices.ContainsFunc(Causes(err), func(cause metav1.StatusCause) bool { return cause.Field == "metadata.uid" })
}

// misfitsSchema recognises the internal error with which the server answers an unknown or mistyped field.
func misfitsSchema(err error) bool { return says(err, "failed to create typed patch object") }

func says(err error, text string) bool {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && strings.Contains(refusal.ErrStatus.Message, text)
}

// MayBeImmutable reports whether an update was refused only in ways in which a change to an immutable
// field is. The server has no code for that, and the authors of CRDs and webhooks choose their own words.
func MayBeImmutable(err error) bool {
	if !apierrors.IsInvalid(err) || !component.IsTerminal(err) || len(Causes(err)) == 0 {
		return false
	}
	return !slices.ContainsFunc(Causes(err), func(cause metav1.StatusCause) bool {
		if cause.Type == "" {
			// An admission policy names no field, and may well forbid all updates for a time.
			return !strings.Contains(strings.ToLower(cause.Message), "immutable")
		}
		return cause.Type != metav1.CauseTypeFieldValueInvalid && cause.Type != metav1.CauseTypeForbidden
	})
}

// IsAllocated reports whether a Service was refused only because another has its node port or address.
func IsAllocated(err error) bool {
	return len(Causes(err)) > 0 && !slices.ContainsFunc(Causes(err), func(cause metav1.StatusCause) bool {
		return !strings.Contains(cause.Message, "is already allocated")
	})
}

// IsOverQuota reports whether a ResourceQuota has refused an object.
func IsOverQuota(err error) bool { return apierrors.IsForbidden(err) && says(err, "exceeded quota") }

// IsDenied reports whether a webhook has refused an object, or admission has because of another.
func IsDenied(err error) bool {
	return says(err, "denied the request") || apierrors.IsForbidden(err) && says(err, " already ")
}

// IsUnknownVersion reports whether an apply has failed on a version that the object's CRD no longer has.
func IsUnknownVersion(err error) bool { return says(err, "invalid group/version") }

// RefusedNulls returns the fields at which a custom resource's schema has refused a null.
func RefusedNulls(err error) fields.Paths {
	paths := fields.Paths{}
	for _, cause := range Causes(err) {
		if strings.Contains(cause.Message, `"null"`) {
			paths.Add(cause.Field)
		}
	}
	return paths
}

// Causes returns the server's reasons for a refusal.
func Causes(err error) []metav1.StatusCause {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || refusal.ErrStatus.Details == nil {
		return nil
	}
	return refusal.ErrStatus.Details.Causes
}

// IsPending reports whether err is a [component.PendingError].
func IsPending(err error) bool {
	_, pending := component.AsPending(err)
	return pending
}

// IsNamespaceGone reports whether a create failed since its namespace is absent or being deleted.
func IsNamespaceGone(err error) bool {
	return apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}
