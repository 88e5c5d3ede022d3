apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-succeeded","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Succeeded\",\"container\":\"app\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-succeeded/owner/
  creationTimestamp: "2026-12-31T07:48:16Z"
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
  name: deploykit-owner-07adcb081a53
  namespace: job-succeeded
  resourceVersion: "1735"
  uid: 9fdeda02-bcc7-4e45-b8f3-85738576f6f3
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/task
    deploykit.io/digest: 8c0a2533580dd912718ba90b593a652d
    deploykit.io/owner: test-operator///job-succeeded/owner/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:16Z"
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
    time: "2026-12-31T07:48:16Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Update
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
  namespace: job-succeeded
  resourceVersion: "1717"
  uid: f924a6bf-f328-47be-925b-fe26a8bfeb60
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: f924a6bf-f328-47be-925b-fe26a8bfeb60
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: f924a6bf-f328-47be-925b-fe26a8bfeb60
        batch.kubernetes.io/job-name: task
        controller-uid: f924a6bf-f328-47be-925b-fe26a8bfeb60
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
  completionTime: "2026-12-31T07:48:17Z"
  conditions:
  - lastProbeTime: "2026-12-31T07:48:17Z"
    lastTransitionTime: "2026-12-31T07:48:17Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  - lastProbeTime: "2026-12-31T07:48:17Z"
    lastTransitionTime: "2026-12-31T07:48:17Z"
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
