package backupentry

import "github.com/gardener/gardener/pkg/apis/core/v1beta1"

// Error is an error with Gardener's error codes. A wait that fails carries those of the object's lastError.
type Error struct {
	err   error
	codes []v1beta1.ErrorCode
}

// WithCodes returns err as an [*Error], for an actuator to report in lastError. It returns nil for nil.
func WithCodes(err error, codes ...v1beta1.ErrorCode) error {
	if err == nil {
		return nil
	}
	return &Error{err: err, codes: codes}
}

func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }

// Codes returns the error codes. Gardener's helper.ExtractErrorCodes finds them through this method.
func (e *Error) Codes() []v1beta1.ErrorCode { return e.codes }
