package cache

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// store merges what a watch reports with what requests have shown, always keeping the newer.
type store struct {
	changed func(types.NamespacedName)

	mu      sync.RWMutex
	objects map[types.NamespacedName]*object.Live
	// tombstones holds the objects that a request found deleted before the watch said so.
	tombstones map[types.NamespacedName]*object.Live
	// invalid holds the names for which only a request can tell.
	invalid map[types.NamespacedName]bool
	// sinceList holds the names that requests have changed while a list is on its way, and is otherwise nil.
	sinceList map[types.NamespacedName]bool
	// watched is the resource version that the watch has reached.
	watched string
	// lists counts the lists that have begun.
	lists int
	// tracked and unread are nil unless the watch is wide. For each name, tracked has lists as it was at first.
	tracked map[types.NamespacedName]int
	unread  map[types.NamespacedName]*firstRead
	// preloads is nil most of the time.
	preloads *preloads
}

func newStore(wide bool, changed func(types.NamespacedName)) *store {
	s := &store{
		changed:    changed,
		objects:    map[types.NamespacedName]*object.Live{},
		tombstones: map[types.NamespacedName]*object.Live{},
		invalid:    map[types.NamespacedName]bool{},
	}
	if wide {
		s.tracked, s.unread = map[types.NamespacedName]int{}, map[types.NamespacedName]*firstRead{}
	}
	return s
}

func (s *store) get(name types.NamespacedName) (live *object.Live, fresh bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[name], !s.invalid[name] && s.unread[name] == nil && s.keeps(name)
}

func (s *store) all() []*object.Live {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.objects))
}

func (s *store) invalidate(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.invalid[name] = true
	s.outdate(name)
}

// forget is for a name that nobody reads. It keeps other people's objects, and their names, from piling up.
func (s *store) forget(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tracked != nil {
		delete(s.tracked, name)
		delete(s.unread, name)
		delete(s.objects, name)
		delete(s.tombstones, name)
	}
	if s.objects[name] == nil {
		delete(s.invalid, name)
	}
}

// recordReply takes in a reply. It returns the stored object of the same version, if there is one.
func (s *store) recordReply(name types.NamespacedName, reply *object.Live) *object.Live {
	s.mu.Lock()
	delete(s.invalid, name)
	s.outdate(name)
	var taken, matters bool
	if !notAfter(reply.ResourceVersion(), s.watched) {
		taken, matters = s.put(name, reply)
	}
	if taken && s.sinceList != nil {
		s.sinceList[name] = true
	}
	stored := s.objects[name]
	s.mu.Unlock()

	if matters {
		s.changed(name)
	}
	if stored != nil && stored.ResourceVersion() == reply.ResourceVersion() {
		return stored
	}
	return reply
}

// recordNotFound takes in a "not found". That has no version, so it counts only against what was stored
// before the request was sent: anything else may have been created since.
func (s *store) recordNotFound(name types.NamespacedName, before *object.Live) {
	s.mu.Lock()
	delete(s.invalid, name)
	s.outdate(name)
	stored := s.objects[name]
	deleted := stored != nil && before != nil && stored.UID() == before.UID()
	if deleted {
		s.tombstones[name] = stored
		delete(s.objects, name)
		if s.sinceList != nil {
			s.sinceList[name] = true
		}
	}
	s.mu.Unlock()

	if deleted {
		s.changed(name)
	}
}

// recordEvent takes in an event of the watch.
func (s *store) recordEvent(live *object.Live, deleted bool) {
	name := live.Key()
	s.mu.Lock()
	s.watched = live.ResourceVersion()
	s.outdate(name)
	var matters bool
	if deleted {
		matters = s.remove(name, live)
	} else {
		_, matters = s.put(name, live)
	}
	if first := s.unread[name]; first != nil {
		first.heard, matters = true, true // The reply that is on its way may be older.
	}
	s.mu.Unlock()
	if matters {
		s.changed(name)
	}
}

// put reports whether it has stored next, and whether the readers are to hear of that.
func (s *store) put(name types.NamespacedName, next *object.Live) (taken, matters bool) {
	version, current, dead := next.ResourceVersion(), s.objects[name], s.tombstones[name]
	if !s.keeps(name) || current != nil && notAfter(version, current.ResourceVersion()) ||
		dead != nil && (dead.UID() == next.UID() || notAfter(version, dead.ResourceVersion())) {
		return false, false
	}
	s.objects[name] = next
	return true, current == nil || next.Succeed(current)
}

func (s *store) remove(name types.NamespacedName, last *object.Live) bool {
	if dead := s.tombstones[name]; dead != nil && notAfter(dead.ResourceVersion(), last.ResourceVersion()) {
		delete(s.tombstones, name)
	}
	current := s.objects[name]
	if current == nil || isAfter(current.ResourceVersion(), last.ResourceVersion()) {
		return false
	}
	delete(s.objects, name)
	return true
}

// beginList must be called before a list is sent.
func (s *store) beginList() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sinceList = map[types.NamespacedName]bool{}
	s.lists++
}

// replace takes in a list. The list is newer than all that was stored before it was sent, whatever the
// resource versions say: they go back when etcd is restored.
func (s *store) replace(items []*object.Live, version string) {
	listed := make(map[types.NamespacedName]*object.Live, len(items))
	for _, live := range items {
		listed[live.Key()] = live
	}

	var changed []types.NamespacedName
	s.mu.Lock()
	first := s.watched == ""
	s.watched, s.preloads = version, nil // The watch has skipped the events that would have outdated them.
	maps.DeleteFunc(s.tombstones, func(name types.NamespacedName, dead *object.Live) bool {
		stillListed := listed[name] != nil && listed[name].UID() == dead.UID()
		return !s.sinceList[name] || !stillListed && notAfter(dead.ResourceVersion(), version)
	})
	for name, current := range s.objects {
		if listed[name] == nil && (!s.sinceList[name] || !isAfter(current.ResourceVersion(), version)) {
			delete(s.objects, name)
			changed = append(changed, name)
		}
	}
	for name, live := range listed {
		if taken, matters := s.put(name, live); matters || !taken && !s.sinceList[name] && s.overwrite(name, live) {
			changed = append(changed, name)
		}
	}
	changed = append(changed, s.settleTracked(listed)...)
	s.sinceList = nil
	s.mu.Unlock()

	// Nobody has read before the first list, so nobody has missed anything.
	for i := 0; !first && i < len(changed); i++ {
		s.changed(changed[i])
	}
}

// overwrite stores live unless it is stored already, and reports whether it has.
func (s *store) overwrite(name types.NamespacedName, live *object.Live) bool {
	if current := s.objects[name]; !s.keeps(name) || current != nil && current.Equal(live) {
		return false
	}
	s.objects[name] = live
	return true
}

// notAfter reports whether resource version a is known to be no newer than b.
func notAfter(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order <= 0
}

// isAfter reports whether resource version a is known to be newer than b.
func isAfter(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order > 0
}
