// Package reads is the one way in which a scope reads. It notes what was read, and shows Secrets to the redactor.
package reads

import (
	"context"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// Purpose says why a scope has read an object. A greater one replaces a lesser.
type Purpose int

// The purposes.
const (
	ByEngine Purpose = iota + 1
	ByUser
)

// Reader is the [apiclient.Reader] of one scope. In a dry run it reads what that would have written.
type Reader struct {
	Locator
	Secrets Secrets

	key   *ownership.Scope
	place atomic.Pointer[place]

	mu   sync.Mutex
	read map[object.Ref]Purpose
}

// place is where a reader reads, and as which scope.
type place struct {
	cluster *cluster.Cluster
	id      *ownership.Scope
	cached  apiclient.CachedReader[ownership.ScopeKey]
}

// Init makes the reader ready for use. Invalid is what is wrong with the scope, if anything.
func (r *Reader) Init(c *cluster.Cluster, key *ownership.Scope, invalid error) {
	r.key, r.Locator, r.Secrets.reader = key, Locator{reader: r, invalid: invalid}, r
	r.Bind(c, key)
}

// Bind makes the reader read from a target's cluster, where the scope's objects have that mark.
func (r *Reader) Bind(c *cluster.Cluster, id *ownership.Scope) {
	r.place.Store(&place{c, id, apiclient.CachedReader[ownership.ScopeKey]{Cache: c.Cache, Key: r.key.ScopeKey, Client: c.Connection.Client}})
}

// Cluster returns the one that the reader reads from.
func (r *Reader) Cluster() *cluster.Cluster { return r.place.Load().cluster }

// ID returns the scope as the objects there know it.
func (r *Reader) ID() *ownership.Scope { return r.place.Load().id }

func (r *Reader) cached() *apiclient.CachedReader[ownership.ScopeKey] { return &r.place.Load().cached }

// Get implements [apiclient.Reader].
func (r *Reader) Get(ctx context.Context, ref object.Ref, from apiclient.Source) (live *object.Live, err error) {
	if from != apiclient.Server {
		r.Note(ref, ByEngine)
	}
	live, isPlanned := dryrun.ResultsOf(ctx, r.resolver()).Get(ref)
	if !isPlanned {
		live, err = r.cached().Get(ctx, ref, from)
	}
	// The objects that the record lists are read by label.
	if live != nil && (from != apiclient.Labelled || !r.Secrets.isOfAnotherTenant(ref.GroupKind(), live)) {
		r.Secrets.see(ctx, ref, live)
	}
	return live, err
}

// List implements [apiclient.Reader].
func (r *Reader) List(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (*unstructured.UnstructuredList, error) {
	list, err := r.cached().List(ctx, kind, opts...)
	for i := range list.Items {
		item := object.NewLive(list.Items[i].DeepCopy())
		r.Secrets.see(ctx, object.Ref{GroupVersionKind: kind, NamespacedName: item.Key()}, item)
	}
	return list, err
}

// Note remembers that an object has been read.
func (r *Reader) Note(ref object.Ref, why Purpose) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.read == nil {
		r.read = map[object.Ref]Purpose{}
	}
	if r.read[ref] < why {
		r.read[ref] = why
	}
}

// ReadFor returns the objects that were read for that purpose, or a greater one.
func (r *Reader) ReadFor(least Purpose) (refs []object.Ref) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for ref, why := range r.read {
		if why >= least {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Retain ends the owner's watches on all but the objects that ReadFor returns.
func (r *Reader) Retain(least Purpose) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Cluster().Cache.Retain(r.key.ScopeKey, func(ref object.Ref) bool { return r.read[ref] >= least })
}
