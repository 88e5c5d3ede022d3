apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"resources-job-succeeded","name":"task","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"task\":{\"run\":\"bb632c1698023a96\"}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///resources-job-succeeded/owner/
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
  name: deploykit-owner-e1659af1d6f7
  namespace: resources-job-succeeded
  resourceVersion: "1806"
  uid: d8c942de-4853-41ed-b9e9-3c6e9e57512e
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: resources/task
    deploykit.io/digest: 4182fadb7d8087593644c356a9764e68
    deploykit.io/job-spec: bb632c1698023a96
    deploykit.io/owner: test-operator///resources-job-succeeded/owner/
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
        f:completionTime: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:succeeded: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:18Z"
  name: task
  namespace: resources-job-succeeded
  resourceVersion: "1804"
  uid: 3e358eb3-5bf3-470c-8fec-308e68088e46
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 3e358eb3-5bf3-470c-8fec-308e68088e46
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 3e358eb3-5bf3-470c-8fec-308e68088e46
        batch.kubernetes.io/job-name: task
        controller-uid: 3e358eb3-5bf3-470c-8fec-308e68088e46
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
  completionTime: "2026-12-31T07:48:18Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:18Z"
    lastTransitionTime: "2026-12-31T07:48:18Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: SuccessCriteriaMet
  - lastProbeTime: "2026-12-31T07:48:18Z"
    lastTransitionTime: "2026-12-31T07:48:18Z"
    message: Reached expected number of succeeded pods
    reason: CompletionsReached
    status: "True"
    type: Complete
  ready: 0
  startTime: "2026-12-31T07:48:17Z"
  succeeded: 1
  terminating: 0
  uncountedTerminatedPods: {}
