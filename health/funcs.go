package health

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Condition returns a rule that waits until the conditions of these types are all True for the current generation.
func Condition(conditionTypes ...string) Func {
	return func(u *unstructured.Unstructured) Status {
		obj := fields(u.Object)
		if obj.outdated(obj.at("status")) {
			return unobserved
		}
		return allTrue(obj, obj.at("status"), conditionTypes...)
	}
}

// Phase returns a rule that waits until status.phase is one of these for the current generation.
func Phase(phases ...string) Func {
	return func(u *unstructured.Unstructured) Status {
		obj := fields(u.Object)
		status := obj.at("status")
		phase := status.text("phase")
		switch {
		case obj.outdated(status):
			return unobserved
		case slices.Contains(phases, phase):
			return healthy
		}
		message := explain(fmt.Sprintf("status.phase is %q, not %s", phase, strings.Join(phases, " or ")), status.text("message"))
		if phraseOf(phase).state() == Degraded {
			return Status{Degraded, asReason(phase), message}
		}
		return Status{Progressing, "WaitingForPhase", message}
	}
}
