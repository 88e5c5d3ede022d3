package health

func compositeDefinition(obj fields) Status {
	if obj.at("spec")["claimNames"] != nil {
		return awaits("Established", "Offered")(obj)
	}
	return awaits("Established")(obj)
}

// managedResource falls back on the conventions, since Crossplane's groups hold other kinds too.
func managedResource(obj fields) Status {
	synced, ready := obj.condition("Synced"), obj.condition("Ready")
	switch {
	case obj.at("metadata").at("annotations").text("crossplane.io/paused") == "true", synced.reason() == "ReconcilePaused":
		return Status{Suspended, "ReconcilePaused", "the annotation crossplane.io/paused is set"}
	case isBlank(obj["status"]):
		return noStatus
	case synced == nil:
		return byConvention("", obj)
	case synced.isTrue() && ready.isFalse():
		return ready.as(Progressing)
	default:
		return awaits("Synced", "Ready")(obj)
	}
}
