package health

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

var (
	// pauseSwitches name a flag in the spec, or end the key of an annotation, that stops an object's controller.
	pauseSwitches = []string{"suspend", "suspended", "pause", "paused", "pause-reconciliation"}
	// pauseReports are the conditions and phases with which a controller says that it has stopped.
	pauseReports = []string{"Paused", "Suspended", "ReconcilePaused", "ReconciliationPaused"}
)

// switchedOff finds the flag or the annotation that pauses an object of unknown design.
func switchedOff(obj fields) (Status, bool) {
	for _, name := range pauseSwitches {
		if obj.at("spec").flag(name) {
			return Status{Suspended, "Suspended", "spec." + name + " is set"}, true
		}
	}
	annotations := obj.at("metadata").at("annotations")
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		// Cluster API's annotation counts with any value.
		if slices.Contains(pauseSwitches, path.Base(key)) && (annotations.text(key) == "true" || key == "cluster.x-k8s.io/paused") {
			return Status{Suspended, "Suspended", "the annotation " + key + " is set"}, true
		}
	}
	return Status{}, false
}

// reportsPause finds the condition or the phase that says that an object is paused.
func reportsPause(obj fields) (Status, bool) {
	for _, name := range pauseReports {
		if c := obj.condition(name); c.isTrue() {
			return c.as(Suspended), true
		}
		for _, field := range [...]string{"phase", "state", "status"} {
			if text := obj.at("status").text(field); strings.EqualFold(text, name) {
				return Status{Suspended, name, fmt.Sprintf("status.%s is %q", field, text)}, true
			}
		}
	}
	return Status{}, false
}
