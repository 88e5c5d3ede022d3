package redact

import (
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
)

// Error returns err with every known value hidden. The result still answers errors.Is and errors.As.
// Classify an error first: the server's messages within err are changed in place.
func (r *Redactor) Error(err error) error {
	if err == nil {
		return nil
	}
	r.redactCauses(err)
	message := err.Error()
	if clean := r.Text(message); clean != message {
		return &redactedError{message: clean, cause: err}
	}
	return err
}

// redactCauses cleans the errors whose fields a caller is likely to print.
func (r *Redactor) redactCauses(err error) {
	switch e := err.(type) { //nolint:errorlint // It visits every error in the tree.
	case *component.PendingError:
		r.inPlace(&e.Message)
	case *apierrors.StatusError:
		r.inPlace(&e.ErrStatus.Message)
		if details := e.ErrStatus.Details; details != nil {
			for i := range details.Causes {
				r.inPlace(&details.Causes[i].Message)
			}
		}
	case interface{ Unwrap() error }:
		r.redactCauses(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, cause := range e.Unwrap() {
			r.redactCauses(cause)
		}
	}
}

// inPlace leaves clean text untouched, since a user's error may be shared between goroutines.
func (r *Redactor) inPlace(text *string) {
	if clean := r.Text(*text); clean != *text {
		*text = clean
	}
}

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }
