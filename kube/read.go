package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

// Get reads any object into obj, and wakes the owner when it changes, appears or goes. Only the first
// read of an object costs requests. An empty namespace in key is the scope's; an unstructured obj may
// leave its version out, for the one that the server prefers.
func (s *Scope) Get(ctx context.Context, key client.ObjectKey, obj client.Object) error {
	ref, err := s.locate(obj, key)
	if err != nil {
		return named(ref, err)
	}
	s.mu.Lock()
	s.consulted[ref] = true
	s.mu.Unlock()

	live, err := s.look(ctx, s.cluster.cache.Single, ref)
	if err == nil && live == nil {
		err = s.notFound(ref)
	}
	if err != nil {
		return named(ref, err)
	}
	return decode(live, obj)
}

// Release ends the watches that the scope's owner holds, in this pass or earlier ones. Destroy does that
// by itself; call it for an owner that went without.
func (s *Scope) Release() {
	s.cluster.cache.Retain(s.key, func(watch.Ref) bool { return false })
	s.cluster.contests.forgetScope(s.key)
}

// releaseUnread ends the watches on what only earlier passes have read.
func (s *Scope) releaseUnread() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cluster.cache.Retain(s.key, func(ref watch.Ref) bool { return s.read[ref] || s.consulted[ref] })
}

// releaseIfEmpty ends the watches of a scope whose components have all gone, for callers who never call
// Destroy on it. Until then they stay, so that a component that is switched off costs no requests.
func (s *Scope) releaseIfEmpty(ctx context.Context) error {
	r, err := s.record(ctx)
	if err != nil || len(r.Components) > 0 || slices.ContainsFunc(s.declaredComponents(), func(c *Component) bool { return !c.removed.Load() }) {
		return err
	}
	s.mu.Lock()
	s.cluster.cache.Retain(s.key, func(ref watch.Ref) bool { return s.consulted[ref] })
	s.mu.Unlock()
	// Another component may still be waiting for its objects to go, and must read them anew.
	s.cluster.wakers.wakeWaits(s.key)
	return nil
}

type readFunc func(context.Context, scopeKey, watch.Ref) (*watch.Snapshot, error)

// look is the one way in which a scope reads. It returns nil for an absent object.
func (s *Scope) look(ctx context.Context, read readFunc, ref watch.Ref) (*watch.Snapshot, error) {
	s.mu.Lock()
	s.read[ref] = true
	s.mu.Unlock()
	live, err := read(ctx, s.key, ref)
	if live != nil {
		s.noteSecret(ref, live.Unstructured)
	}
	return live, err
}

// refOf returns where obj lives. On an error the reference is still good for a message.
func (s *Scope) refOf(obj client.Object) (watch.Ref, error) {
	if value := reflect.ValueOf(obj); obj == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return watch.Ref{}, component.Terminal(errors.New("an object is nil"))
	}
	return s.locate(obj, client.ObjectKeyFromObject(obj))
}

func (s *Scope) locate(obj client.Object, key client.ObjectKey) (watch.Ref, error) {
	ref := watch.Ref{NamespacedName: key}
	var err error
	if _, isUnstructured := obj.(runtime.Unstructured); isUnstructured {
		ref.GroupVersionKind = obj.GetObjectKind().GroupVersionKind()
	} else if ref.GroupVersionKind, err = s.cluster.kinds.of(obj); err != nil {
		return ref, err
	}
	switch {
	case s.invalid != nil:
		return ref, s.invalid
	case ref.Kind == "":
		return ref, component.Invalid("kind", "must not be empty")
	case key.Name == "":
		return ref, component.Invalid("metadata.name", "must not be empty")
	}
	mapping, err := s.cluster.kinds.mapping(ref.GroupVersionKind)
	if err != nil {
		return ref, err
	}
	ref.Version = mapping.GroupVersionKind.Version
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		ref.Namespace = ""
	} else if ref.Namespace = cmp.Or(ref.Namespace, s.key.Namespace); ref.Namespace == "" {
		return ref, component.Invalid("metadata.namespace", "must be set, since the scope has none")
	}
	return ref, nil
}

func (s *Scope) notFound(ref watch.Ref) error {
	mapping, err := s.cluster.kinds.mapping(ref.GroupVersionKind)
	if err != nil {
		return err
	}
	return apierrors.NewNotFound(mapping.Resource.GroupResource(), ref.Name)
}

func decode(live *watch.Snapshot, into client.Object) error { return decodeContent(live.Object, into) }

func decodeContent(content fields.Map, into runtime.Object) error {
	if u, ok := into.(runtime.Unstructured); ok {
		u.SetUnstructuredContent(runtime.DeepCopyJSON(content))
		return nil
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(content, into) != nil {
		// The converter's message could quote a secret.
		return fmt.Errorf("the server's %v does not decode as %T", content["kind"], into)
	}
	return nil
}
