package health

func claim(obj fields) Status {
	switch obj.at("status").text("phase") {
	case "Bound":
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
