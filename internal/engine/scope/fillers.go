package scope

import "sync"

// fillers are the components that fill the claims which they declare.
type fillers struct {
	mu  sync.Mutex
	all []*Component
}

// AddFiller says that a claim of the component may not be used as soon as it exists.
func AddFiller(c *Component) {
	f := &c.scope.fillers
	f.mu.Lock()
	defer f.mu.Unlock()
	f.all = append(f.all, c)
}

// Fillers returns what [AddFiller] has been given.
func Fillers(s *Scope) []*Component {
	s.fillers.mu.Lock()
	defer s.fillers.mu.Unlock()
	return s.fillers.all
}
