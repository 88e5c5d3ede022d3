package health

import (
	"encoding/json"
	"fmt"
)

func autoscaler(obj fields) Status {
	if obj.outdated(obj.at("status")) {
		return unobserved
	}
	// autoscaling/v1 has no field for conditions, and serves them as an annotation.
	if text := obj.at("metadata").at("annotations").text("autoscaling.alpha.kubernetes.io/conditions"); text != "" {
		var conditions []any
		if json.Unmarshal([]byte(text), &conditions) == nil {
			obj = fields{"status": map[string]any{"conditions": conditions}}
		}
	}
	able, active := obj.condition("AbleToScale"), obj.condition("ScalingActive")
	switch {
	case able.isFalse():
		return able.as(Degraded)
	case active.reason() == "ScalingDisabled":
		// Someone scaled the target to zero, which is the usual way to rest an autoscaler.
		return active.as(Healthy)
	case active.isFalse():
		return active.as(Degraded)
	case able.isTrue() || active.isTrue():
		return healthy
	default:
		return unobserved
	}
}

func disruptionBudget(obj fields) Status {
	// A failed sync leaves observedGeneration behind, so it has to be looked for first.
	if c := obj.condition("DisruptionAllowed"); c.reason() == "SyncFailed" {
		return c.as(Degraded)
	}
	if obj.behind() {
		return unobserved
	}
	status := obj.at("status")
	have, want := status.number("currentHealthy"), status.number("desiredHealthy")
	// A budget is often created before its pods, and must not hold them up.
	if have < want && status.number("expectedPods") > 0 {
		return Status{Degraded, "InsufficientPods", fmt.Sprintf("%d of %d required pods are healthy", have, want)}
	}
	return healthy
}
