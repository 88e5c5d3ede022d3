package main

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// listableKinds returns the kinds whose objects can be listed and deleted. Incomplete is set if a group has not answered.
func (c *connection) listableKinds(withClusterScoped bool) (kinds []schema.GroupVersionKind, incomplete, err error) {
	served, incomplete := c.discovery.ServerPreferredResources()
	if incomplete != nil && !discovery.IsGroupDiscoveryFailedError(incomplete) {
		return nil, nil, incomplete
	}
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, served) {
		for _, resource := range group.APIResources {
			if resource.Kind != "Event" && (resource.Namespaced || withClusterScoped) {
				kinds = append(kinds, schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind))
			}
		}
	}
	return kinds, incomplete, nil
}

// listMetadata returns nothing for a kind that the user may not list.
func (c *connection) listMetadata(ctx context.Context, kind schema.GroupVersionKind, options ...client.ListOption) (objects []*metav1.PartialObjectMetadata, err error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(kind)
	if err := c.List(ctx, list, options...); client.IgnoreNotFound(err) != nil && !apierrors.IsForbidden(err) {
		return nil, fmt.Errorf("list %s: %w", kind.Kind, err)
	}
	for i := range list.Items {
		list.Items[i].SetGroupVersionKind(kind)
		objects = append(objects, &list.Items[i])
	}
	return objects, nil
}
