package apiclient

import "github.com/deploykit/deploykit/internal/engine/object"

// Found returns the objects that the session has read or written, and that exist.
func (s *Session) Found() (refs []object.Ref) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ref, seen := range s.seen {
		if seen.live != nil {
			refs = append(refs, ref)
		}
	}
	return refs
}
