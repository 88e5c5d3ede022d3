package kube

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// This file has the objects whose kinds the server need not serve.

func (s *Scope) resolveUnder(policy *Policy, obj client.Object) (object.Ref, error) {
	if !policy.IfServed || s.invalid != nil || object.IsNil(obj) {
		return s.resolve(obj)
	}
	return s.resolveOptional(obj, client.ObjectKeyFromObject(obj))
}

// resolveOptional asks the server only once for a kind that is not served, and has the owner enqueued when it comes.
func (s *Scope) resolveOptional(obj client.Object, key client.ObjectKey) (object.Ref, error) {
	resolver, cache := s.cluster.resolver, s.cluster.cache
	ref, err := resolver.Name(obj, key)
	if err == nil && !resolver.IsKnown(ref.GroupVersionKind) {
		err = cache.Unserved(ref.GroupVersionKind)
	}
	if err == nil {
		ref, err = resolver.Place(ref, s.id.Namespace)
	}
	if object.IsKindNotServed(err) {
		s.reader.note(ref, readByEngine)
		cache.AwaitKind(s.id.ScopeKey, ref, err)
	}
	return ref, err
}

func (a *attempt) skip(ref object.Ref) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.skipped = append(a.skipped, ref)
}

// keepSkipped spares skipped objects from pruning. They may exist all the same: in another version, or behind
// an API service that is down.
func (a *attempt) keepSkipped(ctx context.Context) error {
	if len(a.skipped) == 0 {
		return nil
	}
	e, err := a.entry(ctx)
	a.applied = append(a.applied, itemsOf(a.skipped, e.Objects)...)
	return err
}

// itemsOf returns the items for skipped objects. A namespace may be missing, since only the server knows a kind's scope.
func itemsOf(skipped []object.Ref, items []record.Item) []record.Item {
	return slices.DeleteFunc(slices.Clone(items), func(it record.Item) bool {
		recorded := it.Ref()
		return !slices.ContainsFunc(skipped, func(ref object.Ref) bool {
			return ref.GroupKind() == recorded.GroupKind() && ref.Name == recorded.Name
		})
	})
}

// skipped returns the objects that Deploy leaves out. For those that a hook has applied, it goes by the latest Deploy.
func (c *Component) skipped() (refs []object.Ref) {
	if byHook := c.progress.skipped.Load(); byHook != nil && c.definition.Deploy != nil {
		return *byHook
	}
	objects := c.declaration().objects
	for i := range objects {
		if d := &objects[i]; d.Policy.IfServed {
			if ref, err := c.scope.resolveUnder(&d.Policy, d.Object); object.IsKindNotServed(err) {
				refs = append(refs, ref)
			}
		}
	}
	return refs
}

func describeSkipped(refs []object.Ref) (reason, message string) {
	if len(refs) == 0 {
		return "", ""
	}
	message = fmt.Sprintf("skipped %s, since the server does not serve that kind in %s", refs[0], refs[0].GroupVersion())
	if len(refs) > 1 {
		message += fmt.Sprintf(", and %d more", len(refs)-1)
	}
	return "Skipped", message
}
