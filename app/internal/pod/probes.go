package pod

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
)

const (
	probePeriodSeconds = 10
	// startFailures allows half an hour. Liveness gets as long, since many applications set their state to
	// ready before they open their port.
	startFailures = 180
	// upgradeFailures allows three hours, for migrating data.
	upgradeFailures = 1080

	readinessPeriodSeconds = 3
	readinessFailures      = 3
)

// addProbes sets those that the image's Deployment has not. Merged, a probe would have two handlers.
func (v *Values) addProbes(c *corev1.Container) {
	probe := func(handler corev1.ProbeHandler, period, failures int32) *corev1.Probe {
		return &corev1.Probe{ProbeHandler: handler, PeriodSeconds: period, TimeoutSeconds: period, FailureThreshold: failures}
	}
	if v.Details.ReadyState != "" {
		compare := &corev1.ExecAction{Command: []string{"sh", "-c", `[ "$(doguctl state)" = "$1" ]`, "sh", pods.Literal(v.Details.ReadyState)}}
		c.StartupProbe = cmp.Or(c.StartupProbe, probe(corev1.ProbeHandler{Exec: compare}, probePeriodSeconds, v.StartupFailures))
	}
	if check := v.Descriptor.FirstCheck("http"); check != nil {
		get := &corev1.HTTPGetAction{Port: intstr.FromInt32(check.Port), Path: cmp.Or(check.Path, "/")}
		c.ReadinessProbe = cmp.Or(c.ReadinessProbe, probe(corev1.ProbeHandler{HTTPGet: get}, readinessPeriodSeconds, readinessFailures))
	}
	if check := v.Descriptor.FirstCheck("tcp"); check != nil {
		open := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(check.Port)}}
		c.LivenessProbe = cmp.Or(c.LivenessProbe, probe(open, probePeriodSeconds, startFailures))
		// Without a readiness probe, "installed" would only mean "started".
		c.ReadinessProbe = cmp.Or(c.ReadinessProbe, probe(open, readinessPeriodSeconds, readinessFailures))
	}
}

// StartupFailures returns the startup probe's threshold. A version keeps that of its upgrade, since
// lowering it afterwards would restart the pod.
func StartupFailures(wanted *descriptor.Descriptor, details descriptor.Details, installed *descriptor.Descriptor, live *appsv1.Deployment) int32 {
	template := &live.Spec.Template
	cameByUpgrade := template.Labels[stored.AppVersionLabel] == wanted.Version.String() && slices.ContainsFunc(template.Spec.Containers, func(c corev1.Container) bool {
		return c.StartupProbe != nil && c.StartupProbe.FailureThreshold == upgradeFailures
	})
	if details.ReadyState != "" && (cameByUpgrade || wanted.Replaces(installed)) {
		return upgradeFailures
	}
	return startFailures
}
