apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"resources-job-failed","name":"task","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"task\":{\"run\":\"bb632c1698023a96\",\"failure\":\"has
    failed: Error: Job has reached the specified backoff limit; pod task-bp9b6: Error:
    container app ended with exit code 3: the table is locked\"}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///resources-job-failed/owner/
  creationTimestamp: "2026-12-31T07:48:17Z"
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
    time: "2026-12-31T07:48:18Z"
  name: deploykit-owner-0e21831e1614
  namespace: resources-job-failed
  resourceVersion: "1785"
  uid: 9e0c878b-4a6d-4488-8740-ef6b0474d04e
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: resources/task
    deploykit.io/digest: 63df60cf70b173dc1c8de2300fe5d976
    deploykit.io/job-spec: bb632c1698023a96
    deploykit.io/owner: test-operator///resources-job-failed/owner/
  creationTimestamp: "2026-12-31T07:48:17Z"
  generation: 1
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
          f:deploykit.io/job-spec: {}
          f:deploykit.io/owner: {}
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
    time: "2026-12-31T07:48:17Z"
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
    time: "2026-12-31T07:48:18Z"
  name: task
  namespace: resources-job-failed
  resourceVersion: "1769"
  uid: 97ce3bf4-7e08-4696-bcec-942ef08586fc
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 97ce3bf4-7e08-4696-bcec-942ef08586fc
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 97ce3bf4-7e08-4696-bcec-942ef08586fc
        batch.kubernetes.io/job-name: task
        controller-uid: 97ce3bf4-7e08-4696-bcec-942ef08586fc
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
  - lastProbeTime: "2026-12-31T07:48:18Z"
    lastTransitionTime: "2026-12-31T07:48:18Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: FailureTarget
  - lastProbeTime: "2026-12-31T07:48:18Z"
    lastTransitionTime: "2026-12-31T07:48:18Z"
    message: Job has reached the specified backoff limit
    reason: BackoffLimitExceeded
    status: "True"
    type: Failed
  failed: 1
  ready: 0
  startTime: "2026-12-31T07:48:17Z"
  terminating: 0
  uncountedTerminatedPods: {}
