package restart

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// This file has the fields outside the pod template that replace even pods that are up to date.

// cause is a change of such a field.
type cause struct {
	change     string
	heldFields []string
}

// causeBesideTemplate returns nil if the update changes no such field.
func causeBesideTemplate(ctx context.Context, w gate.Write) (*cause, error) {
	// The controller answers this annotation by putting an earlier template back.
	if to, _ := object.MapAt(w.Body, "metadata", "annotations")[appsv1.DeprecatedRollbackTo].(string); w.Ref.GroupKind() == deployment &&
		to != "" && to != w.Live.Annotation(appsv1.DeprecatedRollbackTo) {
		return &cause{"rollback " + to, []string{`metadata.annotations["` + appsv1.DeprecatedRollbackTo + `"]`}}, nil
	}
	if !shiftsOrdinals(w.Live, w.Body) {
		return nil, nil
	}
	// The body may only leave out a field that someone else has set.
	if effect, err := w.Effect(ctx, "spec", "ordinals"); err != nil || effect == gate.Unchanged {
		return nil, err
	}
	// Fewer replicas from the old start would remove pods that are meant to stay.
	return &cause{fmt.Sprint("ordinals ", firstOrdinal(w.Body)), []string{"spec.ordinals", "spec.replicas"}}, nil
}

// shiftsOrdinals reports whether another first ordinal replaces pods. If pods only come or only go, it is scaling.
func shiftsOrdinals(set *object.Live, next fields.Map) bool {
	live := set.Content()
	start, nextStart := firstOrdinal(live), firstOrdinal(next)
	replicas := replicasOf(live, 1)
	nextReplicas := replicasOf(next, replicas)
	end, nextEnd := start+replicas, nextStart+nextReplicas
	switch {
	case nextStart == start, nextReplicas == 0:
		return false
	case nextStart > start:
		return nextEnd > end
	default: // A partition counts from the first ordinal, so outdated pods may come to lie above it.
		return nextEnd < end || partitionOf(object.MapAt(live, "spec")) > 0 && mayHaveOutdatedPods(set)
	}
}

func firstOrdinal(set fields.Map) int64 { return numberAt(set, "spec", "ordinals", "start") }

func replicasOf(workload fields.Map, ifUnset int64) int64 {
	if replicas, isSet := object.MapAt(workload, "spec")["replicas"].(int64); isSet {
		return replicas
	}
	return ifUnset
}
