apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-created","name":"task","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-created/owner/
  creationTimestamp: "2026-12-31T07:48:08Z"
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
    time: "2026-12-31T07:48:08Z"
  name: deploykit-owner-5ca7b106217b
  namespace: job-created
  resourceVersion: "815"
  uid: 04bbf924-2018-4149-853f-f40b0e25db87
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: job/task
    deploykit.io/digest: c4cdb41e1d17526eb9d2120db8bfe03c
    deploykit.io/held: "true"
    deploykit.io/owner: test-operator///job-created/owner/
    deploykit.io/run: a7937b64b8caa58f
    deploykit.io/run-spec: cdd62aeb1fc936a86d21453e78ff00a3
  creationTimestamp: "2026-12-31T07:48:08Z"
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
          f:deploykit.io/held: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/run: {}
          f:deploykit.io/run-spec: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:backoffLimit: {}
        f:suspend: {}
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
    time: "2026-12-31T07:48:08Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions: {}
        f:ready: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:08Z"
  name: task
  namespace: job-created
  resourceVersion: "821"
  uid: 1bae20c4-7c8a-4771-bd1d-eb5f9d8cf742
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 1bae20c4-7c8a-4771-bd1d-eb5f9d8cf742
  suspend: true
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 1bae20c4-7c8a-4771-bd1d-eb5f9d8cf742
        batch.kubernetes.io/job-name: task
        controller-uid: 1bae20c4-7c8a-4771-bd1d-eb5f9d8cf742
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
  - lastProbeTime: "2026-12-31T07:48:08Z"
    lastTransitionTime: "2026-12-31T07:48:08Z"
    message: Job suspended
    reason: JobSuspended
    status: "True"
    type: Suspended
  ready: 0
  terminating: 0
  uncountedTerminatedPods: {}
