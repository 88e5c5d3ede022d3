package main

import (
	"context"
	"slices"
	"strings"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/pkg/ssa"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// flux is package ssa with the inventory that kustomize-controller gives it: a list in the owner's status, which is read
// from the cache, and written after the objects have been applied and pruned. It is spared that controller's finalizer
// and its three reports of progress, and writes the inventory only if that has changed. It repairs on an interval.
var flux = contender{name: "Flux `ssa`", keepsInventory: true, declare: declareOwner, start: startFlux, control: controllerOf(startFlux, watchNothing)}

func newFlux(c client.Client) *ssa.ResourceManager {
	flux := ssa.NewResourceManager(c, polling.NewStatusPoller(c, c.RESTMapper(), polling.Options{}), ssa.Owner{Field: "bench", Group: "bench.example.com"})
	flux.SetConcurrency(workers)
	return flux
}

func startFlux(_ context.Context, mgr manager.Manager) verbs {
	c := mgr.GetClient() // It reads unstructured objects from the server.
	flux := newFlux(c)
	prune := func(ctx context.Context, key client.ObjectKey, keep []string) error {
		owner := &fixture.Owner{}
		if err := c.Get(ctx, key, owner); err != nil {
			return err
		}
		var stale []*unstructured.Unstructured
		for entry := range strings.FieldsSeq(owner.Status.Theirs) {
			if !slices.Contains(keep, entry) {
				stale = append(stale, fromInventory(key.Namespace, entry))
			}
		}
		options := ssa.DefaultDeleteOptions()
		options.Inclusions = flux.GetOwnerLabels(key.Name, key.Namespace)
		if _, err := flux.DeleteAll(ctx, stale, options); err != nil || owner.Status.Theirs == strings.Join(keep, " ") {
			return err
		}
		patch := client.MergeFrom(owner.DeepCopyObject().(client.Object))
		owner.Status.Theirs = strings.Join(keep, " ")
		return c.Status().Patch(ctx, owner, patch)
	}
	return verbs{
		deploy: func(ctx context.Context, objects []client.Object) error {
			owner, all, inventory := ownerOf(objects), make([]*unstructured.Unstructured, len(objects)), make([]string, len(objects))
			for i, obj := range objects {
				all[i] = asUnstructured(c, obj)
				inventory[i] = all[i].GetAPIVersion() + "," + all[i].GetKind() + "," + obj.GetName()
			}
			flux.SetOwnerLabels(all, owner.Name, owner.Namespace)
			if _, err := flux.ApplyAll(ctx, all, ssa.DefaultApplyOptions()); err != nil {
				return err
			}
			return prune(ctx, owner, inventory)
		},
		teardown: func(ctx context.Context, owner client.ObjectKey) error { return prune(ctx, owner, nil) },
	}
}

func fromInventory(namespace, entry string) *unstructured.Unstructured {
	fields := strings.Split(entry, ",")
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": fields[0], "kind": fields[1], "metadata": map[string]any{"namespace": namespace, "name": fields[2]},
	}}
}
