//go:build peers

package main

import (
	"context"
	"maps"

	"github.com/go-logr/logr"
	"github.com/kubernetes-sigs/kro/pkg/controller/instance/applyset"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// kro is package applyset in the steps that its documentation gives, with the owner as the parent. It applies all
// objects at once, and deletes all at once. It is spared what kro's controller adds: a GET of the parent and of each
// object, a finalizer, a status, and a write of the parent's annotations when they are unchanged. Without those GETs it
// takes over other owners' objects. As a controller it watches the objects' metadata, as kro does.
var kro = contender{
	name: "kro's `applyset`", keepsInventory: true, watchesEdits: true,
	declare: declareOwner, start: startKro, control: controllerOf(startKro, watchMetadata),
}

type kroApplier struct {
	parents client.Client
	objects dynamic.Interface
}

func startKro(_ context.Context, mgr manager.Manager) verbs {
	k := kroApplier{mgr.GetClient(), need(dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient()))}
	return verbs{
		deploy: func(ctx context.Context, objects []client.Object) error {
			return k.apply(ctx, ownerOf(objects), objects)
		},
		teardown: func(ctx context.Context, owner client.ObjectKey) error { return k.apply(ctx, owner, nil) },
	}
}

func (k kroApplier) apply(ctx context.Context, owner client.ObjectKey, objects []client.Object) error {
	parent := &fixture.Owner{}
	if err := k.parents.Get(ctx, owner, parent); err != nil {
		return err
	}
	kind := need(k.parents.GroupVersionKindFor(parent))
	parent.SetGroupVersionKind(kind)
	set := applyset.New(applyset.Config{Client: k.objects, RESTMapper: k.parents.RESTMapper(), Log: logr.Discard(), ParentNamespace: owner.Namespace}, parent)
	resources := make([]applyset.Resource, len(objects))
	for i, obj := range objects {
		u := asUnstructured(k.parents, obj)
		resources[i] = applyset.Resource{ID: u.GetKind() + "/" + u.GetName(), Object: u}
	}

	union, err := set.Project(resources)
	if err != nil {
		return err
	}
	if objects != nil {
		if err := k.annotate(ctx, kind, parent, union); err != nil {
			return err
		}
	}
	applied, batch, err := set.Apply(ctx, resources, applyset.ApplyMode{})
	if err != nil {
		return err
	}
	if err := applied.Errors(); err != nil {
		return err
	}
	orphans, err := set.ListOrphans(ctx, applyset.PruneOptions{KeepUIDs: applied.ObservedUIDs(), Scope: union.PruneScope()})
	if err != nil {
		return err
	}
	var deleting errgroup.Group
	for _, orphan := range orphans {
		deleting.Go(func() error {
			_, err := set.DeleteOrphan(ctx, orphan)
			return err
		})
	}
	if err := deleting.Wait(); err != nil {
		return err
	}
	return k.annotate(ctx, kind, parent, batch)
}

func (k kroApplier) annotate(ctx context.Context, kind schema.GroupVersionKind, parent *fixture.Owner, inventory applyset.Metadata) error {
	if maps.Equal(parent.Annotations, inventory.Annotations()) {
		return nil
	}
	parent.Annotations = inventory.Annotations()
	patch := &unstructured.Unstructured{}
	patch.SetGroupVersionKind(kind)
	patch.SetNamespace(parent.Namespace)
	patch.SetName(parent.Name)
	patch.SetLabels(inventory.Labels())
	patch.SetAnnotations(parent.Annotations)
	return k.parents.Apply(ctx, client.ApplyConfigurationFromUnstructured(patch), client.FieldOwner("bench"), client.ForceOwnership)
}
