package scope

import (
	"context"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// ownerAnswer keeps what the server has said about the owner.
type ownerAnswer struct {
	mu    sync.Mutex
	state ownership.OwnerState
}

func (o *ownerAnswer) get(ask func() (ownership.OwnerState, error)) (ownership.OwnerState, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.state == "" {
		state, err := ask()
		if err != nil {
			return "", err
		}
		o.state = state
	}
	return o.state, nil
}

// AskAboutOwner costs a request. A fake client need not have the owner, so it is not asked.
func AskAboutOwner(ctx context.Context, s *Scope) (ownership.OwnerState, error) {
	if s = s.Root(); !s.Cluster().Capabilities.DryRun {
		return ownership.OwnerLives, nil
	}
	return apiclient.AskAboutOwner(ctx, &s.reader, s.ID())
}

// ConfirmOwner comes before a teardown, and asks once for each scope. It returns an error if the owner has been
// created again, since the successor has the same objects.
func ConfirmOwner(ctx context.Context, s *Scope) (ownership.OwnerState, error) {
	s = s.Root()
	state, err := s.owner.get(func() (ownership.OwnerState, error) {
		state, err := AskAboutOwner(ctx, s)
		// The garbage collector may have removed its finalizer already. A reconciler has looked for that itself.
		if err == nil && state == ownership.OwnerDeleting && !s.settings.RecordFinalizer {
			if isOrphaned, err := IsOrphaned(ctx, s, apiclient.Server); isOrphaned || err != nil {
				return ownership.OwnerOrphans, err
			}
		}
		return state, err
	})
	if state == ownership.OwnerReplaced {
		return state, state.Stale()
	}
	return state, err
}

// IsOrphaned reports whether the record, or else the witness, has lost its reference to the owner. That is the trace
// which a deletion with --cascade=orphan leaves, once the garbage collector has removed its own finalizer.
func IsOrphaned(ctx context.Context, s *Scope, from apiclient.Source) (bool, error) {
	switch {
	case s.invalid != nil:
		return false, s.invalid
	case needsWitness(s):
		witness, err := witnessOf(s).read(ctx, from)
		return s.ID().IsOrphan(witness), err
	case s.settings.WithoutRecord:
		return false, nil
	default:
		return s.record.Config().IsOrphaned(ctx, &s.reader, from)
	}
}

// confirmTeardown is ConfirmOwner for a scope that may not be one for a teardown.
func confirmTeardown(ctx context.Context, s *Scope) (isOrphaning bool, err error) {
	if !s.settings.ForTeardown {
		return false, nil
	}
	state, err := ConfirmOwner(ctx, s)
	return state == ownership.OwnerOrphans, err
}
