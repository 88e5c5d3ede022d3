package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Presence says whether an object exists, and whose it is.
type Presence int

// The results of [Handle.Get]: the object does not exist, belongs to the scope, or belongs to someone else.
const (
	Absent  = Presence(hooks.Absent)
	Ours    = Presence(hooks.Ours)
	Foreign = Presence(hooks.Foreign)
)

// Get reads the object that obj names into obj, which it leaves alone if there is none. It is for objects
// that the component writes; [Scope.Get] is for all others.
func (h *Handle) Get(ctx context.Context, obj client.Object) (Presence, error) {
	_, live, err := hooks.Get(ctx, h.attempt(), obj)
	switch {
	case object.IsKindNotServed(err):
		return Absent, nil
	case err != nil || live == nil:
		return Absent, err
	default:
		return Presence(hooks.PresenceOf(h.attempt(), live)), live.CopyInto(obj)
	}
}

// Fetch reads the object that obj names with one request, and starts no watch. It is for what is seldom
// needed, or may be read but not watched.
func (h *Handle) Fetch(ctx context.Context, obj client.Object) error {
	return hooks.Fetch(ctx, h.attempt(), obj)
}

// List reads objects into list with one request, and starts no watch.
func (h *Handle) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return hooks.List(ctx, h.attempt(), list, opts...)
}

// Pods lists all pods of a workload or Job, newest first. Unlike other reads, it always costs a request.
func (h *Handle) Pods(ctx context.Context, workload client.Object) ([]corev1.Pod, error) {
	return hooks.Pods(ctx, h.attempt(), workload)
}

// Ready is the default Ready hook: it returns nil if all the component's objects and workloads are healthy
// or suspended, a terminal error if one has failed, and [component.Pending] otherwise.
func (h *Handle) Ready(ctx context.Context) error { return h.redact(scope.Ready(ctx, h.attempt())) }

// Healthy is Ready for one object, whoever owns it.
func (h *Handle) Healthy(ctx context.Context, obj client.Object) error {
	return h.redact(hooks.Healthy(ctx, h.attempt(), obj))
}
