package health_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/health"
)

const isReady = `{type: Ready, status: "True"}`

func withConditions(conditions string) string { return `status: {conditions: [` + conditions + `]}` }

func TestConventionsOfFields(t *testing.T) {
	run(t, "example.com/v1", "Database", []testCase{
		{"a bad phase is no more than Degraded", `status: {phase: Failed, message: no space}`, `Degraded Failed: status.phase is "Failed": no space`},
		{"any spelling", `status: {clusterState: UPGRADE_FAILED}`, `Degraded UpgradeFailed: status.clusterState is`},
		{"a colour", `status: {health: yellow}`, `Progressing Yellow`},
		{"a warning", `status: {health: HEALTH_WARN}`, `Degraded HealthWarn`},
		{"a verb that we have never seen", `status: {state: Rebalancing}`, `Progressing Rebalancing`},
		{"finished work", `status: {state: ProvisioningSucceeded}`, `Healthy`},
		{"a sentence", `status: {phase: Waiting for the instances to become ready}`, `Progressing`},
		{"a negated goal", `status: {compliant: NonCompliant}`, `Progressing`},
		{"negated trouble", `status: {state: NoErrors}`, `Healthy`},
		{"nothing to do", `status: {migrationState: NotRequired}`, `Healthy`},
		{"running", `status: {phase: Running}`, `Healthy`},
		{"the past", `status: {phase: Running, previousPhase: Failed, history: [{conditions: [{type: Failed, status: "True"}]}]}`, `Healthy`},
		{"a flag", `status: {ready: false, id: a}`, `Progressing NotReady: status.ready is false`},
		{"an error", `status: {error: {message: no space}}`, `Degraded Error: status.error is set: no space`},
		{"the gravest counts", `status: {phase: Pending, state: Error}`, `Degraded`},
		{"a nested summary", `status: {jobStatus: {state: FAILING}}`, `Degraded Failing: status.jobStatus.state`},
		{"a copy of something else", `status: {backups: [{phase: Failed}]}`, `Healthy`},
		{"too few replicas", `spec: {replicas: 3}, status: {readyReplicas: 2}`, `Progressing ReplicasNotReady: status.readyReplicas is 2 of 3`},
		{"old replicas", `spec: {replicas: 3}, status: {replicas: 4, updatedReplicas: 3}`, `Progressing ReplicasNotReady`},
		{"a generation as text", `metadata: {generation: 2}, status: {observedGeneration: "1"}`, `Progressing NotObserved`},
		{"odd types", `status: {phase: [1], state: {"": 1}, "": x, conditions: [{}, {type: 3}, x], parents: x}`, `Healthy`},
	})
	run(t, "example.com/v1", "DatabaseBackup", []testCase{{"a run is not done", `status: {phase: Running}`, `Progressing Running`}})
}

func TestAPhaseMustBeKnownToMeanHealth(t *testing.T) {
	run(t, "example.com/v1", "Database", []testCase{
		{"an unknown phase", `status: {phase: Bootstrap}`, `Progressing UnknownPhase: status.phase is "Bootstrap"`},
		{"beside a known word", `status: {state: Stopped, health: green}`, `Progressing UnknownPhase: status.state`},
		{"a negation of what we do not know", `status: {phase: NoQuorum}`, `Progressing UnknownPhase`},
		{"no word at all", `status: {phase: "3"}`, `Progressing UnknownPhase`},
		{"a longer name", `status: {clusterState: Split}`, `Progressing UnknownPhase`},
		{"nested", `status: {health: {status: Split}}`, `Progressing UnknownPhase: status.health.status`},
		{"a detail", `status: {phase: Active, replicationState: Async}`, `Healthy`},
		{"a condition is evidence", `status: {phase: Primary, conditions: [` + isReady + `]}`, `Healthy`},
		{"a sentence", `status: {phase: Cluster in healthy state}`, `Healthy`},
		{"killed", `status: {phase: OOMKilled}`, `Degraded`},
	})
}

func TestConventionsOfCounts(t *testing.T) {
	run(t, "example.com/v1", "Database", []testCase{
		{"members", `status: {members: 3, readyMembers: 0}`, `Progressing ReplicasNotReady: status.readyMembers is 0 of 3`},
		{"all members", `status: {members: 3, readyMembers: 3}`, `Healthy`},
		{"wanted by the spec", `spec: {size: 3}, status: {nodesReady: 2}`, `Progressing ReplicasNotReady`},
		{"a total", `status: {totalShards: 3, healthyShards: 2}`, `Progressing ReplicasNotReady`},
		{"a bare count", `spec: {instances: 3}, status: {ready: 1}`, `Progressing ReplicasNotReady`},
		{"a fraction", `status: {ready: 1/3}`, `Progressing ReplicasNotReady: status.ready is 1 of 3`},
		{"spare capacity", `status: {addresses: 9, availableAddresses: 2}`, `Healthy`},
	})
}

func TestConventionsOfPauses(t *testing.T) {
	run(t, "example.com/v1", "Database", []testCase{
		{"before any status", `spec: {paused: true}`, `Suspended Suspended: spec.paused is set`},
		{"an annotation", `metadata: {annotations: {example.com/paused: "true"}}, ` + withConditions(isReady), `Suspended`},
		{"an annotation that is off", `metadata: {annotations: {example.com/paused: "false"}}, ` + withConditions(isReady), `Healthy`},
		{"a condition", withConditions(isReady + `, {type: Paused, status: "True"}`), `Suspended`},
		{"a phase", `status: {phase: paused}`, `Suspended Paused`},
	})
}

func TestConventionsOfConditions(t *testing.T) {
	run(t, "example.com/v1", "Database", []testCase{
		{"a goal", withConditions(`{type: TLSReady, status: "False", message: soon}`), `Progressing NotTLSReady: status.conditions[TLSReady] is "False": soon`},
		{"a goal with a bad reason", withConditions(`{type: Synced, status: "False", reason: ApplyError}`), `Degraded ApplyError`},
		{"an alarm", withConditions(isReady + `, {type: HasErrors, status: "True"}`), `Degraded HasErrors`},
		{"a silent alarm", withConditions(`{type: HasErrors, status: "False"}, {type: Paused, status: "False"}`), `Healthy`},
		{"an alarm without a status", withConditions(`{type: ComparisonError}`), `Degraded`},
		{"not ready", withConditions(`{type: NotReady, status: "True"}`), `Progressing`},
		{"ready but not synced", withConditions(isReady + `, {type: Synced, status: "False"}`), `Progressing NotSynced`},
		{"ready without a part", withConditions(isReady + `, {type: BackupReady, status: "False"}, {type: Active, status: "False"}`), `Healthy`},
		{"ready but upgrading", withConditions(isReady + `, {type: Upgrading, status: "True"}`), `Progressing Upgrading`},
		{"progress that has ended", withConditions(`{type: Available, status: "True"}, {type: Progressing, status: "True", reason: NewReplicaSetAvailable}`), `Healthy`},
		{"progress that has stopped", withConditions(`{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}`), `Degraded`},
		{"complete by failing", withConditions(`{type: Complete, status: "True", reason: JobFailed}`), `Degraded`},
		{"Ansible at work", withConditions(`{type: Running, status: "True", reason: Running, message: Running reconciliation}`), `Progressing`},
		{"Ansible at rest", withConditions(`{type: Running, status: "True", reason: Successful, message: Awaiting next reconciliation}`), `Healthy`},
		{"scaled to zero", `spec: {replicas: 0}, ` + withConditions(`{type: Available, status: "False"}`), `Healthy`},
		{"all are stale", `metadata: {generation: 2}, ` + withConditions(`{type: Synced, status: "True", observedGeneration: 1}`), `Progressing NotObserved`},
		{"in a list", `status: {ancestors: [{conditions: [{type: Accepted, status: "False", reason: Conflicted}]}]}`, `Degraded Conflicted: status.ancestors[0].conditions[Accepted]`},
	})
}

func TestShortRules(t *testing.T) {
	database := func(status map[string]any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"generation": 2}, "status": status}}
	}
	online := func(status string) map[string]any {
		return map[string]any{"conditions": []any{map[string]any{"type": "Online", "status": status}}}
	}
	assert.Equal(t, health.Healthy, health.Condition("Online")(database(online("True"))).State)
	assert.Equal(t, "NotOnline", health.Condition("Online")(database(online("False"))).Reason)
	assert.Equal(t, "the condition Seeded has not been reported", health.Condition("Online", "Seeded")(database(online("True"))).Message)

	up := health.Phase("Up", "Idle")
	assert.Equal(t, health.Healthy, up(database(map[string]any{"phase": "Idle"})).State)
	assert.Equal(t, "NotObserved", up(database(map[string]any{"phase": "Up", "observedGeneration": 1})).Reason)
	assert.Equal(t, health.Degraded, up(database(map[string]any{"phase": "Crashed"})).State)
	assert.Equal(t, `status.phase is "", not Up or Idle`, up(database(nil)).Message)
}
