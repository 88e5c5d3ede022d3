apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/first","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"initial-dependency","name":"first","removal":"delete"}]},{"name":"resources/second","objects":[{"version":"v1","kind":"ConfigMap","namespace":"initial-dependency","name":"second","removal":"delete"}],"notes":{"deploykit.io/deployed":"true"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///initial-dependency/owner/
  creationTimestamp: "2026-12-31T07:48:07Z"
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
    time: "2026-12-31T07:48:07Z"
  name: deploykit-owner-6da158ba6f45
  namespace: initial-dependency
  resourceVersion: "746"
  uid: 14e0bbfb-e362-4eb5-a39e-4d6366d7cc1a
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/second
    deploykit.io/digest: 513bbc4a5d9d2d655729b60159c7db06
    deploykit.io/owner: test-operator///initial-dependency/owner/
  creationTimestamp: "2026-12-31T07:48:07Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  name: second
  namespace: initial-dependency
  resourceVersion: "745"
  uid: dace36fa-5b20-4eb6-9ff2-c62dccaf244c
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/first
    deploykit.io/digest: ca5de507ae4bb9a185d1271749cb9925
    deploykit.io/owner: test-operator///initial-dependency/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:07Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:volumes:
              k:{"name":"data"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  name: first
  namespace: initial-dependency
  resourceVersion: "740"
  uid: d2cb9f23-f785-41df-859b-7a128401e85c
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: first
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: first
    spec:
      containers:
      - image: app:1
        imagePullPolicy: IfNotPresent
        name: app
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /data
          name: data
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - emptyDir: {}
        name: data
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: ReplicaSet "first-5fd8df6498" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
