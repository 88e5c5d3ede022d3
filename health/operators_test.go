package health_test

import "testing"

func TestGatewayAPI(t *testing.T) {
	const (
		group      = "gateway.networking.k8s.io/v1"
		accepted   = `{type: Accepted, status: "True"}`
		programmed = accepted + `, {type: Programmed, status: "True"}`
		twoParents = `metadata: {namespace: n}, spec: {parentRefs: [{name: a}, {name: b}]}, `
		byA        = `{parentRef: {name: a, namespace: n, kind: Gateway}, conditions: [` + accepted + `]}`
		byB        = `{parentRef: {name: b}, conditions: [` + accepted + `]}`
	)
	run(t, group, "GatewayClass", []testCase{{"refused", withConditions(`{type: Accepted, status: "False", reason: InvalidParameters}`), "Degraded InvalidParameters"}})
	run(t, group, "ReferenceGrant", []testCase{{"has no status", ``, "Healthy"}})
	run(t, group, "Gateway", []testCase{
		{"as its CRD defaults it", withConditions(`{type: Accepted, status: Unknown, reason: Pending}, {type: Programmed, status: Unknown, reason: Pending}`), "Progressing Pending"},
		{"programmed", withConditions(programmed), "Healthy"},
		{"no address", withConditions(accepted + `, {type: Programmed, status: "False", reason: AddressNotAssigned}`), "Degraded AddressNotAssigned"},
		{"no client certificate", withConditions(programmed + `, {type: ResolvedRefs, status: "False", reason: InvalidClientCertificateRef}`), "Degraded InvalidClientCertificateRef"},
		{"some listeners are invalid", withConditions(`{type: Accepted, status: "True", reason: ListenersNotValid}, {type: Programmed, status: "True"}`), "Degraded ListenersNotValid"},
		{"a listener conflicts", `status: {conditions: [` + programmed + `], listeners: [{name: web, conditions: [{type: Conflicted, status: "True", message: port}]}]}`, "Degraded Conflicted: listener web: port"},
	})
	run(t, group, "HTTPRoute", []testCase{
		{"all parents accept", twoParents + `status: {parents: [` + byA + `, ` + byB + `]}`, "Healthy"},
		{"a parent is silent", twoParents + `status: {parents: [` + byA + `]}`, "Progressing NotAccepted: parent b"},
		{"a former parent", twoParents + `status: {parents: [` + byA + `, ` + byB + `, {parentRef: {name: c}, conditions: [{type: Accepted, status: "False"}]}]}`, "Healthy"},
		{"no backend", `status: {parents: [{parentRef: {name: a}, conditions: [` + accepted + `, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}`, "Degraded BackendNotFound: parent a"},
		{"stale", `metadata: {generation: 2}, status: {parents: [{conditions: [{type: Accepted, status: "True", observedGeneration: 1}]}]}`, "Progressing NotObserved"},
		{"a dropped rule", `status: {parents: [{parentRef: {name: a}, conditions: [` + accepted + `, {type: PartiallyInvalid, status: "True"}]}]}`, "Degraded PartiallyInvalid: parent a"},
		{"attached to nothing", `spec: {rules: []}`, "Healthy"},
	})
}

func TestSnapshots(t *testing.T) {
	run(t, "snapshot.storage.k8s.io/v1", "VolumeSnapshot", []testCase{
		{"just created", ``, "Progressing NotReadyToUse"},
		{"an error", `status: {readyToUse: false, error: {message: no space}}`, "Degraded SnapshotError: no space"},
		{"ready", `status: {readyToUse: true}`, "Healthy"},
	})
}

func TestCertManager(t *testing.T) {
	const absent = `{type: Ready, status: "False", reason: DoesNotExist}`
	run(t, "cert-manager.io/v1", "Certificate", []testCase{
		{"not yet issuing", withConditions(absent), "Progressing DoesNotExist"},
		{"issuing", withConditions(`{type: Ready, status: "False", reason: Expired}, {type: Issuing, status: "True"}`), "Progressing Issuing"},
		{"issuing has failed", withConditions(absent + `, {type: Issuing, status: "False", reason: Failed, message: denied}`), "Degraded Failed: denied"},
		{"valid during a renewal", withConditions(isReady + `, {type: Issuing, status: "True"}`), "Healthy"},
	})
	run(t, "cert-manager.io/v1", "CertificateRequest", []testCase{
		{"pending", withConditions(`{type: Ready, status: "False", reason: Pending}`), "Progressing"},
		{"denied", withConditions(`{type: Denied, status: "True"}`), "Failed Denied"},
	})
	run(t, "cert-manager.io/v1", "Issuer", []testCase{{"no account", withConditions(`{type: Ready, status: "False", reason: ErrRegisterACMEAccount}`), "Degraded"}})
	run(t, "acme.cert-manager.io/v1", "Order", []testCase{
		{"ready is not yet valid", `status: {state: ready}`, "Progressing"},
		{"valid", `status: {state: valid}`, "Healthy"},
		{"invalid", `status: {state: invalid}`, "Failed Invalid"},
	})
}

func TestPrometheusOperator(t *testing.T) {
	run(t, "monitoring.coreos.com/v1", "ServiceMonitor", []testCase{
		{"nothing fills its status", ``, "Healthy"},
		{"rejected", `status: {bindings: [{conditions: [{type: Accepted, status: "False", reason: InvalidConfiguration}]}]}`, "Degraded InvalidConfiguration"},
	})
	run(t, "monitoring.coreos.com/v1", "Prometheus", []testCase{
		{"available", withConditions(`{type: Available, status: "True"}, {type: Reconciled, status: "True"}`), "Healthy"},
		{"rolling", withConditions(`{type: Available, status: Degraded, reason: SomePodsNotReady}`), "Progressing SomePodsNotReady"},
		{"not reconciled", withConditions(`{type: Available, status: "True"}, {type: Reconciled, status: "False", reason: ReconciliationFailed}`), "Degraded"},
		{"paused", `spec: {paused: true}`, "Suspended"},
	})
}

func TestCrossplane(t *testing.T) {
	const synced = `{type: Synced, status: "True"}`
	run(t, "apiextensions.crossplane.io/v1", "Composition", []testCase{{"nothing fills its status", ``, "Healthy"}})
	run(t, "aws.upbound.io/v1beta1", "ProviderConfig", []testCase{{"nothing fills its status", ``, "Healthy"}})
	run(t, "apiextensions.crossplane.io/v1", "CompositeResourceDefinition", []testCase{
		{"its claim is not offered", `spec: {claimNames: {kind: A}}, ` + withConditions(`{type: Established, status: "True"}`), "Progressing NotOffered"},
	})
	run(t, "pkg.crossplane.io/v1", "Provider", []testCase{{"only installed", withConditions(`{type: Installed, status: "True"}`), "Progressing NotHealthy"}})
	run(t, "s3.aws.upbound.io/v1beta1", "Bucket", []testCase{
		{"only synced", withConditions(synced), "Progressing NotReady"},
		{"ready", withConditions(synced + `, ` + isReady), "Healthy"},
		{"an update fails", withConditions(isReady + `, {type: Synced, status: "False", reason: ReconcileError}`), "Degraded ReconcileError"},
		{"paused", withConditions(`{type: Synced, status: "False", reason: ReconcilePaused}`), "Suspended"},
	})
}

func TestFlux(t *testing.T) {
	run(t, "source.toolkit.fluxcd.io/v1", "HelmRepository", []testCase{
		{"of type oci", `spec: {type: oci}`, "Healthy"},
		{"as its CRD defaults it", `metadata: {generation: 1}, status: {observedGeneration: -1}`, "Progressing NotObserved"},
	})
	run(t, "notification.toolkit.fluxcd.io/v1beta3", "Alert", []testCase{{"has no status", ``, "Healthy"}})
	run(t, "helm.toolkit.fluxcd.io/v2", "HelmRelease", []testCase{
		{"trying again", `metadata: {generation: 1}, status: {observedGeneration: -1, conditions: [{type: Reconciling, status: "True"}, {type: Ready, status: "False", reason: InstallFailed, observedGeneration: 1}]}`, "Degraded InstallFailed"},
		{"a dependency", withConditions(`{type: Ready, status: "False", reason: DependencyNotReady}`), "Progressing"},
		{"stalled", withConditions(`{type: Stalled, status: "True", reason: RetriesExceeded}`), "Failed RetriesExceeded"},
		{"ready", withConditions(isReady), "Healthy"},
		{"suspended", `spec: {suspend: true}`, "Suspended"},
	})
}
