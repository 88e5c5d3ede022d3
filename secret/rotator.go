package secret

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	// nextStep is how soon the consumers in the same graph will have followed the Secret.
	nextStep = time.Second
	// pendingRetry and failureRetry are how soon a hook is called again, unless its error says when.
	pendingRetry = 10 * time.Second
	failureRetry = 30 * time.Second
)

// rotator writes the Secret and takes its rotation a step further, in one attempt.
type rotator struct {
	*Secret
	h *kube.Handle
	// rotation is nil for a Secret that does not rotate.
	rotation *Rotation
	content  content
	store    changeStore
	// change is nil if none is stored. isAdopting says that the stored one is someone else's so far.
	change     *Change
	isAdopting bool
}

// stalledError is a failure of the rotation alone. The Secret still has values that are accepted, so the component stays
// ready: its dependants may need a repair before a hook can succeed.
type stalledError struct{ error }

func (e stalledError) Unwrap() error { return e.error }

func (c *Secret) newRotator(ctx context.Context, h *kube.Handle, live *corev1.Secret) (*rotator, error) {
	r := &rotator{Secret: c, h: h, rotation: c.values.Rotation, content: content{c.generatedIn(live), readProgress(live.Annotations)}, store: c.changeStore(h)}
	if mayHave, err := r.mayHaveChange(ctx); !mayHave {
		return r, err
	}
	change, presence, err := r.store.get(ctx)
	r.change, r.isAdopting = change, change != nil && presence == kube.Foreign
	return r, err
}

// mayHaveChange costs an idle reconcile neither a request nor a watch.
func (r *rotator) mayHaveChange(ctx context.Context) (bool, error) {
	if isUnderWay := r.content.progress.phase.isUnderWay(); isUnderWay || r.rotation == nil {
		return isUnderWay, nil
	}
	return r.store.isLabelled(ctx)
}

// writeSecret applies the values that the Secret has, and those that it has never had.
func (r *rotator) writeSecret(ctx context.Context, presence kube.Presence) error {
	if err := r.fill(ctx, r.h, r.content.generated, presence); err != nil {
		return err
	}
	return r.setProgress(ctx, r.content.progress.mended(r.rotation, r.change != nil, r.scope.Now()))
}

func (r *rotator) setProgress(ctx context.Context, p progress) error {
	r.content.progress = p
	return r.write(ctx, r.h, r.content)
}

// rotate reports in the status what keeps the rotation from going on.
func (r *rotator) rotate(ctx context.Context, mayAdvance bool) error {
	r.h.Remark("", "")
	if r.isAdopting {
		if err := r.store.put(ctx, r.change); err != nil {
			return r.report(ctx, err)
		}
	}
	if next := decide(r.rotation, r.content, r.change, r.scope.Now()); next == rest || mayAdvance {
		if err := r.report(ctx, r.do(ctx, next)); err != nil {
			return err
		}
	} else {
		r.awaitNextStep("the rotation goes on with the next Deploy")
	}
	if r.change == nil {
		return nil
	}
	return r.report(ctx, r.store.put(ctx, r.change))
}

// report turns a failure of the rotation alone into the component's status, and returns any other.
func (r *rotator) report(ctx context.Context, err error) error {
	_, isStalled := errors.AsType[stalledError](err)
	if ctx.Err() != nil || !isStalled && !errors.Is(err, component.ErrNotOurs) && !apierrors.IsForbidden(err) {
		return err
	}
	// The message is redacted before it is cut, since half a value would not be found.
	status := component.StatusOf(errs.Brief(attemptOf(r.h).Scope.CleanError(ctx, err)))
	if status.Phase == component.Waiting {
		r.h.Remark("Rotating", errs.BriefText(cmp.Or(status.Message, "the rotation is waiting")))
		r.h.RetryAfter(cmp.Or(max(status.RetryAfter, 0), pendingRetry))
	} else {
		r.warn(status.Message)
		r.h.RetryAfter(cmp.Or(max(status.RetryAfter, 0), failureRetry))
	}
	return nil
}

func (r *rotator) warn(message string) { scope.Warn(attemptOf(r.h), "RotationFailed", message) }

func (r *rotator) awaitNextStep(message string) {
	r.h.Remark("Rotating", message)
	r.h.RetryAfter(nextStep)
}

func (r *rotator) do(ctx context.Context, next action) error {
	giveUp := "delete the Secret " + r.store.meta.Name + " to give that rotation up"
	switch next {
	case start:
		return r.start(ctx)
	case activate:
		return r.activate(ctx)
	case retire:
		return r.afterConsumers(ctx, r.change, r.retire)
	case cleanUp:
		return r.cleanUp(ctx)
	case startAfterConsumers:
		return r.afterConsumers(ctx, &Change{New: r.rotatingValues()}, r.start)
	case reportSwitchedOff:
		r.warn("Rotation was unset during a rotation, so a second value may still be accepted: set it again, or revoke that value and remove the annotation " + stored.RotationPhaseAnnotation)
	case reportLostValues:
		r.warn("the Secret " + r.store.meta.Name + " is lost, so the old value may still be accepted: put it back, or revoke that value and change RotationKey")
		r.awaitMaxAge()
	case reportOtherKeys:
		r.warn("the rotation that is under way has other keys than Rotation.Keys: change those back, or " + giveUp)
	case reportOtherValues:
		r.warn("the values have been edited during a rotation: undo that, or " + giveUp)
	case rest:
		r.awaitMaxAge()
	}
	return nil
}

func (r *rotator) awaitMaxAge() {
	if r.rotation != nil && r.rotation.MaxAge > 0 {
		r.h.RetryAfter(r.content.progress.handedOut.Add(r.rotation.MaxAge).Sub(r.scope.Now()))
	}
}

func (r *rotator) rotatingValues() kube.Data {
	values := maps.Clone(r.content.generated)
	maps.DeleteFunc(values, func(key string, _ []byte) bool { return !r.rotation.rotates(key) })
	return values
}

// start writes the phase before the change. So a stored change in the phase "complete" can only be a leftover.
func (r *rotator) start(ctx context.Context) error {
	live := r.blank()
	if _, err := r.h.Get(ctx, live); err != nil {
		return err
	} else if live.Immutable != nil && *live.Immutable {
		return stalledError{errors.New("the Secret is immutable, and so cannot rotate: create it again without that field, or unset Rotation")}
	}
	change, err := r.newChange()
	if err != nil {
		return stalledError{err}
	}
	p := r.content.progress
	p.phase, p.rotationKey = activating, cmp.Or(r.rotation.RotationKey, p.rotationKey)
	if err := r.setProgress(ctx, p); err != nil {
		return err
	}
	// A change that the watch by label has missed may have been activated, and must not be overwritten.
	if missed, _, err := r.store.get(ctx); err != nil {
		return err
	} else if missed != nil {
		return apiclient.ErrConflict
	}
	if err := r.store.put(ctx, change); err != nil {
		return err
	}
	r.change = change
	return r.activate(ctx)
}

func (r *rotator) newChange() (*Change, error) {
	change := &Change{Old: r.rotatingValues(), New: kube.Data{}}
	for i, generator := range r.values.Generate {
		if !slices.ContainsFunc(generator.Keys(), r.rotation.rotates) {
			continue
		}
		fresh := kube.Data{}
		if err := r.generate(i, fresh); err != nil {
			return nil, err
		}
		if holds(change.Old, fresh) {
			return nil, fmt.Errorf("the generator Generate[%d] has made the same value again, which cannot replace itself", i)
		}
		maps.Copy(change.New, fresh)
	}
	return change, nil
}

func (r *rotator) activate(ctx context.Context) error {
	if err := r.call(ctx, "Activate", r.rotation.Activate); err != nil {
		return err
	}
	maps.Copy(r.content.generated, r.change.New)
	r.awaitNextStep("the new value is accepted, and the consumers are getting it")
	return r.setProgress(ctx, progress{phase: retiring, rotationKey: r.content.progress.rotationKey, handedOut: r.scope.Now().Truncate(time.Second)})
}

// afterConsumers goes on with next if no consumer may still run with the old values.
func (r *rotator) afterConsumers(ctx context.Context, change *Change, next func(context.Context) error) error {
	awaited, err := r.awaitConsumers(ctx, change)
	if err != nil {
		return err
	}
	if awaited != "" {
		r.h.Remark("Rotating", "the old value is still accepted: waiting for "+awaited)
		return nil
	}
	return next(ctx)
}

func (r *rotator) retire(ctx context.Context) error {
	if err := r.call(ctx, "Retire", r.rotation.Retire); err != nil {
		return err
	}
	p := r.content.progress
	p.phase = complete
	if err := r.setProgress(ctx, p); err != nil {
		return err
	}
	return r.cleanUp(ctx)
}

func (r *rotator) cleanUp(ctx context.Context) error {
	if err := r.store.delete(ctx); apiclient.IsPending(err) {
		return stalledError{err}
	} else if err != nil {
		return err
	}
	r.change = nil
	if r.awaitMaxAge(); r.content.progress.isDue(r.rotation, r.scope.Now()) {
		r.awaitNextStep("a further rotation is due")
	}
	return nil
}

// call runs a hook. A plan assumes that it would succeed.
func (r *rotator) call(ctx context.Context, name string, hook Hook) error {
	if r.h.Planning() {
		return nil
	}
	if !runstate.MayWrite(ctx) {
		return stalledError{component.Pending("Rotating", "waiting for a Deploy that may call "+name)}
	}
	if err := r.confirmSecret(ctx); err != nil {
		return err
	}
	err := r.callHook(ctx, hook, r.change)
	if pending, isPending := component.AsPending(err); isPending {
		return stalledError{&component.PendingError{Observation: component.Observation{
			Reason: "Rotating", Message: "waiting for " + name + ": " + pending.String(), RetryAfter: pending.RetryAfter,
		}}}
	} else if err != nil {
		return stalledError{fmt.Errorf("%s has failed: %w", name, err)}
	}
	return nil
}

// confirmSecret asks the server whether the Secret is still as the cache has it. Unlike a write, a hook is not conditional.
func (r *rotator) confirmSecret(ctx context.Context) error {
	a := attemptOf(r.h)
	ref, cached, err := hooks.Get(ctx, a, r.blank())
	if err != nil {
		return err
	}
	current, err := a.Session.Get(ctx, ref, apiclient.Server)
	if err == nil && (current == nil || cached == nil || current.ResourceVersion() != cached.ResourceVersion()) {
		return stalledError{&component.PendingError{Observation: component.Observation{Reason: "Rotating", Message: "the Secret has just changed", RetryAfter: nextStep}}}
	}
	return ref.Wrap(err)
}
