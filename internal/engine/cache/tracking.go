package cache

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// This file has what the store of a wide watch adds. Such a store drops the events of objects that nobody
// reads, so the first read of an object is a request, unless a [preload] has it.

// firstRead stands for the request that a newly tracked name is waiting for.
type firstRead struct {
	// heard says that the watch has reported on the object since, and so orders the reply as any other.
	heard bool
}

// track makes the store keep an object.
func (s *store) track(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.tracked[name]; !known {
		s.tracked[name], s.unread[name] = s.lists, &firstRead{}
	}
}

// keeps needs s.mu.
func (s *store) keeps(name types.NamespacedName) bool {
	_, isTracked := s.tracked[name]
	return isTracked || s.tracked == nil
}

// wants reports whether an item of a list is worth holding on to.
func (s *store) wants(name types.NamespacedName) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.keeps(name)
}

// snapshot is what the store knew of an object when a request for it was sent.
type snapshot struct {
	stored *object.Live
	first  *firstRead
}

func (s *store) snapshot(name types.NamespacedName) snapshot {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return snapshot{s.objects[name], s.unread[name]}
}

// recordFirstRead takes in the reply to a request, which is nil for an absent object. A request that was sent
// before the name was tracked does not count, since the store may have dropped a newer event.
func (s *store) recordFirstRead(name types.NamespacedName, before snapshot, reply *object.Live) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if before.first == nil || s.unread[name] != before.first {
		return
	}
	delete(s.unread, name)
	if reply != nil && !before.first.heard {
		if s.put(name, reply); s.sinceList != nil {
			s.sinceList[name] = true
		}
	}
}

// settleTracked needs s.mu. It returns the names that have to be read again: a list tells nothing of one
// whose page may have passed before it was tracked.
func (s *store) settleTracked(listed map[types.NamespacedName]*object.Live) (again []types.NamespacedName) {
	for name, lists := range s.tracked {
		if s.unread[name] != nil || lists == s.lists && listed[name] == nil {
			s.unread[name], again = &firstRead{}, append(again, name)
		}
	}
	return again
}

// startAt takes the place of a first list, which would be of no use: all names have yet to be tracked.
func (s *store) startAt(version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watched = version
}
