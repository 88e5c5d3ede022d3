apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"resources-job-running","name":"task","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"task\":{\"run\":\"bb632c1698023a96\",\"running\":true}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///resources-job-running/owner/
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
  name: deploykit-owner-4a118c3f1801
  namespace: resources-job-running
  resourceVersion: "855"
  uid: 4f70f4aa-d49b-404b-a131-db930f5ffba8
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations:
    deploykit.io/component: resources/task
    deploykit.io/digest: cec232b1b5f7b450ec346718e5683386
    deploykit.io/job-spec: bb632c1698023a96
    deploykit.io/owner: test-operator///resources-job-running/owner/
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
    time: "2026-12-31T07:48:08Z"
  - apiVersion: batch/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:active: {}
        f:ready: {}
        f:startTime: {}
        f:terminating: {}
        f:uncountedTerminatedPods: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:08Z"
  name: task
  namespace: resources-job-running
  resourceVersion: "862"
  uid: 61192aa2-045b-41be-b23e-a57ab8425ed1
spec:
  backoffLimit: 0
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: 61192aa2-045b-41be-b23e-a57ab8425ed1
  suspend: false
  template:
    metadata:
      labels:
        batch.kubernetes.io/controller-uid: 61192aa2-045b-41be-b23e-a57ab8425ed1
        batch.kubernetes.io/job-name: task
        controller-uid: 61192aa2-045b-41be-b23e-a57ab8425ed1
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
  ready: 0
  startTime: "2026-12-31T07:48:08Z"
  terminating: 0
  uncountedTerminatedPods: {}
