package kube

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file keeps what pods still need while their restart may be held.

// allReadyKey marks the context of [Scope.Prune], which is called when every rollout is over.
type allReadyKey struct{}

// withoutNeeded returns the stale objects that may go although some pods may not have been replaced yet.
func withoutNeeded(ctx context.Context, stale []record.Item) []record.Item {
	if runstate.OversightOf(ctx).AdmitRestart == nil || ctx.Value(allReadyKey{}) != nil {
		return stale
	}
	return slices.DeleteFunc(slices.Clone(stale), func(it record.Item) bool { return object.PodsMayNeed(it.Ref().GroupKind()) })
}

// checkUnused holds the Destroy of a component that is switched off while a pod template names one of its objects.
func (a *attempt) checkUnused(ctx context.Context, items []record.Item) error {
	if runstate.OversightOf(ctx).AdmitRestart == nil {
		return nil
	}
	r, err := a.record.Get(ctx)
	if err != nil || r.Entry(a.id.Component) == nil {
		return err
	}
	for _, e := range r.Components {
		for _, it := range e.Objects {
			if e.Name == a.id.Component || it.Group != "apps" {
				continue
			}
			ref, live, err := prune.Read(ctx, &a.session, a.scope.cluster.resolver, it, apiclient.Labelled)
			if err != nil {
				return ref.Wrap(err)
			}
			if used := slices.IndexFunc(items, func(mine record.Item) bool { return live != nil && isNeededBy(live, mine) }); used >= 0 {
				return component.Pending(runstate.ReasonRestartHeld, items[used].Ref().String()+" stays while the pods of "+ref.String()+" use it")
			}
		}
	}
	return nil
}

func isNeededBy(workload *object.Live, it record.Item) bool {
	if it.Removal != record.Delete || it.Group != "" || it.Namespace != workload.Key().Namespace {
		return false
	}
	pod := object.MapAt(workload.Content(), "spec", "template", "spec")
	switch it.Kind {
	case "ServiceAccount":
		return pod["serviceAccountName"] == it.Name
	case object.PersistentVolumeClaim.Kind:
		return slices.ContainsFunc(podconfig.Items(pod, "volumes"), func(v fields.Map) bool { return object.MapAt(v, "persistentVolumeClaim")["claimName"] == it.Name })
	default:
		return podconfig.SourcesOf(pod)[podconfig.Source{Kind: it.Kind, Name: it.Name}]
	}
}
