package health_test

import "testing"

const stale = `metadata: {generation: 2}, status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}`

func TestWorkloads(t *testing.T) {
	const quota = `{type: ReplicaFailure, status: "True", reason: FailedCreate, message: over quota}`
	run(t, "apps/v1", "Deployment", []testCase{
		{"rolled out", `status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}`, "Healthy"},
		{"scaled to zero", `spec: {replicas: 0}`, "Healthy"},
		{"just created", ``, "Progressing"},
		{"an earlier success does not count", stale, "Progressing NotObserved"},
		{"the old pod hides a bad new image", `status: {replicas: 2, updatedReplicas: 1, availableReplicas: 1}`, "Progressing Updating: old pods"},
		{"surplus pods", `status: {replicas: 2, updatedReplicas: 2, availableReplicas: 2}`, "Progressing ScalingDown"},
		{"paused", `spec: {paused: true}`, "Suspended"},
		{"pods are refused", `status: {conditions: [` + quota + `]}`, "Degraded FailedCreate: over quota"},
		{"the deadline keeps the cause", `status: {conditions: [` + quota + `, {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: late}]}`, "Degraded ProgressDeadlineExceeded: late: over quota"},
		{"being deleted", `metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}, spec: {replicas: 0}`, "Progressing Terminating"},
	})
	run(t, "apps/v1", "ReplicaSet", []testCase{
		{"available", `status: {replicas: 1, availableReplicas: 1}`, "Healthy"},
		{"stale", stale, "Progressing NotObserved"},
		{"pods are refused", `status: {conditions: [` + quota + `]}`, "Degraded FailedCreate"},
	})
	run(t, "apps/v1", "StatefulSet", []testCase{
		{"rolled out", `status: {readyReplicas: 1, updatedReplicas: 1, currentRevision: a, updateRevision: a}`, "Healthy"},
		{"stale", stale, "Progressing NotObserved"},
		{"old pods are ready", `status: {readyReplicas: 1}`, "Progressing Updating"},
		{"the revision is not current", `status: {readyReplicas: 1, updatedReplicas: 1, currentRevision: a, updateRevision: b}`, "Progressing Updating"},
		{"ready too briefly", `spec: {minReadySeconds: 9}, status: {readyReplicas: 1, updatedReplicas: 1}`, "Progressing PodsNotReady"},
		{"a partition keeps old pods", `spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {readyReplicas: 3, updatedReplicas: 1, currentRevision: a, updateRevision: b}`, "Healthy"},
		{"OnDelete still needs ready pods", `spec: {updateStrategy: {type: OnDelete}}, status: {replicas: 1}`, "Progressing PodsNotReady"},
		{"OnDelete awaits no rollout", `spec: {updateStrategy: {type: OnDelete}}, status: {readyReplicas: 1}`, "Healthy"},
	})
	run(t, "apps/v1", "DaemonSet", []testCase{
		{"just created", ``, "Progressing NotObserved"},
		{"no node matches", `status: {observedGeneration: 1}`, "Healthy"},
		{"old pods", `status: {desiredNumberScheduled: 2, numberAvailable: 2}`, "Progressing Updating"},
		{"unavailable", `status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2}`, "Progressing PodsNotReady"},
		{"OnDelete awaits no rollout", `spec: {updateStrategy: {type: OnDelete}}, status: {desiredNumberScheduled: 2, numberAvailable: 2}`, "Healthy"},
	})
}

func TestJobs(t *testing.T) {
	run(t, "batch/v1", "Job", []testCase{
		{"just created", ``, "Progressing Pending"},
		{"running is not done", `status: {active: 1}`, "Progressing Running"},
		{"keeps retrying", `status: {active: 1, failed: 2}`, "Degraded Retrying: pods: 2 failed"},
		{"done after retries", `spec: {suspend: true}, status: {failed: 2, conditions: [{type: Complete, status: "True"}]}`, "Healthy"},
		{"pods still stopping", `status: {failed: 1, conditions: [{type: SuccessCriteriaMet, status: "True"}]}`, "Progressing Finishing"},
		{"failed", `status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}`, "Failed BackoffLimitExceeded"},
		{"bound to fail", `status: {conditions: [{type: FailureTarget, status: "True", reason: DeadlineExceeded}]}`, "Failed DeadlineExceeded"},
		{"suspended", `spec: {suspend: true}`, "Suspended"},
	})
	run(t, "batch/v1", "CronJob", []testCase{
		{"never ran", ``, "Healthy"},
		{"the last run failed", `status: {lastScheduleTime: "2026-01-02T00:00:00Z", lastSuccessfulTime: "2026-01-01T00:00:00Z"}`, "Healthy"},
		{"suspended", `spec: {suspend: true}`, "Suspended"},
	})
}

func TestPodsNameTheirTrouble(t *testing.T) {
	const (
		ready   = `conditions: [{type: Ready, status: "True"}]`
		sidecar = `spec: {restartPolicy: Never, initContainers: [{name: side, restartPolicy: Always}]}`
	)
	run(t, "v1", "Pod", []testCase{
		{"ready", `status: {phase: Running, ` + ready + `}`, "Healthy"},
		{"succeeded", `status: {phase: Succeeded}`, "Healthy"},
		{"not ready", `status: {phase: Running, containerStatuses: [{name: a}, {name: b, ready: true}]}`, "Progressing NotReady: containers not ready: a"},
		{"starting", `status: {phase: Pending, containerStatuses: [{name: a, state: {waiting: {reason: ContainerCreating}}}]}`, "Progressing ContainerCreating: container a"},
		{"initializing", `status: {phase: Pending, initContainerStatuses: [{name: a, state: {running: {}}}]}`, "Progressing Initializing: init container a"},
		{"bad image", `status: {containerStatuses: [{name: a, image: x, state: {waiting: {reason: ImagePullBackOff, message: denied}}}]}`, "Degraded ImagePullBackOff: image x of container a: denied"},
		{"missing Secret", `status: {containerStatuses: [{name: a, state: {waiting: {reason: CreateContainerConfigError, message: no secret}}}]}`, "Degraded CreateContainerConfigError: container a cannot start: no secret"},
		{"init crash loop", `status: {initContainerStatuses: [{name: a, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}`, "Degraded CrashLoopBackOff: init container a last ended with exit code 137 (OOMKilled)"},
		{"between two crashes", `status: {phase: Running, containerStatuses: [{name: a, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]}`, "Degraded Restarted"},
		{"recovered from a crash", `status: {phase: Running, ` + ready + `, containerStatuses: [{name: a, ready: true, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]}`, "Healthy"},
		{"unschedulable", `status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no cpu}]}`, "Degraded Unschedulable: no cpu"},
		{"held back on purpose", `status: {conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]}`, "Progressing SchedulingGated"},
		{"evicted", `status: {phase: Failed, reason: Evicted, message: disk full}`, "Failed Evicted: disk full"},
		{"a killed sidecar is not the cause", sidecar + `, status: {phase: Failed, initContainerStatuses: [{name: side, state: {terminated: {exitCode: 143}}}], containerStatuses: [{name: a, state: {terminated: {exitCode: 3, message: "no bucket\n"}}}]}`, "Failed Error: container a ended with exit code 3: no bucket"},
		{"a helper never exits", sidecar + `, status: {phase: Running, ` + ready + `, initContainerStatuses: [{name: side, state: {running: {}}}], containerStatuses: [{name: a, state: {terminated: {exitCode: 0}}}, {name: helper, state: {running: {}}}]}`, "Progressing Running: containers still running: helper"},
	})
}

func TestOtherBuiltInKinds(t *testing.T) {
	const address = `status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}`
	run(t, "v1", "ConfigMap", []testCase{{"has no status", ``, "Healthy"}})
	run(t, "rbac.authorization.k8s.io/v1", "Role", []testCase{{"has no status", ``, "Healthy"}})
	run(t, "gateway.networking.k8s.io/v1", "Gateway", []testCase{{"only looks built in", ``, "Progressing NoStatus"}})
	run(t, "v1", "Namespace", []testCase{
		{"active", `status: {phase: Active}`, "Healthy"},
		{"going", `status: {phase: Terminating}`, "Progressing Terminating"},
	})
	run(t, "v1", "PersistentVolumeClaim", []testCase{
		{"bound", `status: {phase: Bound}`, "Healthy"},
		{"pending", `status: {phase: Pending}`, "Progressing Pending"},
		{"a refused growth", `status: {phase: Bound, allocatedResourceStatuses: {storage: ControllerResizeInfeasible}}`, "Degraded ControllerResizeInfeasible"},
		{"lost", `status: {phase: Lost}`, "Failed Lost"},
	})
	run(t, "v1", "PersistentVolume", []testCase{
		{"needs no claim", `status: {phase: Available}`, "Healthy"},
		{"pending", ``, "Progressing"},
		{"failed", `status: {phase: Failed}`, "Failed"},
	})
	run(t, "v1", "Service", []testCase{
		{"needs no address", ``, "Healthy"},
		{"awaits an address", `spec: {type: LoadBalancer}`, "Progressing NoAddress"},
		{"has an address", `spec: {type: LoadBalancer}, ` + address, "Healthy"},
	})
	run(t, "networking.k8s.io/v1", "Ingress", []testCase{
		{"awaits an address", ``, "Progressing NoAddress"},
		{"has an address", address, "Healthy"},
	})
	run(t, "autoscaling/v2", "HorizontalPodAutoscaler", []testCase{
		{"just created", ``, "Progressing"},
		{"active", `status: {conditions: [{type: AbleToScale, status: "True"}]}`, "Healthy"},
		{"no metrics", `status: {conditions: [{type: AbleToScale, status: "True"}, {type: ScalingActive, status: "False", reason: FailedGetResourceMetric}]}`, "Degraded FailedGetResourceMetric"},
		{"the target is at zero", `status: {conditions: [{type: ScalingActive, status: "False", reason: ScalingDisabled}]}`, "Healthy"},
	})
	run(t, "autoscaling/v1", "HorizontalPodAutoscaler", []testCase{
		{"conditions are an annotation", `metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type":"AbleToScale","status":"False","reason":"FailedGetScale"}]'}}`, "Degraded FailedGetScale"},
	})
	run(t, "policy/v1", "PodDisruptionBudget", []testCase{
		{"stale", `metadata: {generation: 1}`, "Progressing NotObserved"},
		{"met with nothing to spare", `status: {expectedPods: 1, desiredHealthy: 1, currentHealthy: 1}`, "Healthy"},
		{"created before its pods", `status: {desiredHealthy: 1}`, "Healthy"},
		{"not met", `status: {expectedPods: 2, desiredHealthy: 2, currentHealthy: 1}`, "Degraded InsufficientPods"},
		{"cannot be computed", `metadata: {generation: 1}, status: {conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed}]}`, "Degraded SyncFailed"},
	})
	run(t, "apiextensions.k8s.io/v1", "CustomResourceDefinition", []testCase{
		{"just created", ``, "Progressing NotEstablished"},
		{"established", `status: {conditions: [{type: Established, status: "True"}]}`, "Healthy"},
		{"its names are taken", `status: {conditions: [{type: NamesAccepted, status: "False", reason: KindConflict}]}`, "Failed KindConflict"},
		{"served under earlier names", `status: {conditions: [{type: NamesAccepted, status: "False"}, {type: Established, status: "True"}]}`, "Degraded"},
	})
	run(t, "apiregistration.k8s.io/v1", "APIService", []testCase{
		{"just created", ``, "Progressing NotObserved"},
		{"available", `status: {conditions: [{type: Available, status: "True"}]}`, "Healthy"},
		{"starting", `status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}`, "Progressing MissingEndpoints"},
	})
}

func TestStandardConditions(t *testing.T) {
	const ready = `{type: Ready, status: "True"}`
	run(t, "example.com/v1", "Widget", []testCase{
		{"no status yet", ``, "Progressing NoStatus"},
		{"an empty status", `status: {conditions: []}`, "Progressing NoStatus"},
		{"a status of its own design", `status: {phase: Up}`, "Healthy NoKnownCondition"},
		{"ready without a generation", `metadata: {generation: 2}, status: {conditions: [` + ready + `]}`, "Healthy"},
		{"a stale status", `metadata: {generation: 2}, status: {observedGeneration: 1, conditions: [` + ready + `]}`, "Progressing NotObserved"},
		{"a stale success", `metadata: {generation: 2}, status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`, "Progressing NotObserved"},
		{"a stale failure", `metadata: {generation: 2}, status: {conditions: [{type: Stalled, status: "True", observedGeneration: 1}]}`, "Progressing NotObserved"},
		{"not ready", `status: {conditions: [{type: Ready, status: "False", reason: Issuing, message: soon}]}`, "Progressing Issuing: soon"},
		{"unknown", `status: {conditions: [{type: Succeeded, status: Unknown}]}`, "Progressing NotSucceeded"},
		{"a run failed", `status: {conditions: [{type: Succeeded, status: "False"}]}`, "Failed"},
		{"stalled", `status: {conditions: [{type: Stalled, status: "True"}]}`, "Failed Stalled"},
		{"ready but degraded", `status: {conditions: [` + ready + `, {type: Degraded, status: "True"}]}`, "Degraded"},
		{"ready but at work", `status: {conditions: [` + ready + `, {type: Reconciling, status: "True"}]}`, "Progressing"},
		{"only progressing", `status: {conditions: [{type: Progressing, status: "True"}]}`, "Progressing"},
		{"suspended", `spec: {suspend: true}, status: {phase: Up}`, "Suspended"},
	})
}

func TestGardenerLastOperation(t *testing.T) {
	meta := func(annotations string) string {
		return `metadata: {generation: 1, annotations: {` + annotations + `}}, `
	}
	status := func(state, more string) string {
		return `status: {observedGeneration: 1, lastOperation: {type: Reconcile, state: ` + state + `, lastUpdateTime: "2026-01-01T00:00:05Z"}, ` + more + `}`
	}
	asked, askedAgain := meta(`gardener.cloud/timestamp: "2026-01-01T00:00:05.9Z"`), meta(`gardener.cloud/timestamp: "2026-01-01T00:00:06Z"`)
	const hopeless = `lastError: {description: denied, codes: [ERR_INFRA_UNAUTHORIZED]}`
	cases := []testCase{
		{"no status yet", asked, "Progressing NoStatus"},
		{"seen but not started", asked + `status: {observedGeneration: 1}`, "Progressing NoOperation"},
		{"succeeded within the request's second", asked + status("Succeeded", ""), "Healthy"},
		{"succeeded without a timestamp", meta("") + status("Succeeded", ""), "Healthy"},
		{"an earlier success", askedAgain + status("Succeeded", ""), "Progressing OperationRequested"},
		{"the annotation is not consumed", meta("gardener.cloud/operation: reconcile") + status("Succeeded", ""), "Progressing OperationRequested"},
		{"processing", asked + status("Processing", ""), "Progressing OperationProcessing"},
		{"a hopeless error", asked + status("Error", hopeless), "Failed ERR_INFRA_UNAUTHORIZED: denied"},
		{"an error that may pass", asked + status("Error", `lastError: {description: busy, codes: [ERR_RETRYABLE_INFRA_DEPENDENCIES]}`), "Degraded OperationError: busy"},
		{"an error beside a success", asked + status("Succeeded", `lastError: {description: busy}`), "Degraded"},
		{"aborted", asked + status("Aborted", ""), "Degraded OperationAborted"},
		{"an error before the annotation", meta("gardener.cloud/operation: restore") + status("Error", hopeless), "Progressing OperationRequested: operation restore is pending; last error: denied"},
		{"an error before the timestamp", askedAgain + status("Error", hopeless), "Progressing"},
		{"an error before the generation", `metadata: {generation: 2}, ` + status("Error", hopeless), "Progressing NotObserved"},
		{"an old error during a new attempt", asked + status("Processing", `lastError: {codes: [ERR_INFRA_UNAUTHORIZED], lastUpdateTime: "2026-01-01T00:00:01Z"}`), "Progressing"},
		{"an error without a time during a new attempt", asked + status("Processing", hopeless), "Progressing OperationProcessing"},
		{"a timestamp in the old format", meta(`gardener.cloud/timestamp: "2022-01-01 00:00:00 +0000 UTC"`) + status("Succeeded", ""), "Degraded InvalidTimestamp"},
		{"deletion fails", `metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}, status: {lastOperation: {type: Delete, state: Error}, ` + hopeless + `}`, "Failed"},
	}
	run(t, "core.gardener.cloud/v1beta1", "BackupEntry", cases)
	run(t, "extensions.gardener.cloud/v1alpha1", "BackupEntry", cases)
	run(t, "core.gardener.cloud/v1beta1", "Shoot", []testCase{
		{"the gravest of several errors", status("Error", `lastErrors: [{description: a}, {description: b, codes: [ERR_CONFIGURATION_PROBLEM]}]`), "Failed ERR_CONFIGURATION_PROBLEM: b"},
	})
	run(t, "example.com/v1", "Bucket", []testCase{{"embeds Gardener's status", status("Processing", ""), "Progressing"}})
}
