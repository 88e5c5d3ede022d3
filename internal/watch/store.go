package watch

import (
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

// store merges what a watch reports with what requests have shown, always keeping the newer.
type store struct {
	changed func(types.NamespacedName)

	mu      sync.RWMutex
	objects map[types.NamespacedName]*Snapshot
	// gone holds objects that a request found deleted before the watch said so.
	gone map[types.NamespacedName]*Snapshot
	// doubted holds the names for which only a request can tell.
	doubted map[types.NamespacedName]bool
	// watched is the resource version that the watch has reached.
	watched string
}

func newStore(changed func(types.NamespacedName)) *store {
	return &store{
		changed: changed,
		objects: map[types.NamespacedName]*Snapshot{},
		gone:    map[types.NamespacedName]*Snapshot{},
		doubted: map[types.NamespacedName]bool{},
	}
}

func (s *store) get(name types.NamespacedName) (snapshot *Snapshot, certain bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.objects[name], !s.doubted[name]
}

func (s *store) doubt(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doubted[name] = true
}

// dropDoubtIfAbsent keeps the names of other people's objects from piling up.
func (s *store) dropDoubtIfAbsent(name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects[name] == nil {
		delete(s.doubted, name)
	}
}

// learn takes in a reply. It returns the stored snapshot of the same version, if there is one.
func (s *store) learn(name types.NamespacedName, reply *Snapshot) *Snapshot {
	s.mu.Lock()
	delete(s.doubted, name)
	taken := !notAfter(reply.GetResourceVersion(), s.watched) && s.put(name, reply)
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

// bury takes in a "not found". That has no version, so it counts only against what was stored before the
// request was sent: anything else may have been created since.
func (s *store) bury(name types.NamespacedName, before *Snapshot) {
	s.mu.Lock()
	delete(s.doubted, name)
	stored := s.objects[name]
	dead := stored != nil && before != nil && stored.GetUID() == before.GetUID()
	if dead {
		s.gone[name] = stored
		delete(s.objects, name)
	}
	s.mu.Unlock()

	if dead {
		s.changed(name)
	}
}

func (s *store) put(name types.NamespacedName, next *Snapshot) bool {
	version := next.GetResourceVersion()
	if dead := s.gone[name]; dead != nil && (dead.GetUID() == next.GetUID() || notAfter(version, dead.GetResourceVersion())) {
		return false
	}
	if current := s.objects[name]; current != nil {
		if notAfter(version, current.GetResourceVersion()) {
			return false
		}
		next.inherit(current)
	}
	s.objects[name] = next
	return true
}

func snapshotOf(obj any) (types.NamespacedName, *Snapshot, error) {
	u, ok := obj.(*unstructured.Unstructured)
	if !ok {
		return types.NamespacedName{}, nil, fmt.Errorf("watch delivered a %T", obj)
	}
	return types.NamespacedName{Namespace: u.GetNamespace(), Name: u.GetName()}, NewSnapshot(u), nil
}

// The methods below are the reflector's.

func (s *store) Add(obj any) error    { return s.event(obj, s.put) }
func (s *store) Update(obj any) error { return s.event(obj, s.put) }
func (s *store) Delete(obj any) error { return s.event(obj, s.remove) }
func (s *store) Resync() error        { return nil }

func (s *store) event(obj any, take func(types.NamespacedName, *Snapshot) bool) error {
	name, snapshot, err := snapshotOf(obj)
	if err != nil {
		return err
	}
	s.mu.Lock()
	s.watched = snapshot.GetResourceVersion()
	taken := take(name, snapshot)
	s.mu.Unlock()
	if taken {
		s.changed(name)
	}
	return nil
}

func (s *store) remove(name types.NamespacedName, last *Snapshot) bool {
	if dead := s.gone[name]; dead != nil && notAfter(dead.GetResourceVersion(), last.GetResourceVersion()) {
		delete(s.gone, name)
	}
	current := s.objects[name]
	if current == nil || isAfter(current.GetResourceVersion(), last.GetResourceVersion()) {
		return false
	}
	delete(s.objects, name)
	return true
}

func (s *store) Replace(items []any, version string) error {
	listed := make(map[types.NamespacedName]*Snapshot, len(items))
	for _, item := range items {
		name, snapshot, err := snapshotOf(item)
		if err != nil {
			return err
		}
		listed[name] = snapshot
	}

	var changed []types.NamespacedName
	s.mu.Lock()
	first := s.watched == ""
	s.watched = version
	for name, dead := range s.gone {
		if still := listed[name]; (still == nil || still.GetUID() != dead.GetUID()) && notAfter(dead.GetResourceVersion(), version) {
			delete(s.gone, name)
		}
	}
	for name, current := range s.objects {
		if listed[name] == nil && !isAfter(current.GetResourceVersion(), version) {
			delete(s.objects, name)
			changed = append(changed, name)
		}
	}
	for name, snapshot := range listed {
		if s.put(name, snapshot) {
			changed = append(changed, name)
		}
	}
	s.mu.Unlock()

	// Nobody has read before the first list, so nobody has missed anything.
	for i := 0; !first && i < len(changed); i++ {
		s.changed(changed[i])
	}
	return nil
}
