package reads

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// Secrets is a scope's redactor, together with what it takes to learn the values that it must hide.
type Secrets struct {
	redact.Redactor

	reader *Reader
	// areLearnt says that the redactor has been shown the Secrets of earlier reconciles.
	areLearnt atomic.Bool

	mu sync.Mutex
	// shown has the versions of Secrets that the redactor has been shown.
	shown map[*object.Live]bool
	// workloads has the latest read version of the objects that name images.
	workloads map[object.Ref]*object.Live
	// fetched are the Secrets that were read only to hide their values.
	fetched []object.Ref
}

// AddIfSecret shows an object to the redactor, if it is a Secret.
func (s *Secrets) AddIfSecret(obj client.Object) {
	switch obj := obj.(type) {
	case *corev1.Secret:
		if obj != nil {
			s.Add(obj)
		}
	case *unstructured.Unstructured:
		if obj != nil && obj.Object["kind"] == object.Secret.Kind {
			s.Add(obj)
		}
	}
}

// Learn shows the redactor the Secrets that earlier reconciles have written or read, so that what is hidden does not
// depend on which nodes have run. It is called only once there is text to clean.
func (s *Secrets) Learn(ctx context.Context, store record.Store) {
	if s.reader.invalid != nil || s.areLearnt.Load() {
		return
	}
	r, err := store.Get(ctx)
	complete := err == nil
	scope, foreign := s.reader.ID(), map[types.NamespacedName]bool{}
	for i := 0; err == nil && i < len(r.Components); i++ {
		for _, it := range r.Components[i].Objects {
			if ref := it.Ref(); ref.GroupKind() == object.Secret {
				live, err := s.reader.cached().Get(ctx, ref, apiclient.Labelled)
				complete = complete && err == nil
				// A tenant can list any Secret in the record, and could test guesses by what is hidden.
				if live != nil && (ownership.Identity{Scope: scope, Component: r.Components[i].Name}).Owns(live) {
					s.reader.Note(ref, ByEngine)
					s.see(ctx, ref, live)
				} else {
					foreign[ref.NamespacedName] = true
				}
			}
		}
	}
	for _, secret := range s.reader.Cluster().Cache.ReadBy(s.reader.key.ScopeKey, object.Secret) {
		if !foreign[secret.Key()] && !s.isOfAnotherTenant(object.Secret, secret) {
			s.Add(secret.Unstructured())
		}
	}
	s.areLearnt.Store(complete && !runstate.IsDryRun(ctx)) // A dry run may have read the record that is to come.
}

// isOfAnotherTenant reports whether an object is another scope's Secret, outside this scope's namespace. An edited
// record can have the engine read such a Secret, and to hide its values would confirm a tenant's guess.
func (s *Secrets) isOfAnotherTenant(kind schema.GroupKind, live *object.Live) bool {
	scope := s.reader.ID()
	return kind == object.Secret && scope.Namespace != "" && live.Key().Namespace != scope.Namespace &&
		live.Label(stored.OperatorLabel) == scope.Operator && live.Annotation(stored.OwnerAnnotation) != scope.Key
}

// see notes what an object holds that must be hidden, or must stay readable.
func (s *Secrets) see(ctx context.Context, ref object.Ref, live *object.Live) {
	kind := ref.GroupKind()
	if kind == object.Secret {
		s.show(live)
	}
	if kind != object.Pod && !object.RunsPods(kind) {
		return
	}
	s.mu.Lock()
	if s.workloads == nil {
		s.workloads = map[object.Ref]*object.Live{}
	}
	s.workloads[ref] = live
	s.mu.Unlock()
	if kind == object.Pod {
		for _, name := range redact.SecretsQuotable(live.Content()) {
			s.fetch(ctx, types.NamespacedName{Namespace: ref.Namespace, Name: name})
		}
	}
}

func (s *Secrets) show(secret *object.Live) {
	s.mu.Lock()
	isShown := s.shown[secret]
	s.mu.Unlock()
	if isShown {
		return
	}
	s.AddLater(func() []string { return redact.ValuesOf(secret.Unstructured()) }) // Not under mu, which the redactor takes for its names.
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown == nil {
		s.shown = map[*object.Live]bool{}
	}
	s.shown[secret] = true
}

// fetch is best effort: what the operator may not read, it cannot hide.
func (s *Secrets) fetch(ctx context.Context, key types.NamespacedName) {
	ref := object.Ref{GroupVersionKind: object.Secret.WithVersion("v1"), NamespacedName: key}
	s.mu.Lock()
	fetched := slices.Contains(s.fetched, ref)
	s.mu.Unlock()
	if !fetched {
		_, _ = s.reader.Get(ctx, ref, apiclient.Server)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.fetched = append(s.fetched, ref)
	}
}

// NamesRead returns the names of the objects, containers and images that the scope has read.
func (s *Secrets) NamesRead() (names []string) {
	for _, ref := range s.reader.ReadFor(ByEngine) {
		names = append(names, ref.Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for ref, workload := range s.workloads {
		names = append(append(names, ref.Name), redact.PublicNames(workload.Content())...)
	}
	return names
}
