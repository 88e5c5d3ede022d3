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

// learn takes in a reply, where nil is "not found". It returns the stored snapshot of the same version, if any.
func (s *store) learn(name types.NamespacedName, reply *Snapshot) *Snapshot {
	s.mu.Lock()
	delete(s.doubted, name)
	before := s.objects[name]
	switch {
	case reply == nil && before != nil:
		s.gone[name] = before
		delete(s.objects, name)
	case reply != nil && !notAfter(reply.GetResourceVersion(), s.watched):
		s.put(name, reply)
	}
	after := s.objects[name]
	s.mu.Unlock()

	if after != before {
		s.changed(name)
	}
	if reply != nil && after != nil && after.GetResourceVersion() == reply.GetResourceVersion() {
		return after
	}
	return reply
}

func (s *store) put(name types.NamespacedName, next *Snapshot) bool {
	version := next.GetResourceVersion()
	if dead := s.gone[name]; dead != nil && (dead.GetUID() == next.GetUID() || notAfter(version, dead.GetResourceVersion())) {
		return false
	}
	if current := s.objects[name]; current != nil && notAfter(version, current.GetResourceVersion()) {
		return false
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
		if listed[name] == nil && notAfter(dead.GetResourceVersion(), version) {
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
