package health

import "fmt"

func job(obj fields) Status {
	// FailureTarget is final too. Failed follows it only once the pods have stopped, which can take minutes.
	for _, name := range []string{"Failed", "FailureTarget"} {
		if c := obj.condition(name); c.isTrue() {
			return c.as(Failed)
		}
	}
	status := obj.at("status")
	switch {
	case obj.condition("Complete").isTrue():
		return Status{Healthy, "Complete", "the job has finished"}
	case obj.at("spec").flag("suspend"):
		return Status{Suspended, "Suspended", "the job is suspended"}
	case obj.condition("SuccessCriteriaMet").isTrue():
		return progressing("Finishing", "the job has succeeded and its pods are stopping")
	case status.number("failed") > 0:
		return Status{Degraded, "Retrying", fmt.Sprintf("pods: %d failed, %d active", status.number("failed"), status.number("active"))}
	case status.number("active") > 0:
		return progressing("Running", "pods: %d active, %d succeeded", status.number("active"), status.number("succeeded"))
	default:
		return progressing("Pending", "the job has no active pod")
	}
}

// cronJob ignores past runs: only the next one could clear a failure, and that may be a month away.
func cronJob(obj fields) Status {
	if obj.at("spec").flag("suspend") {
		return Status{Suspended, "Suspended", "the schedule is suspended"}
	}
	return healthy
}
