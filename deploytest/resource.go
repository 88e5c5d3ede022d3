package deploytest

import (
	"context"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// resource is a kind that the server stores.
type resource struct {
	schema.GroupVersionResource
	kind       string
	namespaced bool
}

func (r resource) groupKind() schema.GroupKind {
	return schema.GroupKind{Group: r.Group, Kind: r.kind}
}

func discoverResources(cfg *rest.Config) ([]resource, error) {
	server, err := discovery.NewDiscoveryClientForConfig(cfg)
	if err != nil {
		return nil, err
	}
	lists, err := server.ServerPreferredResources()
	// An APIService that a test registered has no server behind it.
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, err
	}
	var resources []resource
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch", "delete"}}, lists) {
		gv, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		if gv.Group == "events.k8s.io" {
			continue // a second view of the core Events
		}
		for _, r := range list.APIResources {
			resources = append(resources, resource{gv.WithResource(r.Name), r.Kind, r.Namespaced})
		}
	}
	return resources, nil
}

// syncCRD keeps a custom kind watched for as long as it is served.
func (s *standIns) syncCRD(ctx context.Context, key types.NamespacedName) error {
	name := schema.ParseGroupResource(key.Name)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := s.client.Get(ctx, key, crd); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	version := servedVersion(crd)
	if version == "" {
		s.index.forget(name)
		return nil
	}
	s.index.watch(ctx, resource{name.WithVersion(version), crd.Spec.Names.Kind, crd.Spec.Scope == apiextensionsv1.NamespaceScoped})
	return nil
}

// servedVersion returns a version in which the CRD's objects can be read, or "" if there is none.
func servedVersion(crd *apiextensionsv1.CustomResourceDefinition) string {
	established := slices.ContainsFunc(crd.Status.Conditions, func(c apiextensionsv1.CustomResourceDefinitionCondition) bool {
		return c.Type == apiextensionsv1.Established && c.Status == apiextensionsv1.ConditionTrue
	})
	if !established {
		return ""
	}
	var version string
	for _, v := range crd.Spec.Versions {
		// The storage version can be read without a conversion webhook.
		if v.Served && (version == "" || v.Storage) {
			version = v.Name
		}
	}
	return version
}
