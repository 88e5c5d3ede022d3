package main

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// descriptions are those of one owner, one for each of its scopes.
type descriptions []reconciler.Description

// scopesOf returns the scopes of an owner's records. An owner that has none gets a scope without a record.
func (c *connection) scopesOf(ctx context.Context, owner *unstructured.Unstructured) (scopes []*kube.Scope, isRecorded bool, err error) {
	records, err := c.recordsOf(ctx, owner)
	if err != nil {
		return nil, false, err
	}
	for _, r := range records {
		scope, err := r.Scope(c.Client)
		if err != nil {
			return nil, false, err
		}
		scopes = append(scopes, scope)
	}
	if len(scopes) > 0 {
		return scopes, true, nil
	}
	cluster, err := kube.FromClient(c.Client, kube.Options{Name: "kubectl-deploykit"})
	if err != nil {
		return nil, false, err
	}
	return []*kube.Scope{cluster.ScopeFor(owner, kube.WithoutRecord())}, false, nil
}

// describe returns, also beside an error, what it could read.
func describe(ctx context.Context, scopes []*kube.Scope, owner *unstructured.Unstructured) (all descriptions, firstErr error) {
	for _, scope := range scopes {
		d, err := reconciler.Describe(ctx, scope, owner)
		all, firstErr = append(all, d), cmp.Or(firstErr, err)
	}
	return all, firstErr
}

// redescribe reads the owner and its records again.
func (c *connection) redescribe(ctx context.Context, owner *unstructured.Unstructured) (descriptions, error) {
	if err := c.refresh(ctx, owner); err != nil {
		return nil, err
	}
	scopes, _, err := c.scopesOf(ctx, owner)
	if err != nil {
		return nil, err
	}
	return describe(ctx, scopes, owner)
}

// isServed reports whether an operator would see an annotation on an object. Without a record, that takes a
// finalizer and a condition.
func isServed(owner *unstructured.Unstructured, isRecorded bool, all descriptions) bool {
	return isRecorded || len(owner.GetFinalizers()) > 0 && all[0].Condition != nil
}
