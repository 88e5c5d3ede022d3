package revert

import (
	"fmt"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Blame adds to the error of [Backoff.Check] who has reverted the desired fields, and the way out.
// Live is nil if the object was deleted.
func Blame(err error, live *object.Live, ours fields.Filter, desired fields.Map) error {
	if live == nil {
		return fmt.Errorf("%w; stop whatever deletes the object", err)
	}
	if otherManager := live.Managers().Without(ours).LastToWrite(desired); otherManager != "" {
		return fmt.Errorf("%w; stop the field manager %q from changing the object, or leave its fields to it", err, otherManager)
	}
	return fmt.Errorf("%w; the API server's audit log shows who changes the object", err)
}
