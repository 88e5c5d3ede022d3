package cache

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube/internal/object"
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
}

func newStore(changed func(types.NamespacedName)) *store {
	return &store{
		changed:    changed,
		objects:    map[types.NamespacedName]*object.Live{},
		tombstones: map[types.NamespacedName]*object.Live{},
		invalid:    map[types.NamespacedName]bool{},
	}
}

func (s *store) get(name types.NamespacedName) (live *object.Live, fresh bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[name], !s.invalid[name]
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
}

// forgetIfAbsent is for a name that nobody reads. It keeps the names of other people's objects from piling up.
func (s *store) forgetIfAbsent(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects[name] == nil {
		delete(s.invalid, name)
	}
}

// recordReply takes in a reply. It returns the stored object of the same version, if there is one.
func (s *store) recordReply(name types.NamespacedName, reply *object.Live) *object.Live {
	s.mu.Lock()
	delete(s.invalid, name)
	taken := !notAfter(reply.GetResourceVersion(), s.watched) && s.put(name, reply)
	if taken && s.sinceList != nil {
		s.sinceList[name] = true
	}
	stored := s.objects[name]
	s.mu.Unlock()

	if taken {
		s.changed(name)
	}
	if stored != nil && stored.GetResourceVersion() == reply.GetResourceVersion() {
		return stored
	}
	return reply
}

// recordNotFound takes in a "not found". That has no version, so it counts only against what was stored
// before the request was sent: anything else may have been created since.
func (s *store) recordNotFound(name types.NamespacedName, before *object.Live) {
	s.mu.Lock()
	delete(s.invalid, name)
	stored := s.objects[name]
	deleted := stored != nil && before != nil && stored.GetUID() == before.GetUID()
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
	name := client.ObjectKeyFromObject(live)
	s.mu.Lock()
	s.watched = live.GetResourceVersion()
	taken := deleted && s.remove(name, live) || !deleted && s.put(name, live)
	s.mu.Unlock()
	if taken {
		s.changed(name)
	}
}

func (s *store) put(name types.NamespacedName, next *object.Live) bool {
	version := next.GetResourceVersion()
	if dead := s.tombstones[name]; dead != nil && (dead.GetUID() == next.GetUID() || notAfter(version, dead.GetResourceVersion())) {
		return false
	}
	if current := s.objects[name]; current != nil {
		if notAfter(version, current.GetResourceVersion()) {
			return false
		}
		next.Inherit(current)
	}
	s.objects[name] = next
	return true
}

func (s *store) remove(name types.NamespacedName, last *object.Live) bool {
	if dead := s.tombstones[name]; dead != nil && notAfter(dead.GetResourceVersion(), last.GetResourceVersion()) {
		delete(s.tombstones, name)
	}
	current := s.objects[name]
	if current == nil || isAfter(current.GetResourceVersion(), last.GetResourceVersion()) {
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
}

// replace takes in a list. The list is newer than all that was stored before it was sent, whatever the
// resource versions say: they go back when etcd is restored.
func (s *store) replace(items []*object.Live, version string) {
	listed := make(map[types.NamespacedName]*object.Live, len(items))
	for _, live := range items {
		listed[client.ObjectKeyFromObject(live)] = live
	}

	var changed []types.NamespacedName
	s.mu.Lock()
	first := s.watched == ""
	s.watched = version
	maps.DeleteFunc(s.tombstones, func(name types.NamespacedName, dead *object.Live) bool {
		stillListed := listed[name] != nil && listed[name].GetUID() == dead.GetUID()
		return !s.sinceList[name] || !stillListed && notAfter(dead.GetResourceVersion(), version)
	})
	for name, current := range s.objects {
		if listed[name] == nil && (!s.sinceList[name] || !isAfter(current.GetResourceVersion(), version)) {
			delete(s.objects, name)
			changed = append(changed, name)
		}
	}
	for name, live := range listed {
		if s.put(name, live) || !s.sinceList[name] && s.overwrite(name, live) {
			changed = append(changed, name)
		}
	}
	s.sinceList = nil
	s.mu.Unlock()

	// Nobody has read before the first list, so nobody has missed anything.
	for i := 0; !first && i < len(changed); i++ {
		s.changed(changed[i])
	}
}

// overwrite stores live unless it is stored already, and reports whether it has.
func (s *store) overwrite(name types.NamespacedName, live *object.Live) bool {
	if current := s.objects[name]; current != nil && reflect.DeepEqual(current.Object, live.Object) {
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
