package cache

import (
	"slices"
	"sync"
)

// subscribers passes on the news that something has changed which a reader has read.
type subscribers[K comparable] struct {
	mu       sync.RWMutex
	byReader map[K][]chan<- struct{}
	ofAll    map[*func(K)]struct{}
}

// Subscribe signals the changes that concern one reader. A signal that does not fit into the channel is dropped.
func (s *subscribers[K]) Subscribe(reader K, changed chan<- struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byReader == nil {
		s.byReader = map[K][]chan<- struct{}{}
	}
	s.byReader[reader] = append(s.byReader[reader], changed)
}

// Unsubscribe undoes [subscribers.Subscribe].
func (s *subscribers[K]) Unsubscribe(reader K, changed chan<- struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byReader[reader] = slices.DeleteFunc(s.byReader[reader], func(other chan<- struct{}) bool { return other == changed })
	if len(s.byReader[reader]) == 0 {
		delete(s.byReader, reader)
	}
}

// SubscribeAll calls notify, which must not block, with each reader that a change concerns, until stop is called.
func (s *subscribers[K]) SubscribeAll(notify func(K)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ofAll == nil {
		s.ofAll = map[*func(K)]struct{}{}
	}
	s.ofAll[&notify] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.ofAll, &notify)
	}
}

// Notify tells the subscribers of that one reader, but not those of all.
func (s *subscribers[K]) Notify(reader K) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, changed := range s.byReader[reader] {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

// Enqueue tells the subscribers of a reader, and those of all.
func (s *subscribers[K]) Enqueue(reader K) {
	s.Notify(reader)
	s.mu.RLock()
	defer s.mu.RUnlock()
	for notify := range s.ofAll {
		(*notify)(reader)
	}
}
