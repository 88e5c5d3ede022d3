package judge

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// stoppedLabel is on no node, and is selected by a DaemonSet that has been stopped.
const stoppedLabel = "deploykit.io/stopped"

// StillRunning returns the owners' workloads that have a pod, and their CronJobs that are not suspended. A shared object
// has no owner's mark, and a kept one may no longer be any owner's.
func StillRunning(world witness.World) (findings []Finding) {
	runs := func(pod *corev1.Pod) bool { return pod.Spec.RestartPolicy == corev1.RestartPolicyAlways }
	for _, o := range world.Sorted() {
		switch {
		case MarkOf(o).Owner == "" || IsKept(o):
		case o.GetKind() == "CronJob" && o.Field("spec", "suspend") != true:
			findings = append(findings, find(HibernationStops, o.Key(), "is not suspended, although the owner says that it is hibernated"))
		case hasPod(o.Key(), world, runs), isWorkload(o) && o.Int("spec", "replicas") > 0:
			findings = append(findings, find(HibernationStops, o.Key(), "has not stopped, although the owner says that it is hibernated"))
		}
	}
	return findings
}

// judgeResumption is about an episode in which nothing happens but a hibernation or its end.
func (h *History) judgeResumption(e *Episode, c witness.Change) []Finding {
	if o := c.Latest(); e.Resumes && c.Before == nil && IsRun(o) && h.op.isDeclared(o) {
		return []Finding{find(NothingRepeats, o.Key(), "was run again after a hibernation")}
	}
	return nil
}

// changesTemplate does not count that a DaemonSet is stopped or started.
func changesTemplate(c witness.Change) bool {
	if c.Before.Text("spec", "template") == c.After.Text("spec", "template") {
		return false
	}
	_, wasStopped := templateOf(c.Before).Spec.NodeSelector[stoppedLabel]
	_, isStopped := templateOf(c.After).Spec.NodeSelector[stoppedLabel]
	return wasStopped == isStopped || !maps.Equal(templateFields(c.Before), templateFields(c.After))
}

func templateFields(workload *witness.Object) fields {
	f := fields{}
	f.add("template", workload.Field("spec", "template"))
	delete(f, pathTo("template.spec.nodeSelector", stoppedLabel))
	return f
}
