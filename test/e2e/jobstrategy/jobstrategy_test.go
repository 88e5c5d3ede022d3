// Package jobstrategy_test runs the job strategy operator from its manifests, with real pods.
package jobstrategy_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

const source = "../../../examples/operators/jobstrategy"

// The application's values reach the script as variables, never as its text.
const strategy = `
apiVersion: jobstrategy.examples.deploykit.io/v1alpha1
kind: Strategy
metadata: {name: %s}
spec:
  template:
    spec:
      containers:
        - name: backup
          image: %s
          command: [sh, -c, 'echo "$RELEASE to $STORAGE" >/dev/termination-log; exit "$CODE"']
          env:
            - {name: RELEASE, value: "{{ .Release.Name }} in {{ .Release.Namespace }}"}
            - {name: STORAGE, value: "{{ .Storage.Name }}"}
            - {name: CODE, value: "{{ .Values.template.metadata.labels.code }}"}
          securityContext:
            runAsUser: 1000
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
`

const backup = `
apiVersion: jobstrategy.examples.deploykit.io/v1alpha1
kind: BackupJob
metadata: {name: %[1]s}
spec:
  applicationRef: {apiGroup: apps, kind: Deployment, name: %[1]s}
  storageRef: {kind: ConfigMap, name: bucket}
  strategyRef: {apiGroup: jobstrategy.examples.deploykit.io, kind: Strategy, name: %[2]s}
`

const application = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: 0
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s, code: "%[2]d"}}
    spec: {containers: [{name: app, image: never-run}]}
`

func TestOneJobSucceedsAnotherFailsAndEditingTheApplicationRerunsNeither(t *testing.T) {
	c := harness.Connect(t)
	image := c.Image(t, harness.Build(t, source), "sh")
	c.InstallCRDs(t, source+"/config/crds")
	c.Install(t, "jobstrategy-operator:dev", image, source+"/config/operator.yaml", source+"/config/role.yaml", source+"/config/references.yaml")
	namespace := c.Namespace(t)
	t.Cleanup(func() {
		// While the operator is still there to release them.
		_, err := c.Try(context.WithoutCancel(t.Context()), "", "--namespace", namespace, "delete", "backupjobs", "--all")
		assert.NoError(t, err)
		_, err = c.Try(context.WithoutCancel(t.Context()), "", "delete", "strategies.jobstrategy.examples.deploykit.io", namespace)
		assert.NoError(t, err)
	})
	c.Apply(t, namespace, fmt.Sprintf(strategy, namespace, image))
	c.Kubectl(t, "--namespace", namespace, "create", "configmap", "bucket")

	const outcome = "{.status.phase} {.status.exitCode}"
	for name, code := range map[string]int{"good": 0, "bad": 7} {
		c.Apply(t, namespace, fmt.Sprintf(backup, name, namespace))
		c.AwaitField(t, namespace, "backupjob/"+name, "{.status.conditions[0].reason}", "ApplicationMissing")
		c.Apply(t, namespace, fmt.Sprintf(application, name, code))
	}
	c.AwaitField(t, namespace, "backupjob/good", outcome, "Succeeded 0")
	c.AwaitField(t, namespace, "backupjob/bad", outcome, "Failed 7")
	assert.Equal(t, "deployment-good in "+namespace+" to configmap-bucket", c.Field(t, namespace, "backupjob/good", "{.status.message}"))
	assert.NotEmpty(t, c.Field(t, "jobstrategy-operator", "lease/jobstrategy-operator", "{.spec.holderIdentity}"))
	pods := strings.Fields(c.Field(t, namespace, "pods", "{.items[*].metadata.uid}"))
	require.Len(t, pods, 2)

	c.Apply(t, namespace, fmt.Sprintf(application, "good", 7))
	c.Apply(t, namespace, fmt.Sprintf(application, "bad", 0))
	// By the time that a later backup has run, the operator has seen those edits.
	c.Apply(t, namespace, fmt.Sprintf(application, "later", 0)+"---"+fmt.Sprintf(backup, "later", namespace))
	c.AwaitField(t, namespace, "backupjob/later", outcome, "Succeeded 0")

	after := strings.Fields(c.Field(t, namespace, "pods", "{.items[*].metadata.uid}"))
	assert.Len(t, after, 3)
	assert.Subset(t, after, pods)
	assert.Equal(t, "Succeeded 0", c.Field(t, namespace, "backupjob/good", outcome))
	assert.Equal(t, "Failed 7", c.Field(t, namespace, "backupjob/bad", outcome))
}
