package kube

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
	"github.com/deploykit/deploykit/internal/names"
)

// WaitFor returns a component that is ready while someone else's object exists and is healthy. It never writes
// that object, and only the kind, name and namespace of obj count. If rules are given, the object must be
// healthy by each of them, in place of the rule for its kind.
func (s *Scope) WaitFor(obj client.Object, rules ...health.Func) *Component {
	if object.IsNil(obj) {
		return s.Declare(Definition{Name: "wait", Err: component.Invalid("object", "must not be nil")})
	}
	ref, err := s.cluster.resolver.Name(obj, client.ObjectKeyFromObject(obj))
	c := s.Declare(Definition{
		Name: names.Component(path.Join("wait", ref.GroupKind().String()), s.Namespace(), ref.Namespace, ref.Name), Err: err,
		Ready: func(ctx context.Context, h *Handle) error { return h.attempt.awaitedIsReady(ctx, rules) },
	})
	c.awaited = obj
	return c
}

func (a *attempt) awaitedIsReady(ctx context.Context, rules []health.Func) error {
	awaited := &unstructured.Unstructured{}
	ref, err := a.scope.get(ctx, client.ObjectKeyFromObject(a.component.awaited), a.component.awaited, awaited)
	switch {
	case object.IsKindNotServed(err):
		return component.Pending("KindNotServed", "waiting for "+ref.String()+", whose kind the server does not serve")
	case apierrors.IsNotFound(err):
		return component.Pending("NotFound", "waiting for "+ref.String()+", which does not exist")
	case err != nil:
		return err
	}
	checker, live := a.checker(), object.NewLive(awaited)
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
