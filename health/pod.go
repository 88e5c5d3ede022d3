package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func pod(obj fields) Status {
	status, containers := obj.at("status"), containersOf(obj)
	switch status.text("phase") {
	case "Succeeded":
		return Status{Healthy, "Succeeded", "the pod has finished"}
	case "Failed":
		return failedPod(status, containers)
	}
	for _, c := range containers {
		if s, ok := c.problem(); ok {
			return s
		}
	}
	if c := obj.condition("PodScheduled"); c.isFalse() {
		if c.reason() == "SchedulingGated" {
			return c.as(Progressing)
		}
		return c.as(Degraded)
	}
	if status.text("phase") != "Running" {
		return pendingPod(containers)
	}
	if policy := obj.at("spec").text("restartPolicy"); policy == "Never" || policy == "OnFailure" {
		// Such a pod is there to finish, so being ready is not enough.
		running := names(containers, func(c container) bool { return c.running() && !c.sidecar })
		return progressing("Running", "containers still running: %s", running)
	}
	ready := obj.condition("Ready")
	switch {
	case ready.isTrue():
		return healthy
	case ready.message() != "":
		return ready.as(Progressing)
	default:
		unready := names(containers, func(c container) bool { return !c.status.flag("ready") })
		return progressing("NotReady", "containers not ready: %s", unready)
	}
}

func failedPod(status fields, containers []container) Status {
	// The pod's own reason, such as Evicted, is the cause; a container's exit is then only the effect.
	s := Status{Failed, status.text("reason"), status.text("message")}
	i := slices.IndexFunc(containers, func(c container) bool { return c.failed() && !c.sidecar })
	if i < 0 {
		// The kubelet kills sidecars when the pod ends, so their exit codes come last.
		i = slices.IndexFunc(containers, container.failed)
	}
	if i >= 0 {
		exit := containers[i].exit(Failed)
		s.Reason = cmp.Or(s.Reason, exit.Reason)
		s.Message = explain(exit.Message, s.Message)
	}
	return Status{Failed, cmp.Or(s.Reason, "Failed"), cmp.Or(s.Message, "the pod has failed")}
}

func pendingPod(containers []container) Status {
	for _, c := range containers {
		if c.init && !c.sidecar && c.running() {
			return progressing("Initializing", "%s is still running", c)
		}
	}
	for _, c := range containers {
		if waiting := c.state("waiting"); waiting != nil {
			return Status{Progressing, cmp.Or(waiting.text("reason"), "Pending"), explain(c.String()+" has not started", waiting.text("message"))}
		}
	}
	return progressing("Pending", "the pod has not started")
}

type container struct {
	status        fields
	init, sidecar bool
}

// containersOf lists init containers first, since their problems hold up the others.
func containersOf(obj fields) []container {
	var containers []container
	specs := obj.at("spec").items("initContainers")
	for _, status := range obj.at("status").items("initContainerStatuses") {
		sidecar := slices.ContainsFunc(specs, func(spec fields) bool {
			return spec.text("name") == status.text("name") && spec.text("restartPolicy") == "Always"
		})
		containers = append(containers, container{status: status, init: true, sidecar: sidecar})
	}
	for _, status := range obj.at("status").items("containerStatuses") {
		containers = append(containers, container{status: status})
	}
	return containers
}

func names(containers []container, include func(container) bool) string {
	var names []string
	for _, c := range containers {
		if include(c) {
			names = append(names, c.status.text("name"))
		}
	}
	return cmp.Or(strings.Join(names, ", "), "none reported")
}

func (c container) String() string {
	if c.init {
		return "init container " + c.status.text("name")
	}
	return "container " + c.status.text("name")
}

func (c container) state(name string) fields { return c.status.at("state").at(name) }
func (c container) running() bool            { return c.state("running") != nil }
func (c container) failed() bool             { return c.state("terminated").number("exitCode") != 0 }

// problem reports what is wrong with a container of a pod that has not ended.
func (c container) problem() (Status, bool) {
	if c.failed() {
		return c.exit(Degraded), true
	}
	waiting, last := c.state("waiting"), c.status.at("lastState").at("terminated")
	reason, detail := waiting.text("reason"), waiting.text("message")
	switch {
	case reason == "CrashLoopBackOff" && last != nil:
		return Status{Degraded, reason, c.String() + " last " + describeExit(last)}, true
	case strings.Contains(reason, "Image"):
		return Status{Degraded, reason, explain(fmt.Sprintf("image %s of %s", c.status.text("image"), c), detail)}, true
	case reason != "" && reason != "ContainerCreating" && reason != "PodInitializing":
		return Status{Degraded, reason, explain(c.String()+" cannot start", detail)}, true
	case c.running() && !c.status.flag("ready") && last.number("exitCode") != 0:
		// Between two crashes a container runs for a moment, which should not hide the loop.
		return Status{Degraded, "Restarted", c.String() + " is not ready and last " + describeExit(last)}, true
	default:
		return Status{}, false
	}
}

func (c container) exit(state State) Status {
	terminated := c.state("terminated")
	return Status{state, cmp.Or(terminated.text("reason"), "Error"), c.String() + " " + describeExit(terminated)}
}

func describeExit(terminated fields) string {
	s := fmt.Sprintf("ended with exit code %d", terminated.number("exitCode"))
	if reason := terminated.text("reason"); reason != "" && reason != "Error" {
		s += " (" + reason + ")"
	}
	return explain(s, strings.TrimSpace(terminated.text("message")))
}
