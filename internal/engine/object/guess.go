package object

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// clusterScoped are the kinds that components make, and whose scope the scheme does not tell.
var clusterScoped = []schema.GroupKind{
	CRD,
	{Group: "core.gardener.cloud", Kind: "BackupBucket"},
	{Group: "extensions.gardener.cloud", Kind: "BackupBucket"},
	{Group: "extensions.gardener.cloud", Kind: "BackupEntry"},
}

// guesser stands in for discovery on the fake client, whose mapper knows no kind at all.
type guesser struct{ mapper meta.RESTMapper }

// newGuesser returns nil for a mapper that asks a server.
func newGuesser(scheme *runtime.Scheme, mapper meta.RESTMapper) *guesser {
	if _, static := mapper.(*meta.DefaultRESTMapper); !static {
		return nil
	}
	return &guesser{testrestmapper.TestOnlyStaticRESTMapper(scheme)}
}

// Guesses reports whether there is no server to ask about kinds.
func (r *Resolver) Guesses() bool { return r.guesser != nil }

// guess takes a kind that the scheme lacks to be namespaced.
func (g *guesser) guess(kind schema.GroupVersionKind, versions []string) (*meta.RESTMapping, error) {
	mapping, err := g.mapper.RESTMapping(kind.GroupKind(), versions...)
	if err != nil && kind.Version != "" {
		resource, _ := meta.UnsafeGuessKindToResource(kind)
		mapping, err = &meta.RESTMapping{Resource: resource, GroupVersionKind: kind, Scope: meta.RESTScopeNamespace}, nil
	}
	if err == nil && slices.Contains(clusterScoped, kind.GroupKind()) {
		mapping.Scope = meta.RESTScopeRoot
	}
	return mapping, err
}
