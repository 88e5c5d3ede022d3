package apiclient

import (
	"maps"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/object"
)

type sighting struct {
	live *object.Live
	// mayLackLabel says that only the watch by label has called the object absent.
	mayLackLabel bool
}

// sightings keeps the first few objects out of a map, since most sessions read no more.
type sightings struct {
	refs  [3]object.Ref
	first [3]sighting
	count int
	rest  map[object.Ref]sighting
}

func (s *sightings) get(ref object.Ref) (sighting, bool) {
	if i := slices.Index(s.refs[:s.count], ref); i >= 0 {
		return s.first[i], true
	}
	seen, found := s.rest[ref]
	return seen, found
}

func (s *sightings) set(ref object.Ref, seen sighting) {
	switch i := slices.Index(s.refs[:s.count], ref); {
	case i >= 0:
		s.first[i] = seen
	case s.count < len(s.refs):
		s.refs[s.count], s.first[s.count] = ref, seen
		s.count++
	case s.rest == nil:
		s.rest = map[object.Ref]sighting{ref: seen}
	default:
		s.rest[ref] = seen
	}
}

// Found returns the objects that the session has read or written, and that exist.
func (s *Session) Found() []object.Ref {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.AppendSeq(slices.Clone(s.seen.refs[:s.seen.count]), maps.Keys(s.seen.rest)), func(ref object.Ref) bool {
		seen, _ := s.seen.get(ref)
		return seen.live == nil
	})
}
