package dryrun

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// CRDs is what the dry runs of one scope know of the kinds that they would define. The zero value is ready for use.
type CRDs struct {
	mu sync.Mutex
	// changedCRDs are the kinds whose CRD would change, so that the server would judge them by the wrong schema.
	changedCRDs map[schema.GroupKind]bool
}

func (s *CRDs) noteCRD(kind schema.GroupKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changedCRDs == nil {
		s.changedCRDs = map[schema.GroupKind]bool{}
	}
	s.changedCRDs[kind] = true
}

// HasChangedCRD reports whether a dry run would have created or changed the CRD of a kind.
func (s *CRDs) HasChangedCRD(kind schema.GroupKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changedCRDs[kind]
}
