package kube

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
)

// Presence says whether an object exists, and whose it is.
type Presence int

// The results of [Handle.Get]: the object does not exist, belongs to the scope, or belongs to someone else.
const (
	Absent Presence = iota
	Ours
	Foreign
)

// Get reads the object that obj names into obj, which it leaves alone if there is none. It is for objects
// that the component writes; [Scope.Get] is for all others.
func (h *Handle) Get(ctx context.Context, obj client.Object) (Presence, error) {
	_, live, err := h.get(ctx, obj)
	switch {
	case object.IsKindNotServed(err):
		return Absent, nil
	case err != nil || live == nil:
		return Absent, err
	case h.attempt.id.Owns(live):
		return Ours, object.Decode(live.Content(), obj)
	default:
		return Foreign, object.Decode(live.Content(), obj)
	}
}

// get reads any object, with or without the operator's label.
func (h *Handle) get(ctx context.Context, obj client.Object) (object.Ref, *object.Live, error) {
	ref, err := h.attempt.scope.resolve(obj)
	if err != nil {
		return ref, nil, ref.Wrap(err)
	}
	live, err := h.attempt.session.Get(ctx, ref, apiclient.Any)
	return ref, live, ref.Wrap(err)
}

// Fetch reads the object that obj names with one request, and starts no watch. It is for what is seldom
// needed, or may be read but not watched.
func (h *Handle) Fetch(ctx context.Context, obj client.Object) error {
	s := h.attempt.scope
	ref, err := s.resolve(obj)
	if err != nil {
		return ref.Wrap(err)
	}
	return s.getInto(ctx, &h.attempt.session, ref, apiclient.Server, obj)
}

// List reads objects into list with one request, and starts no watch.
func (h *Handle) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	kind, err := h.attempt.scope.cluster.resolver.KindOf(list)
	if err != nil {
		return err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	found, err := h.attempt.session.List(ctx, kind, opts...)
	if err != nil {
		return err
	}
	return object.Decode(found.UnstructuredContent(), list)
}

// Pods lists all pods of a workload or Job, newest first. Unlike other reads, it always costs a request.
func (h *Handle) Pods(ctx context.Context, workload client.Object) ([]corev1.Pod, error) {
	_, live, err := h.get(ctx, workload)
	if err != nil || live == nil {
		return nil, err
	}
	h.attempt.scope.learnSecrets(ctx) // The hook may keep a pod's message in a note.
	return readiness.Pods(ctx, &h.attempt.session, live, 0)
}

// Ready is the default Ready hook: it returns nil if all the component's objects and workloads are healthy
// or suspended, a terminal error if one has failed, and [component.Pending] otherwise.
func (h *Handle) Ready(ctx context.Context) error { return h.redact(h.attempt.ready(ctx)) }

// Healthy is Ready for one object, whoever owns it.
func (h *Handle) Healthy(ctx context.Context, obj client.Object) error {
	ref, live, err := h.get(ctx, obj)
	if err != nil {
		return err
	}
	return h.redact(h.attempt.checker().Healthy(ctx, ref, live))
}
