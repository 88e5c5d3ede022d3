package object

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
)

// MayHavePods is false for a workload that is scaled to zero, and for the built-in kinds that are no workloads.
func MayHavePods(kind schema.GroupKind, live *Live) bool {
	running, _ := MapAt(live.Content(), "status")["replicas"].(int64)
	return MayRollPods(kind) && (MapAt(live.Content(), "spec")["replicas"] != int64(0) || running > 0)
}

// RollsOnTemplateChange is false for a workload that leaves it to others to replace its pods.
func RollsOnTemplateChange(live *Live) bool {
	return MapAt(live.Content(), "spec", "updateStrategy")["type"] != "OnDelete"
}

// Restart describes the restart that brings a workload to what is wanted.
func Restart(ref Ref, live *Live, wanted string) runstate.Restart {
	return runstate.Restart{
		Object: ref.String(), ID: names.Digest(ref.String(), wanted)[:8], Healthy: health.Check(live.Unstructured()).State == health.Healthy,
	}
}

// IsHeld reports whether err is the status of a restart that is held.
func IsHeld(err error) bool {
	pending, ok := errors.AsType[*component.PendingError](err)
	return ok && pending.Reason == runstate.ReasonRestartHeld
}

// PodsMayNeed reports whether running pods may depend on an object of a kind.
func PodsMayNeed(kind schema.GroupKind) bool { return kind == Service || PrecedesWorkloads(kind) }
