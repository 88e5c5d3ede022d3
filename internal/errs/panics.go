package errs

import (
	"context"
	"fmt"
	"runtime/debug"

	"github.com/go-logr/logr"
)

// Catch calls do, and returns its error or its panic. It logs the stack of a panic but not the value,
// which may quote a Secret and has not been redacted yet.
func Catch(ctx context.Context, do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			logr.FromContextOrDiscard(ctx).Error(nil, "Recovered from a panic, and returned it as an error", "stack", string(debug.Stack()))
		}
	}()
	return do()
}
