package restic

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/sidecar"
)

// restic applies a keep policy to each host apart, and takes the pod's name for the host. So without a host that lasts,
// no snapshot is ever dropped. The variable also narrows "forget" and "latest", so only containers that back up get it.
const hostVariable = "RESTIC_HOST"

// setHost reports whether the container has got the host. It has not if that is empty, or if the user names one.
func (c *Container) setHost(container *corev1.Container, host string) bool {
	namesHost := func(arg string) bool { return strings.Contains(arg, "--host") || strings.HasPrefix(arg, "-H") }
	if host == "" || slices.ContainsFunc(slices.Concat(c.Command, c.Args), namesHost) ||
		slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == hostVariable }) {
		return false
	}
	container.Env = append(container.Env, corev1.EnvVar{Name: hostVariable, Value: host})
	return true
}

func (c *Container) setHostFor(container *corev1.Container, workload sidecar.Workload) {
	switch name := pods.Literal(workload.Name); workload.Kind {
	case "StatefulSet": // The pod's name lasts.
	case "Pod", "ReplicaSet", "Job": // The name may not last, and nothing else tells one application from another.
	case "DaemonSet":
		if c.setHost(container, name+"-$(RESTIC_NODE_NAME)") {
			container.Env = slices.Insert(container.Env, len(container.Env)-1, podField("RESTIC_NODE_NAME", "spec.nodeName"))
		}
	default:
		c.setHost(container, name)
	}
}

// defaultHost is empty unless the Job backs up.
func (j *Job) defaultHost() string {
	isBackup := slices.Contains(slices.Concat(j.Command, j.Args), "backup")
	switch {
	case j.RestoreSnapshot != "", !isBackup && len(j.Command) == 0:
		return ""
	case j.Claim != "":
		return j.Claim
	case isBackup && len(j.Command) == 0:
		// Two dumps with one host and file name would drop each other's snapshots.
		identity := slices.Clone(j.Args)
		for _, variable := range j.Env {
			identity = append(identity, variable.String())
		}
		return "job-" + names.Digest(identity...)[:8]
	default:
		return ""
	}
}
