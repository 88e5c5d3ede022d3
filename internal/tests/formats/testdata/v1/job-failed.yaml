apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-failed","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Failed\",\"reason\":\"BackoffLimitExceeded\",\"container\":\"app\",\"exitCode\":3,\"message\":\"the
    table is locked\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-failed/owner/
  creationTimestamp: "2026-12-31T07:48:15Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:record.json: {}
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/owner: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:16Z"
  name: deploykit-owner-164cd399cce7
  namespace: job-failed
  resourceVersion: "1644"
  uid: be925f16-e964-40fe-be17-92d0553b1d38
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/task
    deploykit.io/digest: 9d526839b231b55bc26538367f9f6b20
    deploykit.io/owner: test-operator///job-failed/owner/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:15Z"
  generation: 2
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/run: {}
          f:deploykit.io/run-spec: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:backoffLimit: {}
        f:template:
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
            f:restartPolicy: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:15Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:15Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:failed: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:16Z"
  name: task
  namespace: job-failed
  resourceVersion: "1631"
  uid: ee2566d7-2c48-4aa6-bf91-f35d894f6fcd
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: ee2566d7-2c48-4aa6-bf91-f35d894f6fcd
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: ee2566d7-2c48-4aa6-bf91-f35d894f6fcd
        batch.kubernetes.io/job-name: task
        controller-uid: ee2566d7-2c48-4aa6-bf91-f35d894f6fcd
        job-name: task
    spec:
      containers:
      - image: task:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Never
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  conditions:
  - lastProbeTime: "2026-12-31T07:48:15Z"
    lastTransitionTime: "2026-12-31T07:48:15Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  - lastProbeTime: "2026-12-31T07:48:16Z"
    lastTransitionTime: "2026-12-31T07:48:16Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:16Z"
    lastTransitionTime: "2026-12-31T07:48:16Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:15Z"
  terminating: 0
  uncountedTerminatedPods: {}
