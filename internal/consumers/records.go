package consumers

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// searchRecords finds the records of the operator's scopes, and returns the custom kinds that they list in the Secret's namespace.
func (f *Finder) searchRecords(ctx context.Context) (kinds []schema.GroupVersionKind, err error) {
	c, configMap := f.Attempt.Scope.Cluster(), object.ConfigMap.WithVersion("v1")
	all, err := c.AllConfigMaps(ctx)
	if apierrors.IsForbidden(err) {
		all, err = c.Cache.List(ctx, configMap, f.Secret.Namespace, c.Selector())
	}
	if err != nil && !isOutOfSight(err) {
		return nil, err
	}
	for _, live := range all {
		// A tenant of another namespace must not be able to hold the rotation up.
		if slices.Contains([]string{f.Secret.Namespace, c.RecordNamespace, f.Attempt.Scope.Settings().RecordNamespace}, live.Key().Namespace) {
			f.found[object.Ref{GroupVersionKind: configMap, NamespacedName: live.Key()}] = live
		}
		for _, e := range entriesOf(live) {
			for _, it := range e.Objects {
				kind := it.Ref().GroupVersionKind
				if it.Namespace == f.Secret.Namespace && !object.IsBuiltIn(it.Group) && !slices.Contains(kinds, kind) && c.Resolver.CheckServed(kind) == nil {
					kinds = append(kinds, kind)
				}
			}
		}
	}
	return kinds, nil
}

// isRecreating holds for a record that shows the recreation of a workload in the Secret's namespace. While the workload is
// absent, there is no telling whether it is a consumer.
func (f *Finder) isRecreating(ref object.Ref) bool {
	return ref.GroupKind() == object.ConfigMap && slices.ContainsFunc(entriesOf(f.found[ref]), func(e *record.Entry) bool {
		return e.Notes[stored.RecreationNote] != "" && slices.ContainsFunc(e.Objects, func(it record.Item) bool {
			return it.Namespace == f.Secret.Namespace && object.MayHavePods(it.Ref().GroupKind())
		})
	})
}

// entriesOf returns none for a ConfigMap that is no record. A damaged record is its own scope's to report.
func entriesOf(configMap *object.Live) []*record.Entry {
	if configMap == nil || !record.Is(configMap) {
		return nil
	}
	r, err := record.Decode(configMap)
	if err != nil {
		return nil
	}
	return r.Components
}
