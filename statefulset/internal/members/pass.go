package members

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/bounded"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/stored"
)

// No event says that a member has caught up, so a pass asks for the next.
const (
	// soon follows a step that waits for nothing.
	soon = 50 * time.Millisecond
	// The time between two passes that wait grows with the time since a pod has last changed.
	minInterval, maxInterval = time.Second, 10 * time.Second
)

// pass does one action for a view.
type pass struct {
	*Set
	*view
	live *appsv1.StatefulSet
}

// run goes on with what needs no restart if a gate holds one.
func (p *pass) run(ctx context.Context) (component.Observation, error) {
	next := p.decide()
	err := p.do(ctx, next)
	if !gate.IsHeld(err) {
		return p.observe(next, err)
	}
	held, _ := component.AsPending(err)
	p.areRestartsHeld = true
	if next = p.decide(); next.verb == rest {
		return held.Observation, nil
	}
	seen, err := p.observe(next, p.do(ctx, next))
	return Beside(held.Observation, seen), err
}

// Beside adds to the status of a held restart what the members do meanwhile.
func Beside(held, members component.Observation) component.Observation {
	if !members.Done && members.Message != held.Message {
		held.Message += "; " + members.Message
		held.Warning, held.RetryAfter = held.Warning || members.Warning, delay.Earlier(held.RetryAfter, members.RetryAfter)
	}
	return held
}

// observe turns what came of an action into a status. A hook's failure is one too: the timer tries it again.
func (p *pass) observe(a action, err error) (component.Observation, error) {
	pending, isPending := component.AsPending(err)
	_, isOfHook := errors.AsType[hookError](err)
	switch {
	case isPending:
		seen := pending.Observation
		seen.Reason, seen.RetryAfter = a.reason, cmp.Or(seen.RetryAfter, p.interval())
		return seen, nil
	case isOfHook && errors.Is(err, context.DeadlineExceeded):
		return p.observeFailure(a, err, p.restAfterTimeout()), nil
	case isOfHook && !component.IsTerminal(err):
		return p.observeFailure(a, err, p.interval()), nil
	case err != nil:
		return component.Observation{}, err
	case a.verb == rest:
		return component.Observation{Done: true}, nil
	case a.verb == refuse:
		return component.Observation{Reason: a.reason, Message: a.why, Warning: true}, nil
	case a.verb == wait:
		return p.observeWait(a), nil
	case a.verb == stepDown:
		return component.Observation{Reason: a.reason, Message: a.member.name + " has been asked to step down", RetryAfter: minInterval}, nil
	case a.verb == replace:
		return component.Observation{Reason: a.reason, Message: "replacing " + a.member.name, RetryAfter: minInterval}, nil
	default:
		return component.Observation{Reason: a.reason, Message: "changing the member " + a.member.name, RetryAfter: soon}, nil
	}
}

func (p *pass) observeFailure(a action, err error, retryAfter time.Duration) component.Observation {
	seen := component.Observation{Reason: a.reason, Message: err.Error(), Warning: true, RetryAfter: retryAfter}
	if a.verb == leave && slices.Contains(p.Rebuilds, a.member.name) {
		seen.Message += "; to call the rebuild off, remove the StatefulSet's annotation " + stored.RebuildAnnotation
	}
	return seen
}

func (p *pass) observeWait(a action) component.Observation {
	seen := component.Observation{Reason: a.reason, Message: a.why, RetryAfter: p.interval()}
	switch m := a.member; {
	case m.inspectErr != nil:
		_, isPending := component.AsPending(m.inspectErr)
		seen.Message, seen.Warning = seen.Message+"; Inspect: "+m.inspectErr.Error(), !isPending && seen.RetryAfter > minInterval
	case m.condition == stuckTerminating:
		seen.Message, seen.Warning = seen.Message+"; its pod does not terminate", true
	case m.condition == ready && !m.InSync && seen.RetryAfter > minInterval:
		seen.Message += "; if it does not catch up, rebuild it"
	case a.reason == reasonNotInSync && !slices.ContainsFunc(p.members, func(m member) bool { return m.serves() && m.isOut() }):
		seen.RetryAfter = 0 // Nothing is to change, and the set's status tells when the pod is ready.
	}
	return seen
}

func (p *pass) interval() time.Duration {
	quiet := 10 * maxInterval
	for _, m := range p.members {
		if errors.Is(m.inspectErr, context.DeadlineExceeded) {
			return p.restAfterTimeout()
		}
		if m.pod != nil {
			_, since := readinessOf(m.pod)
			quiet = min(quiet, time.Since(since))
		}
	}
	return max(quiet/10, minInterval)
}

// restAfterTimeout leaves the worker to other owners for as long as a hook has held it.
func (p *pass) restAfterTimeout() time.Duration {
	return max(cmp.Or(p.Timeout, bounded.DefaultTimeout), minInterval)
}

func (p *pass) do(ctx context.Context, a action) error {
	if a.verb == rest || a.verb == wait || a.verb == refuse {
		return nil
	}
	m := a.member
	if err := p.confirm(ctx); err != nil {
		return err
	}
	if a.isRestart && a.verb != replace { // The deletion asks by itself.
		if err := p.admitDeletion(ctx, m.pod); err != nil {
			return err
		}
	}
	switch a.verb {
	case stepDown:
		return call(ctx, p.Set, "StepDown", m, p.StepDown, m.pod.DeepCopy())
	case replace:
		return p.delete(ctx, m.pod)
	case beginJoin:
		return p.beginJoin(ctx, m)
	case join:
		return p.join(ctx, m)
	case beginLeave:
		return p.storeChange(ctx, stored.MemberChange{Pod: m.name, Step: stored.MemberLeaving})
	case beginRebuild:
		return p.storeChange(ctx, stored.MemberChange{Pod: m.name, Step: stored.MemberLeaving, Rebuild: true})
	case leave:
		return p.leave(ctx, m)
	case takeBack:
		return p.takeBack(ctx, m)
	default:
		return p.remove(ctx, m)
	}
}

func (p *pass) storeChange(ctx context.Context, next stored.MemberChange) error {
	p.Change = next
	return p.store(ctx, p.live, p.State)
}
