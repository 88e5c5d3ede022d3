package recordops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// ErrRequired says that a component has been left alone for its dependants.
var ErrRequired = errors.New("other applications depend on it")

// RequiredBy returns [ErrRequired] with the dependants' names, or nil if there are none. Override says how the
// caller's user can go on regardless.
func RequiredBy(dependants []string, override string) error {
	if len(dependants) == 0 {
		return nil
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(dependants)))
	return fmt.Errorf("%w: uninstall %s first, or %s", ErrRequired, strings.Join(distinct, ", "), override)
}

// checkDependants refuses to remove a component that has dependants, other than the scope's own that go too.
func checkDependants(ctx context.Context, a *scope.Attempt, e *record.Entry, isTeardown bool) error {
	label := e.Notes[stored.DependantsNote]
	if label == "" || scope.IsHandedOver(ctx, a.Scope, e) || a.Scope.Settings().AbandonExternal {
		return nil
	}
	r, err := a.Record.Get(ctx)
	if err != nil {
		return err
	}
	kind := object.ConfigMap.WithVersion("v1")
	list, err := a.Session.List(ctx, kind, client.InNamespace(a.Identity.Namespace), client.HasLabels{label})
	if err != nil {
		return err
	}
	var remaining []string
	for i := range list.Items {
		// Read again, since that enqueues the owner when the ConfigMap goes.
		ref := object.Ref{GroupVersionKind: kind, NamespacedName: client.ObjectKeyFromObject(&list.Items[i])}
		live, err := a.Session.Get(ctx, ref, apiclient.Any)
		if err != nil {
			return ref.Wrap(err)
		}
		if live != nil && (!a.Identity.Owns(live) || !isTeardown && !willBePruned(ctx, a.Scope, r, live.Annotation(stored.ComponentAnnotation))) {
			remaining = append(remaining, list.Items[i].GetLabels()[label])
		}
	}
	return RequiredBy(remaining, "use kube.AbandonExternal")
}

// willBePruned is false for all components while pruning is bound to stop at one with external effects.
func willBePruned(ctx context.Context, s *scope.Scope, r *record.Record, name string) bool {
	return s.Component(name) == nil && !slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return s.Component(e.Name) == nil && needsOwnDestroy(ctx, s, e) })
}
