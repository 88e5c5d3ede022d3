package kube

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/dependants"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// checkDependants refuses to remove a component that has dependants, other than the scope's own that go too.
func (a *attempt) checkDependants(ctx context.Context, e *record.Entry, goesToo func(*record.Record, string) bool) error {
	label := e.Notes[dependants.Note]
	if label == "" || e.Migrated || a.scope.options.abandonExternal {
		return nil
	}
	r, err := a.record.Get(ctx)
	if err != nil {
		return err
	}
	kind := object.ConfigMap.WithVersion("v1")
	list, err := a.session.List(ctx, kind, client.InNamespace(a.scope.Namespace()), client.HasLabels{label})
	if err != nil {
		return err
	}
	var names []string
	for i := range list.Items {
		// Read again, since that wakes the owner when it goes.
		ref := object.Ref{GroupVersionKind: kind, NamespacedName: client.ObjectKeyFromObject(&list.Items[i])}
		live, err := a.session.Get(ctx, ref, apiclient.Any)
		if err != nil {
			return ref.Wrap(err)
		}
		if live != nil && (!a.id.Owns(live) || !goesToo(r, live.Annotation(ownership.ComponentAnnotation))) {
			names = append(names, list.Items[i].GetLabels()[label])
		}
	}
	return dependants.Refusal(names)
}

// willBePruned is false for all components while pruning is bound to stop at one with external effects.
func (a *attempt) willBePruned(r *record.Record, component string) bool {
	hasLeft := func(name string) bool { return a.scope.registry.get(name) == nil }
	return hasLeft(component) && !slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return hasLeft(e.Name) && a.needsOwnDestroy(e) })
}
