package main

import (
	"context"
	"reflect"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// These are controller-runtime alone. They write an owner's objects one after another, and keep no inventory.
var (
	overwriting = contender{name: "`CreateOrUpdate`, overwriting", start: startCreateOrUpdate(overwrite)}
	careful     = contender{
		name: "`CreateOrUpdate`, careful", start: startCreateOrUpdate(setFields),
		control: controllerOf(startCreateOrUpdate(setFields), watchObjects), watchesEdits: true,
	}
	bareApply = contender{name: "Bare apply", start: startBareApply}
)

// retryStale tries again, as a controller would, if the cache was older than the process's own write.
func retryStale(try func() error) error {
	isStale := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return retry.OnError(wait.Backoff{Duration: 5 * time.Millisecond, Factor: 2, Steps: 12}, isStale, try)
}

func startCreateOrUpdate(fill func(live, desired client.Object)) func(context.Context, manager.Manager) verbs {
	return func(_ context.Context, mgr manager.Manager) verbs {
		return oneByOne(func(ctx context.Context, desired client.Object) error {
			return retryStale(func() error {
				live := reflect.New(reflect.TypeOf(desired).Elem()).Interface().(client.Object)
				live.SetNamespace(desired.GetNamespace())
				live.SetName(desired.GetName())
				_, err := controllerutil.CreateOrUpdate(ctx, mgr.GetClient(), live, func() error { fill(live, desired); return nil })
				return err
			})
		})
	}
}

func startBareApply(_ context.Context, mgr manager.Manager) verbs {
	c := mgr.GetClient()
	return oneByOne(func(ctx context.Context, obj client.Object) error {
		return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(asUnstructured(c, obj)), client.FieldOwner("bench"), client.ForceOwnership)
	})
}

func oneByOne(write func(context.Context, client.Object) error) verbs {
	return verbs{deploy: func(ctx context.Context, objects []client.Object) error {
		for _, obj := range objects {
			if err := write(ctx, obj); err != nil {
				return err
			}
		}
		return nil
	}}
}

func asUnstructured(c client.Client, obj client.Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: need(runtime.DefaultUnstructuredConverter.ToUnstructured(obj))}
	u.SetGroupVersionKind(need(c.GroupVersionKindFor(obj)))
	delete(u.Object, "status")
	return u
}
