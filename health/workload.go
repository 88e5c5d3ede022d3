package health

func deployment(obj fields) Status {
	if obj.at("spec").flag("paused") {
		return Status{Suspended, "Paused", "the rollout is paused"}
	}
	if obj.behind() {
		return unobserved
	}
	failure := obj.condition("ReplicaFailure")
	if c := obj.condition("Progressing"); c.reason() == "ProgressDeadlineExceeded" {
		s := c.as(Degraded)
		if failure.isTrue() {
			s.Message = explain(s.Message, failure.message())
		}
		return s
	}
	if failure.isTrue() {
		return failure.as(Degraded)
	}
	status, want := obj.at("status"), desiredReplicas(obj)
	updated := status.number("updatedReplicas")
	if updated < want {
		return tooFew("Updating", updated, want, "updated")
	}
	// The available count includes old pods, so it says nothing about the new ones until the old are gone.
	if old := status.number("replicas") - updated; old > 0 {
		return progressing("Updating", "old pods still to be replaced: %d", old)
	}
	return scaled(obj, "availableReplicas", "available")
}

func replicaSet(obj fields) Status {
	if obj.behind() {
		return unobserved
	}
	if c := obj.condition("ReplicaFailure"); c.isTrue() {
		return c.as(Degraded)
	}
	return scaled(obj, "availableReplicas", "available")
}

func statefulSet(obj fields) Status {
	if obj.behind() {
		return unobserved
	}
	spec, status := obj.at("spec"), obj.at("status")
	s := scaled(obj, "readyReplicas", "ready")
	if s.State == Healthy && spec.number("minReadySeconds") > 0 {
		s = scaled(obj, "availableReplicas", "available")
	}
	if s.State != Healthy || updatesOnDelete(obj) {
		return s
	}
	partition := spec.at("updateStrategy").at("rollingUpdate").number("partition")
	want := desiredReplicas(obj) - partition
	if updated := status.number("updatedReplicas"); updated < want {
		return tooFew("Updating", updated, want, "updated")
	}
	if next := status.text("updateRevision"); partition == 0 && want > 0 && next != status.text("currentRevision") {
		return progressing("Updating", "revision %s is not yet current", next)
	}
	return healthy
}

func daemonSet(obj fields) Status {
	// Without the second test, a status that nobody wrote would pass for "no node needs a pod".
	if obj.behind() || isBlank(obj["status"]) {
		return unobserved
	}
	status := obj.at("status")
	want := status.number("desiredNumberScheduled")
	if updated := status.number("updatedNumberScheduled"); updated < want && !updatesOnDelete(obj) {
		return tooFew("Updating", updated, want, "updated")
	}
	if available := status.number("numberAvailable"); available < want {
		return tooFew("PodsNotReady", available, want, "available")
	}
	return healthy
}

// scaled requires the desired number of pods, no more, all counted by the given status field.
func scaled(obj fields, counter, adjective string) Status {
	status, want := obj.at("status"), desiredReplicas(obj)
	if have := status.number(counter); have < want {
		return tooFew("PodsNotReady", have, want, adjective)
	}
	if have := status.number("replicas"); have > want {
		return progressing("ScalingDown", "going from %d pods to %d", have, want)
	}
	return healthy
}

func tooFew(reason string, have, want int64, adjective string) Status {
	return progressing(reason, "%d of %d pods are %s", have, want, adjective)
}

func desiredReplicas(obj fields) int64 {
	if spec := obj.at("spec"); spec["replicas"] != nil {
		return spec.number("replicas")
	}
	return 1
}

// updatesOnDelete reports whether old pods stay until someone deletes them, so that no rollout can be awaited.
func updatesOnDelete(obj fields) bool {
	return obj.at("spec").at("updateStrategy").text("type") == "OnDelete"
}
