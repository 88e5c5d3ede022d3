// Package hooks has what a user's hook can do with an attempt. Package kube describes it.
package hooks

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Get reads any object, with or without the operator's label. Live is nil for an absent one.
func Get(ctx context.Context, a *scope.Attempt, obj client.Object) (object.Ref, *object.Live, error) {
	ref, err := a.Scope.Reader().Resolve(obj)
	if err != nil {
		return ref, nil, ref.Wrap(err)
	}
	live, err := a.Session.Get(ctx, ref, apiclient.Any)
	return ref, live, ref.Wrap(err)
}

// Presence has the values of the type of that name in package kube.
type Presence int

// The object does not exist, belongs to the scope, or belongs to someone else.
const (
	Absent Presence = iota
	Ours
	Foreign
)

// PresenceOf takes nil for an absent object.
func PresenceOf(a *scope.Attempt, live *object.Live) Presence {
	switch {
	case live == nil:
		return Absent
	case a.Identity.Owns(live):
		return Ours
	default:
		return Foreign
	}
}

// View is [Get] that also returns the object as blank's type, or blank if it is absent. That must not be modified.
func View[T client.Object](ctx context.Context, a *scope.Attempt, blank T) (T, *object.Live, error) {
	_, live, err := Get(ctx, a, blank)
	if live == nil {
		return blank, nil, err
	}
	typed, err := object.Typed(live, blank)
	return typed, live, err
}

// Fetch reads an object with one request.
func Fetch(ctx context.Context, a *scope.Attempt, obj client.Object) error {
	ref, err := a.Scope.Reader().Resolve(obj)
	if err != nil {
		return ref.Wrap(err)
	}
	live, err := a.Session.Get(ctx, ref, apiclient.Server)
	if err == nil {
		err = a.Scope.Reader().Decode(ref, live, obj)
	}
	return ref.Wrap(err)
}

// List reads objects with one request.
func List(ctx context.Context, a *scope.Attempt, list client.ObjectList, opts ...client.ListOption) error {
	kind, err := a.Scope.Reader().KindOf(list)
	if err != nil {
		return err
	}
	kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	found, err := a.Session.List(ctx, kind, opts...)
	if err != nil {
		return err
	}
	return object.Decode(found.UnstructuredContent(), list)
}

// Pods lists all pods of a workload or Job, newest first.
func Pods(ctx context.Context, a *scope.Attempt, workload client.Object) ([]corev1.Pod, error) {
	_, live, err := Get(ctx, a, workload)
	if err != nil || live == nil {
		return nil, err
	}
	a.Scope.LearnSecrets(ctx) // The hook may keep a pod's message in a note.
	return readiness.Pods(ctx, &a.Session, live, 0)
}

// Healthy checks one object, whoever owns it.
func Healthy(ctx context.Context, a *scope.Attempt, obj client.Object) error {
	ref, live, err := Get(ctx, a, obj)
	if err != nil {
		return err
	}
	if a.Component != nil {
		_, _, _ = a.Component.Objects().Items() // Learns the objects' health rules. The verbs report an error.
	}
	return a.Checker().Healthy(ctx, ref, live)
}
