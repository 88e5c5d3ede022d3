package health

import "strings"

func claim(obj fields) Status {
	switch obj.at("status").text("phase") {
	case "Bound":
		// Kubernetes tries other errors again, and some drivers report one until the claim is no longer mounted.
		if growth := obj.at("status").at("allocatedResourceStatuses").text("storage"); strings.HasSuffix(growth, "Infeasible") {
			return Status{Degraded, growth, "the storage has refused to grow the volume: ask for less"}
		}
		return healthy
	case "Lost":
		return Status{Failed, "Lost", "the claim's volume is gone"}
	default:
		return progressing("Pending", "the claim is not bound to a volume")
	}
}

func volume(obj fields) Status {
	switch status := obj.at("status"); status.text("phase") {
	case "Failed":
		return Status{Failed, "ReclaimFailed", explain("the volume could not be reclaimed", status.text("message"))}
	case "", "Pending":
		return progressing("Pending", "the volume is not available")
	default:
		return healthy
	}
}
