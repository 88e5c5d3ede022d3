apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-running","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Running\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-running/owner/
  creationTimestamp: "2026-12-31T07:48:05Z"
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
    time: "2026-12-31T07:48:05Z"
  name: deploykit-owner-b17d7af6e009
  namespace: job-running
  resourceVersion: "293"
  uid: ef57d657-52eb-4b5f-a04c-1ebcbd7079b2
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/task
    deploykit.io/digest: fa2725ec1cfd36ebb0db39c80b7cb296
    deploykit.io/owner: test-operator///job-running/owner/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:05Z"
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
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:05Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:active: {}
        f:conditions: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:05Z"
  name: task
  namespace: job-running
  resourceVersion: "307"
  uid: 0a176939-e15e-420d-b498-ccc15e92e23b
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 0a176939-e15e-420d-b498-ccc15e92e23b
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 0a176939-e15e-420d-b498-ccc15e92e23b
        batch.kubernetes.io/job-name: task
        controller-uid: 0a176939-e15e-420d-b498-ccc15e92e23b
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
  active: 1
  conditions:
  - lastProbeTime: "2026-12-31T07:48:05Z"
    lastTransitionTime: "2026-12-31T07:48:05Z"
    message: Job resumed
    reason: JobResumed
    status: "False"
    type: Suspended
  ready: 0
  startTime: "2026-12-31T07:48:05Z"
  terminating: 0
  uncountedTerminatedPods: {}
