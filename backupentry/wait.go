package backupentry

import (
	"context"
	"errors"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// Error is a wait's error together with the codes in the entry's lastError.
type Error struct {
	err   error
	codes []v1beta1.ErrorCode
}

func (e *Error) Error() string { return e.err.Error() }
func (e *Error) Unwrap() error { return e.err }

// Codes returns the error codes. Gardener's helper.ExtractErrorCodes finds them through this method.
func (e *Error) Codes() []v1beta1.ErrorCode { return e.codes }

// Wait blocks until the latest request has succeeded. A failure with a code that retrying cannot help ends it at once.
func (p *protocol[T]) Wait(ctx context.Context) error { return p.withCodes(p.Component.Wait(ctx)) }

// WaitCleanup blocks until the entry is gone, unless Destroy has spared it.
func (p *protocol[T]) WaitCleanup(ctx context.Context) error {
	return p.withCodes(p.Component.WaitCleanup(ctx))
}

// WaitMigrate blocks until the source has let go of the entry.
func (p *protocol[T]) WaitMigrate(ctx context.Context) error {
	return p.withCodes(p.Component.WaitMigrate(ctx))
}

// Observe looks once whether goal is reached.
func (p *protocol[T]) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	seen, err := p.Component.Observe(ctx, goal)
	return seen, p.withCodes(err)
}

func (p *protocol[T]) withCodes(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil || p.lastError == nil || len(p.lastError.Codes) == 0 {
		return err
	}
	return &Error{err: err, codes: p.lastError.Codes}
}

func (p *protocol[T]) ready(ctx context.Context, h *kube.Handle) error {
	live, exists, err := p.get(ctx, h)
	if err != nil {
		return err
	}
	p.mu.Lock()
	requested := p.requested
	p.mu.Unlock()
	switch {
	case p.hasLeft(h, live):
		return component.ErrMigrated
	case exists && requested != "" && live.GetAnnotations()[constants.GardenerTimestamp] != requested:
		return component.Pending("OtherRequest", "the entry's timestamp is not the one of our request")
	}
	err = h.Healthy(ctx, live)
	if pending, ok := errors.AsType[*component.PendingError](err); ok {
		if wait, failed := p.untilRetry(live); failed {
			pending.RetryAfter = max(wait, time.Second)
		}
	}
	return err
}

// underWay returns the status of an operation that has not succeeded yet.
func (r report) underWay(reason, what string) error {
	switch {
	case r.err != nil:
		what += "; last error: " + r.err.Description
	case r.operation != nil:
		what += "; last operation: " + string(r.operation.Type) + " " + string(r.operation.State)
	}
	return component.Pending(reason, what)
}
