package recordops

import (
	"context"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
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
		results = append(results, s.Call(e.Name).Try(ctx, runs.Retry))
		return ctx.Err()
	})
	return apiclient.Worst(append(results, err)...)
}
