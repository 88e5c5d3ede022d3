package main

import (
	"context"
	"reflect"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/resources"
)

// deployFunc makes one scope's objects exist.
type deployFunc func(ctx context.Context, objects []client.Object) error

type contender struct {
	name string
	// start begins a process.
	start func(context.Context, *server, *deploytest.Tap) deployFunc
}

var contenders = []contender{
	{"deploykit", startOurs},
	{"Flux `ssa`", startFlux},
	{"`CreateOrUpdate`, overwriting", startCreateOrUpdate(overwrite)},
	{"`CreateOrUpdate`, careful", startCreateOrUpdate(setFields)},
	{"Bare apply", startBareApply},
}

func startOurs(ctx context.Context, srv *server, tap *deploytest.Tap) deployFunc {
	cluster := srv.cluster(ctx, tap, "bench")
	return func(ctx context.Context, objects []client.Object) error {
		scope := cluster.Scope(objects[0].GetNamespace(), objects[0].GetName())
		return resources.New(scope, resources.Values{Name: "stack", Objects: objects}).Deploy(ctx)
	}
}

func newFlux(srv *server, tap *deploytest.Tap) *ssa.ResourceManager {
	c := need(client.New(tap.Config(), client.Options{Scheme: srv.admin.Scheme(), Mapper: srv.admin.RESTMapper()}))
	flux := ssa.NewResourceManager(c, polling.NewStatusPoller(c, c.RESTMapper(), polling.Options{}), ssa.Owner{Field: "bench", Group: "bench.example.com"})
	flux.SetConcurrency(workers)
	return flux
}

func startFlux(_ context.Context, srv *server, tap *deploytest.Tap) deployFunc {
	flux := newFlux(srv, tap)
	return func(ctx context.Context, objects []client.Object) error {
		var all []*unstructured.Unstructured
		for _, obj := range objects {
			all = append(all, asUnstructured(srv, obj))
		}
		_, err := flux.ApplyAll(ctx, all, ssa.DefaultApplyOptions())
		return err
	}
}

func startCreateOrUpdate(fill func(live, desired client.Object)) func(context.Context, *server, *deploytest.Tap) deployFunc {
	return func(ctx context.Context, srv *server, tap *deploytest.Tap) deployFunc {
		informers := need(cache.New(tap.Config(), cache.Options{Scheme: srv.admin.Scheme(), DefaultTransform: cache.TransformStripManagedFields()}))
		go func() { must(informers.Start(ctx)) }()
		informers.WaitForCacheSync(ctx)
		c := need(client.New(tap.Config(), client.Options{Scheme: srv.admin.Scheme(), Cache: &client.CacheOptions{Reader: informers}}))
		return func(ctx context.Context, objects []client.Object) error {
			for _, desired := range objects {
				// Its cache may be older than its own write, which a controller would answer by trying again.
				err := retry.OnError(wait.Backoff{Duration: 10 * time.Millisecond, Factor: 2, Steps: 10}, func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }, func() error {
					live := reflect.New(reflect.TypeOf(desired).Elem()).Interface().(client.Object)
					live.SetNamespace(desired.GetNamespace())
					live.SetName(desired.GetName())
					_, err := controllerutil.CreateOrUpdate(ctx, c, live, func() error { fill(live, desired); return nil })
					return err
				})
				if err != nil {
					return err
				}
			}
			return nil
		}
	}
}

func startBareApply(_ context.Context, srv *server, tap *deploytest.Tap) deployFunc {
	c := need(client.New(tap.Config(), client.Options{Scheme: srv.admin.Scheme(), Mapper: srv.admin.RESTMapper()}))
	return func(ctx context.Context, objects []client.Object) error {
		for _, obj := range objects {
			if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(asUnstructured(srv, obj)), client.FieldOwner("bench"), client.ForceOwnership); err != nil {
				return err
			}
		}
		return nil
	}
}

func asUnstructured(srv *server, obj client.Object) *unstructured.Unstructured {
	u := &unstructured.Unstructured{Object: need(runtime.DefaultUnstructuredConverter.ToUnstructured(obj))}
	u.SetGroupVersionKind(need(srv.admin.GroupVersionKindFor(obj)))
	delete(u.Object, "status")
	return u
}
