package recordops

import (
	"context"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// Retry forgets the runs that have failed, in all components of the record. Without a record it goes by the declared ones.
func Retry(ctx context.Context, s *scope.Scope) error {
	var results []error
	if s.Settings().WithoutRecord {
		for _, c := range s.Components() {
			results = append(results, c.Call().Try(ctx, runs.Retry))
		}
	}
	err := eachRecorded(ctx, s, func(e *record.Entry) error {
		results = append(results, s.Call(e.Name).Try(ctx, runs.Retry), s.Call(e.Name).Try(ctx, retryPin))
		return ctx.Err()
	})
	if err == nil {
		err = eachReachable(ctx, s, Retry)
	}
	return apiclient.Worst(append(results, err)...)
}

// retryPin does not remove the pin, since a retry of a Job must not bring what a moved tag names.
func retryPin(ctx context.Context, a *scope.Attempt) error {
	pin, err := stored.PinNote.Get(ctx, a.Entry())
	if component.IsTerminal(err) {
		return nil // Deploy reports a damaged note.
	} else if pin == nil {
		return err
	}
	pin.Retried = true
	return stored.PinNote.Set(ctx, a.Entry(), pin)
}
