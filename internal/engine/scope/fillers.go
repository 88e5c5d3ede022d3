package scope

import "sync"

// Filler is a component that sees to the files on the claims which it declares.
type Filler struct {
	*Component
	// FillsNew says that a new claim is filled even without a migration.
	FillsNew bool
}

type fillers struct {
	mu  sync.Mutex
	all []Filler
}

// AddFiller says that a claim of the component may not be used as soon as it exists.
func AddFiller(filler Filler) {
	f := &filler.scope.fillers
	f.mu.Lock()
	defer f.mu.Unlock()
	f.all = append(f.all, filler)
}

// Fillers returns what [AddFiller] has been given.
func Fillers(s *Scope) []Filler {
	s.fillers.mu.Lock()
	defer s.fillers.mu.Unlock()
	return s.fillers.all
}
