package health

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// operatorRules has the exact rules for the kinds of well-known operators. A group also stands for its subgroups, and
// no kinds for all. The first row that fits decides.
var operatorRules = []struct {
	group, kinds string
	rule         rule
}{
	{"gateway.networking.k8s.io", "GatewayClass", awaits("Accepted")},
	{"gateway.networking.k8s.io", "Gateway ListenerSet", gateway},
	{"gateway.networking.k8s.io", "GRPCRoute HTTPRoute TCPRoute TLSRoute UDPRoute", route},
	{"gateway.networking.k8s.io", "BackendTLSPolicy", attachment("ancestors")},
	{"gateway.networking.k8s.io", "ReferenceGrant", exists},

	{"snapshot.storage.k8s.io", "VolumeSnapshot VolumeSnapshotContent", snapshot},
	{"snapshot.storage.k8s.io", "VolumeSnapshotClass", exists},
	{"groupsnapshot.storage.k8s.io", "VolumeGroupSnapshot VolumeGroupSnapshotContent", snapshot},
	{"groupsnapshot.storage.k8s.io", "VolumeGroupSnapshotClass", exists},

	{"cert-manager.io", "Certificate", certificate},
	{"cert-manager.io", "CertificateRequest", certificateRequest},
	{"cert-manager.io", "ClusterIssuer Issuer", awaits("Ready")},
	{"acme.cert-manager.io", "Challenge Order", acmeState},

	{"monitoring.coreos.com", "Alertmanager Prometheus PrometheusAgent ThanosRuler", monitoringServer},
	{"monitoring.coreos.com", "AlertmanagerConfig PodMonitor Probe PrometheusRule ScrapeConfig ServiceMonitor", attachment("bindings")},

	{"apiextensions.crossplane.io", "CompositeResourceDefinition", compositeDefinition},
	{"apiextensions.crossplane.io", "Composition CompositionRevision EnvironmentConfig", exists},
	{"pkg.crossplane.io", "Configuration Function Provider", awaits("Installed", "Healthy")},
	{"pkg.crossplane.io", "ControllerConfig DeploymentRuntimeConfig ImageConfig", exists},
	{"crossplane.io", providerSettings, exists},
	{"crossplane.io", "", managedResource},
	{"upbound.io", providerSettings, exists},
	{"upbound.io", "", managedResource},

	{"notification.toolkit.fluxcd.io", "Alert Provider", fluxNotification},
	{"source.toolkit.fluxcd.io", "HelmRepository", helmRepository},
	{"toolkit.fluxcd.io", "", fluxObject},
}

const providerSettings = "ClusterProviderConfig ProviderConfig ProviderConfigUsage StoreConfig"

func operatorRule(kind schema.GroupKind) rule {
	for _, row := range operatorRules {
		inGroup := kind.Group == row.group || strings.HasSuffix(kind.Group, "."+row.group)
		if inGroup && (row.kinds == "" || slices.Contains(strings.Fields(row.kinds), kind.Kind)) {
			return row.rule
		}
	}
	return nil
}

func exists(fields) Status { return healthy }

// awaits returns the rule that the conditions are all True.
func awaits(conditionTypes ...string) rule {
	return func(obj fields) Status {
		if isBlank(obj["status"]) {
			return noStatus
		}
		if obj.outdated(obj.at("status")) {
			return unobserved
		}
		return allTrue(obj, obj.at("status"), conditionTypes...)
	}
}

// allTrue judges the conditions of a report, which is the object's status or a part of it. One that is False is
// Degraded, unless its reason says that work is going on.
func allTrue(obj, report fields, conditionTypes ...string) Status {
	verdict := healthy
	for _, name := range conditionTypes {
		switch c := report.ownCondition(name); {
		case c == nil:
			verdict = graver(verdict, progressing("Not"+name, "the condition %s has not been reported", name))
		case obj.outdated(fields(c)):
			verdict = graver(verdict, unobserved)
		case c.isTrue():
		case c.status() == "Unknown", phraseOf(c.reason()).isAtWork():
			verdict = graver(verdict, c.as(Progressing))
		default:
			verdict = graver(verdict, c.as(Degraded))
		}
	}
	return verdict
}

// reported returns those of the condition types that a report has.
func reported(report fields, conditionTypes ...string) []string {
	return slices.DeleteFunc(conditionTypes, func(name string) bool { return report.ownCondition(name) == nil })
}

func snapshot(obj fields) Status {
	switch status := obj.at("status"); {
	case status.flag("readyToUse"):
		return healthy
	case status.at("error") != nil: // The snapshot controller keeps trying.
		return Status{Degraded, "SnapshotError", cmp.Or(status.at("error").text("message"), "status.error is set")}
	default:
		return Status{Progressing, "NotReadyToUse", "the snapshot is not ready to use"}
	}
}

func monitoringServer(obj fields) Status {
	if obj.at("spec").flag("paused") {
		return Status{Suspended, "Paused", "spec.paused is set"}
	}
	if c := obj.condition("Available"); c != nil && !c.isTrue() && !obj.condition("Reconciled").isFalse() && !obj.outdated(fields(c)) {
		return c.as(Progressing) // It is False or Degraded during each start and rollout.
	}
	if isBlank(obj["status"]) || obj.condition("Available") != nil {
		return awaits(append(reported(obj.at("status"), "Reconciled"), "Available")...)(obj)
	}
	return byConvention("", obj) // Early releases report only counts of pods.
}
