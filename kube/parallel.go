package kube

import (
	"cmp"
	"errors"
	"slices"
	"sync"
)

const maxParallelWrites = 8

func inParallel[T any](all []T, do func(T) error) error {
	if len(all) == 1 {
		return do(all[0])
	}
	errs := make([]error, len(all))
	slots := make(chan struct{}, maxParallelWrites)
	var wg sync.WaitGroup
	for i, one := range all {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			errs[i] = do(one)
		})
	}
	wg.Wait()
	return worstOf(errs)
}

// worstOf joins the failures. Only if there is none does it say that something is pending.
func worstOf(errs []error) error {
	failures := slices.DeleteFunc(slices.Clone(errs), func(err error) bool { return err == nil || isPending(err) })
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return cmp.Or(errs...)
}
