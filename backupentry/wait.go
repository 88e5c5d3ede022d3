package backupentry

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Wait blocks until the latest request has succeeded. A failure with a code that retrying cannot help ends
// the wait at once, unless the failure may be that of an earlier request.
func (p *protocol[T]) Wait(ctx context.Context) error { return p.withCodes(p.Component.Wait(ctx)) }

// WaitCleanup blocks until the entry is gone, unless Destroy has spared it.
func (p *protocol[T]) WaitCleanup(ctx context.Context) error {
	return p.withCodes(p.Component.WaitCleanup(ctx))
}

// WaitMigrate blocks until the source has let go of the entry.
func (p *protocol[T]) WaitMigrate(ctx context.Context) error {
	return p.withCodes(p.Component.WaitMigrate(ctx))
}

// Observe checks once whether goal is reached.
func (p *protocol[T]) Observe(ctx context.Context, goal component.Goal) (component.Observation, error) {
	seen, err := p.Component.Observe(ctx, goal)
	return seen, p.withCodes(err)
}

func (p *protocol[T]) withCodes(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lastError == nil || len(p.lastError.Codes) == 0 {
		return err
	}
	return WithCodes(err, p.lastError.Codes...)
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
	case p.passive(h, live):
		return component.ErrMigrated
	case exists && requested != "" && live.GetAnnotations()[constants.GardenerTimestamp] != requested:
		return otherRequest(live, requested)
	case p.errorMayBeOld(live):
		return p.untilRetried(live, p.report(live).underWay("Retrying", "the latest request has not succeeded yet"))
	}
	if err := p.hopeless(live, v1beta1.LastOperationTypeRestore); err != nil {
		return err
	}
	return p.untilRetried(live, p.healthy(ctx, h, live))
}

// healthy shows the health rule the time at which the request was sent.
func (p *protocol[T]) healthy(ctx context.Context, h *kube.Handle, live T) error {
	requested, _ := requestedAt(live)
	sent := p.sentAt(live)
	if sent.Equal(requested) {
		return h.Healthy(ctx, live)
	}
	ref, cached, err := hooks.Get(ctx, attemptOf(h), live)
	if err != nil || cached == nil {
		return h.Healthy(ctx, live)
	}
	corrected := cached.DeepCopy()
	object.SetAnnotation(corrected, constants.GardenerTimestamp, sent.UTC().Format(time.RFC3339))
	return attemptOf(h).Checker().Healthy(ctx, ref, object.NewLive(corrected))
}

// errorMayBeOld reports whether lastError can stem from before the latest request. The gardenlet gives an
// error no time, and reports the extension's old one again while it hands that request on.
func (p *protocol[T]) errorMayBeOld(live T) bool {
	failure := p.report(live).err
	return failure != nil && failure.LastUpdateTime == nil && live.GetAnnotations()[stored.AfterErrorAnnotation] != ""
}

// otherRequest is pending while the entry may only be older than the request that this component has sent.
// After a later request the component's timestamp never comes back, so waiting would not help.
func otherRequest(live client.Object, requested string) error {
	sent, _ := time.Parse(time.RFC3339Nano, requested) // The component wrote it in this format.
	if latest, err := requestedAt(live); err == nil && latest.After(sent) {
		return errors.New("a later request has replaced the one that Deploy sent: call Deploy again")
	}
	return component.Pending("OtherRequest", "the entry's timestamp is not that of this component's request")
}

// untilRetried has a pending status after a failure ask for another pass when the retry is due.
func (p *protocol[T]) untilRetried(live T, err error) error {
	if pending, ok := component.AsPending(err); ok {
		if wait, failed := p.untilRetry(live); failed {
			pending.RetryAfter = max(wait, time.Second)
		}
	}
	return err
}

// hopeless returns a terminal error if the operation has failed with a code that retrying cannot help.
// The request for a restore, migration or deletion stays on the object until it succeeds, which makes a
// health check read "in progress", so the check gets a copy without it.
func (p *protocol[T]) hopeless(live T, operation v1beta1.LastOperationType) error {
	last := p.report(live).operation
	requested := live.GetAnnotations()[constants.GardenerOperation]
	if last == nil || last.Type != operation || p.errorMayBeOld(live) || requested != "" && !strings.EqualFold(requested, string(operation)) {
		return nil
	}
	answered, _ := live.DeepCopyObject().(T)
	answered.SetDeletionTimestamp(nil)
	delete(answered.GetAnnotations(), constants.GardenerOperation)
	if status := health.Check(answered); status.State == health.Failed {
		return component.Terminal(fmt.Errorf("operation %s has failed: %s: %s", operation, status.Reason, status.Message))
	}
	return nil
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
