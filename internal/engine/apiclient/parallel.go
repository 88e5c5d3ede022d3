package apiclient

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/deploykit/deploykit/internal/errs"
)

// maxParallelWrites lets a stage of a large chart take one round trip, and leaves room on a connection of 100 streams.
const maxParallelWrites = 32

// InParallel calls write for each element, a few at a time, and returns the [Worst] of the errors.
func InParallel[T any](ctx context.Context, all []T, write func(T) error) error {
	if len(all) == 1 {
		return write(all[0])
	}
	results := make([]error, len(all))
	var group errgroup.Group
	group.SetLimit(maxParallelWrites)
	for i, one := range all {
		group.Go(func() error {
			results[i] = errs.Catch(ctx, func() error { return write(one) })
			return nil
		})
	}
	_ = group.Wait() // The group would keep only the first error.
	return Worst(results...)
}

// Worst joins the failures. Only if there is none does it return a pending status.
func Worst(results ...error) error {
	failures := slices.DeleteFunc(slices.Clone(results), func(err error) bool { return err == nil || IsPending(err) })
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return cmp.Or(results...)
}
