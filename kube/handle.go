package kube

import (
	"context"
	"time"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Handle is what a [Hook] works with. It is good for that one call. Reads through it are repeatable, and
// each write holds only if the object is still as it was read; otherwise the hook starts over.
type Handle scope.Handle

func handleOf(a *scope.Attempt) *Handle { return (*Handle)(a.Handle()) }

func (h *Handle) attempt() *scope.Attempt { return (*scope.Handle)(h).Attempt() }

// redact cleans an error before a hook gets it, which may log it.
func (h *Handle) redact(err error) error { return h.attempt().Scope.RedactError(err) }

// ID identifies this component of this scope, for good. It is valid in a label or annotation name.
func (h *Handle) ID() string { return h.attempt().Identity.ID() }

// Planning reports whether the hook runs in a dry run, in which it must have no effects of its own.
func (h *Handle) Planning() bool { return h.attempt().IsDryRun() }

// Recording reports whether the scope has a record, and so can keep notes.
func (h *Handle) Recording() bool { return h.attempt().HasRecord() }

// RetryAfter asks for another reconcile after that time, even if the component is ready: to renew
// something, for example. The earliest time that a hook has asked for counts.
func (h *Handle) RetryAfter(d time.Duration) { scope.RetryAfter(h.attempt(), d) }

// Remark sets the reason and message that the component's status has while the component is ready, such as what a long task waits for.
func (h *Handle) Remark(reason, message string) { scope.Remark(h.attempt(), reason, message) }

// MarkExternal notes in the record that the component is about to have effects outside Kubernetes.
// It is for a component that has such effects only at times; see [Definition.External].
func (h *Handle) MarkExternal(ctx context.Context) error {
	return h.redact(h.attempt().Entry().MarkExternal(ctx))
}

// Note returns what SetNote has stored under key, or "".
func (h *Handle) Note(ctx context.Context, key string) (string, error) {
	return h.attempt().Entry().Note(ctx, key)
}

// SetNote keeps a small value in the record until the component is destroyed; "" removes it.
// Notes travel in a migration's state. The record is a ConfigMap, so they must not be secret.
func (h *Handle) SetNote(ctx context.Context, key, value string) error {
	return h.redact(hooks.SetNote(ctx, h.attempt(), key, value))
}
