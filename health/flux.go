package health

// fluxObject lets a failure show through Reconciling, which stays True while Flux tries again.
func fluxObject(obj fields) Status {
	if obj.at("spec").flag("suspend") {
		return suspended
	}
	verdict := awaits("Ready")(obj)
	switch stalled, reconciling := obj.condition("Stalled"), obj.condition("Reconciling"); {
	case stalled.isTrue() && !obj.outdated(fields(stalled)) && !obj.outdated(obj.at("status")):
		return stalled.as(Failed)
	case obj.condition("Ready").reason() == "DependencyNotReady":
		return obj.condition("Ready").as(Progressing)
	case verdict == unobserved: // Flux sets status.observedGeneration only once it succeeds or gives up.
		if current := allTrue(obj, obj.at("status"), "Ready"); current.State == Degraded {
			return current
		}
	case verdict == healthy && reconciling.isTrue():
		return reconciling.as(Progressing)
	}
	return verdict
}

// helmRepository of the type oci is only an address, which no controller reads.
func helmRepository(obj fields) Status {
	if obj.at("spec").text("type") == "oci" {
		return healthy
	}
	return fluxObject(obj)
}

// fluxNotification has had no status since the version v1beta3.
func fluxNotification(obj fields) Status {
	if isBlank(obj["status"]) {
		return healthy
	}
	return fluxObject(obj)
}
