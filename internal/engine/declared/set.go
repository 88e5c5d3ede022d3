package declared

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Source is what a component's definition says about its objects.
type Source struct {
	// Workloads belong to other owners.
	Objects, Workloads []Desired
	// Load returns further objects.
	Load func(context.Context) ([]Desired, error)
	// Mutators all run before the digest is taken.
	Mutators []apply.Mutator
	Reach    guard.Reach
	// Err is what is wrong with the definition.
	Err error
}

// Claimer picks the objects that need more than a plain apply.
type Claimer interface {
	// Claim returns nil for any other object. It may give the object a name.
	Claim(client.Object) client.Object
}

// TargetChecker is a mutator that is meant for certain objects.
type TargetChecker interface {
	// CheckTargets gets the kinds and names of all declared objects.
	CheckTargets([]object.Ref) error
}

// Set is one component's objects. It keeps only a successful load.
type Set struct {
	Source
	Reader  *reads.Reader
	Claimer Claimer
	// ByHook says that a hook applies the objects, so that they are mutated only then.
	ByHook bool
	// Version counts the changes to all that the scope has declared.
	Version *atomic.Int64

	loading sync.Mutex
	current atomic.Pointer[Declaration]
	// healthRules has the health.Func of each object.ID whose policy has one.
	healthRules sync.Map
}

// Declaration is the objects that a component is known to want.
type Declaration struct {
	Objects []Desired
	// Claimed are the positions of the objects that the [Claimer] has picked.
	Claimed []int

	// loaded says that the result of Load is among the objects, and dryRun that it ran in a dry run.
	loaded, dryRun bool
	// items is set once every object has been resolved, and ids once someone has asked for one of those.
	items atomic.Pointer[[]record.Item]
	ids   atomic.Pointer[sets.Set[object.ID]]
}

// Init makes the set ready for use. It does no I/O.
func (s *Set) Init() {
	d := s.declare(s.Objects)
	d.loaded = s.Source.Load == nil && len(s.Mutators) == 0
	s.current.Store(d)
}

// Unload forgets what has been loaded, so that the next [Set.Load] loads again.
func (s *Set) Unload() {
	s.loading.Lock()
	defer s.loading.Unlock()
	s.Init()
	s.Version.Add(1)
}

// Unresolve forgets where the objects live.
func (s *Set) Unresolve() {
	s.Known().items.Store(nil)
	s.Known().ids.Store(nil)
	s.Version.Add(1)
}

func (s *Set) declare(objects []Desired) *Declaration {
	d := &Declaration{Objects: objects}
	for i := range objects {
		s.Reader.Secrets.AddIfSecret(objects[i].Content)
		if claimed := s.Claimer.Claim(objects[i].Content); claimed != nil {
			objects[i].Content, d.Claimed = claimed, append(d.Claimed, i)
		}
	}
	return d
}

// Known returns what is known without loading.
func (s *Set) Known() *Declaration { return s.current.Load() }

// IsComplete reports whether the declaration has all objects, for a call under ctx.
func (d *Declaration) IsComplete(ctx context.Context) bool {
	return d.loaded && (!d.dryRun || runstate.IsDryRun(ctx))
}

// Load returns the whole declaration, or what is wrong with the definition.
func (s *Set) Load(ctx context.Context) (*Declaration, error) {
	if s.Err != nil {
		return nil, s.Err
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	if known := s.Known(); known.IsComplete(ctx) {
		return known, nil
	}
	var d *Declaration
	if err := errs.Catch(ctx, func() (err error) { d, err = s.load(ctx); return err }); err != nil {
		return nil, err
	}
	d.loaded, d.dryRun = true, runstate.IsDryRun(ctx)
	s.current.Store(d)
	s.Version.Add(1)
	return d, nil
}

func (s *Set) load(ctx context.Context) (_ *Declaration, err error) {
	var more []Desired
	if s.Source.Load != nil {
		if more, err = s.Source.Load(ctx); err != nil {
			return nil, err
		}
	}
	d := s.declare(slices.Concat(s.Objects, more))
	if err := s.checkTargets(d.Objects); err != nil || s.ByHook {
		return d, err
	}
	return d, s.Mutate(ctx, d.Objects, nil)
}

// Items returns the record's items for what is known without loading. It leaves out objects that cannot exist: those
// without a valid name, or of a kind that the server lacks. IsFinal says that it has left out none.
func (s *Set) Items() (items []record.Item, isFinal bool, err error) {
	d := s.Known()
	if known := d.items.Load(); known != nil {
		return *known, true, nil
	}
	total := len(d.Objects) + len(s.Workloads)
	found := make([]record.Item, 0, total)
	for i := range total {
		isWorkload := i >= len(d.Objects)
		var one *Desired
		if isWorkload {
			one = &s.Workloads[i-len(d.Objects)]
		} else {
			one = &d.Objects[i]
		}
		ref, err := s.Resolve(one)
		switch {
		case object.IsKindNotServed(err), component.IsTerminal(err):
			continue
		case err != nil:
			return nil, false, ref.Wrap(err)
		case isWorkload:
			found = append(found, record.NewItem(ref, record.Withdraw))
		default:
			found = append(found, one.Item(ref))
		}
		s.NoteHealthRule(ref, one)
	}
	if len(found) == total {
		d.items.Store(&found)
	}
	return found, len(found) == total, nil
}

// Resolve returns where an object lives. It refuses a place that is out of reach, so that nothing there is even read.
func (s *Set) Resolve(d *Desired) (object.Ref, error) {
	ref, err := d.Resolve(&s.Reader.Locator)
	if err != nil {
		return ref, err
	}
	return ref, s.Reach.Check(ref)
}

// Has reports whether an object is among [Set.Items].
func (s *Set) Has(id object.ID) bool {
	d := s.Known()
	if known := d.ids.Load(); known != nil {
		return known.Has(id)
	}
	items, _, _ := s.Items() // The component's own verbs report the error.
	if final := d.items.Load(); final != nil {
		ids := make(sets.Set[object.ID], len(*final))
		for i := range *final {
			ids.Insert((*final)[i].ID())
		}
		d.ids.Store(&ids)
	}
	return record.Contains(items, id)
}

// NoteHealthRule remembers the rule that an object's policy has for it.
func (s *Set) NoteHealthRule(ref object.Ref, d *Desired) {
	if rule := d.healthRule(ref.GroupKind()); rule != nil {
		s.healthRules.Store(ref.ID(), rule)
	}
}

// HealthRule returns nil if the object's policy has no rule.
func (s *Set) HealthRule(ref object.Ref) health.Func {
	found, _ := s.healthRules.Load(ref.ID())
	rule, _ := found.(health.Func)
	return rule
}

// DeletingData returns the objects whose policy keeps nothing.
func (s *Set) DeletingData() sets.Set[object.ID] {
	ids, objects := sets.New[object.ID](), s.Known().Objects
	for i := range objects {
		if d := &objects[i]; d.DeletesData() {
			if ref, err := s.Resolve(d); err == nil {
				ids.Insert(ref.ID())
			}
		}
	}
	return ids
}
