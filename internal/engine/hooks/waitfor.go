package hooks

import (
	"context"
	"path"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
)

// WaitFor returns the definition of a component that is ready while someone else's object is healthy.
func WaitFor(s *scope.Scope, obj client.Object, rules []health.Func) (d scope.Definition) {
	if object.IsNil(obj) {
		d.Name, d.Err = "wait", component.Invalid("object", "must not be nil")
		return d
	}
	ref, err := s.Cluster().Resolver.Name(obj, client.ObjectKeyFromObject(obj))
	d.Name, d.Err = names.Component(path.Join("wait", ref.GroupKind().String()), s.Key().Namespace, ref.Namespace, ref.Name), err
	d.Awaited, d.Ready = obj, func(ctx context.Context, a *scope.Attempt) error { return checkAwaited(ctx, a, obj, rules) }
	return d
}

func checkAwaited(ctx context.Context, a *scope.Attempt, obj client.Object, rules []health.Func) error {
	awaited := &unstructured.Unstructured{}
	ref, err := scope.Read(ctx, a.Scope, client.ObjectKeyFromObject(obj), obj, awaited)
	switch {
	case object.IsKindNotServed(err):
		return component.Pending("KindNotServed", "waiting for "+ref.String()+", whose kind the server does not serve")
	case apierrors.IsNotFound(err):
		return component.Pending("NotFound", "waiting for "+ref.String()+", which does not exist")
	case err != nil:
		return err
	}
	checker, live := a.Checker(), object.NewLive(awaited)
	if len(rules) == 0 {
		return checker.Healthy(ctx, ref, live)
	}
	verdicts := make([]error, len(rules))
	for i, rule := range rules {
		checker.Rule = func(object.Ref) health.Func { return rule }
		verdicts[i] = checker.Healthy(ctx, ref, live)
	}
	return apiclient.Worst(verdicts...)
}
