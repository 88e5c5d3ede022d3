package kube

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/jobs"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/runstate"
)

// declaration is the objects that a component is known to want.
type declaration struct {
	objects []Desired
	// jobs are the positions of the Jobs among the objects.
	jobs []int
	// loaded says that the result of the Load functions is among the objects, and dryRun that they ran in a dry run.
	loaded, dryRun bool
	// patches are set once the declaration is loaded.
	patches patching.Set
	// items is set once every object has been resolved.
	items atomic.Pointer[[]record.Item]
	// ids has the objects of items, once someone has asked for one.
	ids atomic.Pointer[sets.Set[object.ID]]
}

// loader holds a component's declaration. It keeps only a successful load.
type loader struct {
	mu      sync.Mutex
	current atomic.Pointer[declaration]
}

// newDeclaration gives each Job a name, and shows the Secrets to the redactor.
func (s *Scope) newDeclaration(objects []Desired) *declaration {
	d := &declaration{objects: objects}
	for i := range objects {
		obj := objects[i].Object
		s.noteIfSecret(obj)
		if !jobs.Is(obj) {
			continue
		}
		if len(d.jobs) == 0 {
			d.objects = slices.Clone(objects)
		}
		d.objects[i].Object, d.jobs = jobs.Named(obj), append(d.jobs, i)
	}
	return d
}

// declaration returns what is known without loading.
func (c *Component) declaration() *declaration { return c.loader.current.Load() }

func (d *declaration) isComplete(ctx context.Context) bool {
	return d.loaded && (!d.dryRun || runstate.IsDryRun(ctx))
}

// load returns the whole declaration, or what is wrong with the definition.
func (c *Component) load(ctx context.Context) (*declaration, error) {
	if c.definition.Err != nil {
		return nil, c.definition.Err
	}
	c.loader.mu.Lock()
	defer c.loader.mu.Unlock()
	if known := c.declaration(); known.isComplete(ctx) {
		return known, nil
	}
	var plain, withContext []Desired
	err := errs.Catch(ctx, func() (err error) {
		if c.definition.Load != nil {
			plain, err = c.definition.Load()
		}
		if err == nil && c.definition.LoadContext != nil {
			withContext, err = c.definition.LoadContext(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	loaded := c.scope.newDeclaration(slices.Concat(c.definition.Objects, plain, withContext))
	if err := c.patchDeclared(loaded); err != nil {
		return nil, err
	}
	loaded.loaded, loaded.dryRun = true, runstate.IsDryRun(ctx)
	c.loader.current.Store(loaded)
	c.scope.registry.version.Add(1)
	return loaded, nil
}

// declaredItems returns the record's items for what is known without loading. It leaves out objects that
// cannot exist: those without a valid name, or of a kind that the server lacks.
func (c *Component) declaredItems() ([]record.Item, error) {
	d := c.declaration()
	if known := d.items.Load(); known != nil {
		return *known, nil
	}
	total := len(d.objects) + len(c.definition.Workloads)
	items := make([]record.Item, 0, total)
	add := func(obj client.Object, policy *Policy, toItem func(object.Ref) record.Item) error {
		ref, err := c.scope.resolveUnder(policy, obj)
		if err == nil {
			c.noteHealthRule(ref, policy)
			items = append(items, toItem(ref))
		} else if !object.IsKindNotServed(err) && !component.IsTerminal(err) {
			return ref.Wrap(err)
		}
		return nil
	}
	for i := range d.objects {
		if err := add(d.objects[i].Object, &d.objects[i].Policy, d.objects[i].toItem); err != nil {
			return nil, err
		}
	}
	for _, workload := range c.definition.Workloads {
		if err := add(workload, &c.definition.WorkloadPolicy, withdrawal); err != nil {
			return nil, err
		}
	}
	if len(items) == total {
		d.items.Store(&items)
	}
	return items, nil
}

func (c *Component) noteHealthRule(ref object.Ref, policy *Policy) {
	if rule := policy.healthRule(ref.GroupKind()); rule != nil {
		c.healthRules.Store(ref.ID(), rule)
	}
}

func withdrawal(ref object.Ref) record.Item { return record.NewItem(ref, record.Withdraw) }

func (c *Component) declares(id object.ID) bool {
	d := c.declaration()
	if known := d.ids.Load(); known != nil {
		return known.Has(id)
	}
	items, _ := c.declaredItems() // The component's own verbs report the error.
	if final := d.items.Load(); final != nil {
		ids := make(sets.Set[object.ID], len(*final))
		for i := range *final {
			ids.Insert((*final)[i].ID())
		}
		d.ids.Store(&ids)
	}
	return record.Contains(items, id)
}
