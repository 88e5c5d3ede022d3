package health

import "cmp"

// certificate stays Healthy during a renewal, since Ready says that the present certificate is valid.
func certificate(obj fields) Status {
	verdict := awaits("Ready")(obj)
	switch ready, issuing := obj.condition("Ready"), obj.condition("Issuing"); {
	case verdict == healthy, verdict == unobserved:
		return verdict
	case issuing.isFalse() && issuing.reason() == "Failed" && !obj.outdated(fields(issuing)):
		return issuing.as(Degraded)
	case issuing.isTrue():
		return issuing.as(Progressing)
	case ready.reason() == "DoesNotExist":
		return ready.as(Progressing)
	default:
		return verdict
	}
}

// certificateRequest is never tried again: cert-manager makes a new one.
func certificateRequest(obj fields) Status {
	for _, name := range [...]string{"Denied", "InvalidRequest"} {
		if c := obj.condition(name); c.isTrue() {
			return c.as(Failed)
		}
	}
	if c := obj.condition("Ready"); c.isFalse() && (c.reason() == "Failed" || c.reason() == "Denied") {
		return c.as(Failed)
	}
	return awaits("Ready")(obj)
}

func acmeState(obj fields) Status {
	status := obj.at("status")
	state := cmp.Or(status.text("state"), "pending")
	verdict := Status{Progressing, asReason(state), explain("the state is "+state, status.text("reason"))}
	switch state {
	case "valid":
		return healthy
	case "invalid", "expired", "errored":
		verdict.State = Failed
	}
	return verdict
}
