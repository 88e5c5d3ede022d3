package kube

import (
	"context"
	"errors"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Handle is what a [Hook] works with. It is good for that one call. Reads through it are repeatable, and
// each write holds only if the object is still as it was read; otherwise the hook starts over.
type Handle struct {
	attempt *attempt
	stateID string
}

// ID identifies this component of this scope, for good. It is valid in a label or annotation name.
func (h *Handle) ID() string { return h.attempt.id.ID() }

// Planning reports whether the hook runs in a dry run, in which it must have no effects of its own.
func (h *Handle) Planning() bool { return h.attempt.isDryRun() }

// TearingDown reports whether the scope was made [ForTeardown].
func (h *Handle) TearingDown() bool { return h.attempt.scope.options.forTeardown }

// StateID identifies the state that is being restored. It is empty in other verbs.
func (h *Handle) StateID() string { return h.stateID }

// Recording reports whether the scope has a record, and so can keep notes.
func (h *Handle) Recording() bool { return !h.attempt.scope.options.withoutRecord }

// RetryAfter asks for another reconcile after that time, even if the component is ready: to renew
// something, for example. The earliest time that a hook has asked for counts.
func (h *Handle) RetryAfter(d time.Duration) {
	if !h.Planning() {
		h.attempt.component.progress.askForRetry(d)
	}
}

// Remark sets the reason and message that the component's status has while the component is ready, such as what a long task waits for.
func (h *Handle) Remark(reason, message string) {
	if !h.Planning() {
		h.attempt.component.progress.remark.Store(&component.Observation{Reason: reason, Message: h.attempt.scope.Redact(message)})
	}
}

// MarkExternal notes in the record that the component is about to have effects outside Kubernetes.
// It is for a component that has such effects only at times; see [Definition.External].
func (h *Handle) MarkExternal(ctx context.Context) error {
	return h.redact(h.attempt.markExternal(ctx))
}

// Note returns what SetNote has stored under key, or "".
func (h *Handle) Note(ctx context.Context, key string) (string, error) {
	e, err := h.attempt.entry(ctx)
	return e.Notes[key], err
}

// SetNote keeps a small value in the record until the component is destroyed; "" removes it.
// Notes travel in a migration's state. The record is a ConfigMap, so they must not be secret.
func (h *Handle) SetNote(ctx context.Context, key, value string) error {
	if !h.Recording() {
		return component.Terminal(errors.New("the component keeps notes, so its scope needs a record: do not use kube.WithoutRecord"))
	}
	if current, err := h.Note(ctx, key); err != nil || current == value {
		return err
	}
	return h.redact(h.attempt.updateEntry(ctx, func(e *record.Entry) { e.SetNote(key, value) }))
}

// redact cleans an error before a hook gets it, which may log it.
func (h *Handle) redact(err error) error { return h.attempt.scope.RedactError(err) }
