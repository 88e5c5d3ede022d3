package cache

import "sync"

// subscribers passes on the news that something has changed which a reader has read. No callback may block.
type subscribers[K comparable] struct {
	mu       sync.RWMutex
	byReader map[K]map[*func()]struct{}
	ofAll    map[*func(K)]struct{}
}

// Subscribe calls notify for the changes that concern one reader, until stop is called.
func (s *subscribers[K]) Subscribe(reader K, notify func()) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byReader == nil {
		s.byReader = map[K]map[*func()]struct{}{}
	}
	inner(s.byReader, reader)[&notify] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.byReader[reader], &notify); len(s.byReader[reader]) == 0 {
			delete(s.byReader, reader)
		}
	}
}

// SubscribeAll calls notify with each reader that a change concerns, until stop is called.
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

// Notify calls the subscribers of that one reader, but not those of all.
func (s *subscribers[K]) Notify(reader K) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for notify := range s.byReader[reader] {
		(*notify)()
	}
}

// Enqueue calls the subscribers of a reader, and those of all.
func (s *subscribers[K]) Enqueue(reader K) {
	s.Notify(reader)
	s.mu.RLock()
	defer s.mu.RUnlock()
	for notify := range s.ofAll {
		(*notify)(reader)
	}
}
