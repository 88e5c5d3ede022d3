package consumers

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// searchRecords returns the records of the operator's scopes that are recreating a workload in a namespace, and the custom
// kinds that any record lists there.
func searchRecords(ctx context.Context, c *cluster.Cluster, namespace string) (recreating objects, kinds []schema.GroupVersionKind, err error) {
	configMap := object.ConfigMap.WithVersion("v1")
	all, err := c.AllConfigMaps(ctx)
	if apierrors.IsForbidden(err) {
		all, err = c.Cache.List(ctx, configMap, namespace, c.Selector())
	}
	if err != nil && !isOutOfSight(err) {
		return nil, nil, err
	}
	recreating = objects{}
	for _, live := range all {
		if isRecreating(live, namespace) {
			recreating[object.Ref{GroupVersionKind: configMap, NamespacedName: live.Key()}] = live
		}
		for _, e := range entriesOf(live) {
			for _, it := range e.Objects {
				kind := it.Ref().GroupVersionKind
				if it.Namespace == namespace && !object.IsBuiltIn(it.Group) && !slices.Contains(kinds, kind) && c.Resolver.CheckServed(kind) == nil {
					kinds = append(kinds, kind)
				}
			}
		}
	}
	return recreating, kinds, nil
}

// isRecreating holds for a record that shows the recreation of a workload in a namespace. While the workload is
// absent, there is no telling whether it is a consumer.
func isRecreating(configMap *object.Live, namespace string) bool {
	return slices.ContainsFunc(entriesOf(configMap), func(e *record.Entry) bool {
		return e.Notes[stored.RecreationNote] != "" && slices.ContainsFunc(e.Objects, func(it record.Item) bool {
			return it.Namespace == namespace && object.MayHavePods(it.Ref().GroupKind())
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
