package kube

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Get reads any object into obj, and enqueues the owner when the object changes, appears or goes. Only the
// first read of an object costs requests. An empty namespace in key is the scope's; an unstructured obj may
// leave its version out, for the one that the server prefers.
//
// If the server does not serve the kind, meta.IsNoMatchError holds for the error, and the owner is enqueued
// when the kind comes.
func (s *Scope) Get(ctx context.Context, key client.ObjectKey, obj client.Object) error {
	if s.invalid != nil {
		return s.invalid
	}
	s.join(ctx)
	_, err := s.get(ctx, key, obj, obj)
	return err
}

// get reads the object that has key and obj's kind.
func (s *Scope) get(ctx context.Context, key client.ObjectKey, obj, into client.Object) (object.Ref, error) {
	ref, err := s.resolveOptional(obj, key)
	if object.IsKindNotServed(err) && s.hasJustDefined(ref) {
		ref, err = s.cluster.resolver.ResolveKey(obj, key, s.id.Namespace)
	}
	if err == nil || object.IsKindNotServed(err) {
		s.reader.note(ref, readByUser)
	}
	if err != nil {
		return ref, ref.Wrap(err)
	}
	if err = s.getInto(ctx, &s.reader, ref, apiclient.Named, into); object.IsKindNotServed(err) { // The kind has just gone.
		err = fmt.Errorf("%w: %w", object.ErrKindNotServed, &meta.NoKindMatchError{GroupKind: ref.GroupKind(), SearchedVersions: []string{ref.Version}})
		s.cluster.cache.AwaitKind(s.id.ScopeKey, ref, err)
		return ref, ref.Wrap(err)
	}
	return ref, err
}

// getInto returns NotFound for an absent object.
func (s *Scope) getInto(ctx context.Context, reader apiclient.Reader, ref object.Ref, from apiclient.Source, obj client.Object) error {
	live, err := reader.Get(ctx, ref, from)
	if err == nil && live == nil {
		err = s.cluster.resolver.NotFound(ref)
	}
	if err == nil {
		err = object.Decode(live.Content(), obj)
	}
	return ref.Wrap(err)
}

// Release ends the watches that the scope's owner holds, from this reconcile or earlier ones. Destroy does
// that by itself; call it for an owner that went without.
func (s *Scope) Release() {
	s.cluster.cache.Retain(s.id.ScopeKey, func(object.Ref) bool { return false })
	s.cluster.reverts.ForgetScope(s.id.Key)
}

// purpose says why a scope has read an object. A greater one replaces a lesser.
type purpose int

const (
	readByEngine purpose = iota + 1
	readByUser
)

// scopeReader is the one way in which a scope reads. It notes what was read, and shows Secrets to the redactor.
type scopeReader struct {
	cached   apiclient.CachedReader[ownership.ScopeKey]
	redactor *redact.Redactor
	dryRuns  dryrun.Shared

	mu   sync.Mutex
	read map[object.Ref]purpose
	// workloads has the latest read version of the objects that name images, for the redactor.
	workloads map[object.Ref]*object.Live
	// fetchedSecrets are those that were read only to hide their values.
	fetchedSecrets map[object.Ref]bool
}

func (r *scopeReader) Get(ctx context.Context, ref object.Ref, from apiclient.Source) (*object.Live, error) {
	if from != apiclient.Server {
		r.note(ref, readByEngine)
	}
	if runstate.IsRehearsal(ctx) {
		if live, written := r.dryRuns.Result(ref); written {
			return live, nil
		}
	}
	live, err := r.cached.Get(ctx, ref, from)
	if live != nil {
		r.showToRedactor(ctx, ref, live)
	}
	return live, err
}

func (r *scopeReader) List(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (*unstructured.UnstructuredList, error) {
	list, err := r.cached.List(ctx, kind, opts...)
	for i := range list.Items {
		item := object.NewLive(list.Items[i].DeepCopy())
		r.showToRedactor(ctx, object.Ref{GroupVersionKind: kind, NamespacedName: item.Key()}, item)
	}
	return list, err
}

func (r *scopeReader) note(ref object.Ref, why purpose) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.read == nil {
		r.read = map[object.Ref]purpose{}
	}
	if r.read[ref] < why {
		r.read[ref] = why
	}
}

// readFor returns the objects that were read for that purpose, or a greater one.
func (r *scopeReader) readFor(least purpose) (refs []object.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for ref, why := range r.read {
		if why >= least {
			refs = append(refs, ref)
		}
	}
	return refs
}

// retain ends the owner's watches on all but the objects that readFor returns.
func (r *scopeReader) retain(least purpose) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cached.Cache.Retain(r.cached.Key, func(ref object.Ref) bool { return r.read[ref] >= least })
}
