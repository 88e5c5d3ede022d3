package dryrun

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// Shared is what the dry runs of one scope know of each other. The zero value is ready for use.
type Shared struct {
	mu sync.Mutex
	// changedCRDs are the kinds whose CRD would change, so that the server would judge them by the wrong schema.
	changedCRDs map[schema.GroupKind]bool
	results     map[object.Ref]*object.Live
}

func (s *Shared) noteCRD(kind schema.GroupKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changedCRDs == nil {
		s.changedCRDs = map[schema.GroupKind]bool{}
	}
	s.changedCRDs[kind] = true
}

// HasChangedCRD reports whether a dry run would have created or changed the CRD of a kind.
func (s *Shared) HasChangedCRD(kind schema.GroupKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changedCRDs[kind]
}

// Result returns what a rehearsal has made of an object, if it has written it.
func (s *Shared) Result(ref object.Ref) (live *object.Live, written bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live, written = s.results[ref]
	return live, written
}

// ShareResults lets the later attempts of a rehearsal read what this one would have written.
func (w *Writer) ShareResults() {
	w.mu.Lock()
	results := map[object.Ref]*object.Live{}
	for ref, h := range w.objects {
		results[ref] = h.after
	}
	w.mu.Unlock()

	w.shared.mu.Lock()
	defer w.shared.mu.Unlock()
	if w.shared.results == nil {
		w.shared.results = results
	} else {
		maps.Copy(w.shared.results, results)
	}
}
