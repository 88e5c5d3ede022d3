apiVersion: test.example.com/v1
kind: Owner
metadata:
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/test-operator
  generation: 1
  managedFields:
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"deploykit.io/test-operator": {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T07:48:05Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:image: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:05Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:06Z"
  name: shop
  namespace: first-deployment
  resourceVersion: "405"
  uid: 684a95ae-2d1d-4b60-b4c5-e098f50df9b2
spec:
  image: app:1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    message: 'workload: Deployment first-deployment/shop: 0 of 1 pods are updated'
    observedGeneration: 1
    reason: Updating
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/first-deployment":"true"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"first-deployment","name":"shop","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"first-deployment","name":"shop","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/first-deployment/shop/
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/record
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
        f:finalizers:
          .: {}
          v:"deploykit.io/record": {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"684a95ae-2d1d-4b60-b4c5-e098f50df9b2"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:05Z"
  name: deploykit-shop-46b8f486b442
  namespace: first-deployment
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 684a95ae-2d1d-4b60-b4c5-e098f50df9b2
  resourceVersion: "310"
  uid: 0886e076-b587-4b75-ae16-0bd1549ff7ca
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: ebfbc7ac1200ef6edeef94035007e005
    deploykit.io/owner: test-operator/test.example.com/Owner/first-deployment/shop/
  creationTimestamp: "2026-12-31T07:48:05Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:level: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"684a95ae-2d1d-4b60-b4c5-e098f50df9b2"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  name: shop
  namespace: first-deployment
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 684a95ae-2d1d-4b60-b4c5-e098f50df9b2
  resourceVersion: "316"
  uid: 9f5f6595-4d0f-4568-92a9-99576bd26aa4
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/shop=a648a92f11a830d2
    deploykit.io/digest: bedbfa7124cb40acaebe13b0859b777d
    deploykit.io/owner: test-operator/test.example.com/Owner/first-deployment/shop/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          f:deploykit.io/config: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"684a95ae-2d1d-4b60-b4c5-e098f50df9b2"}: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:annotations:
              f:deploykit.io/config: {}
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:envFrom: {}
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
    time: "2026-12-31T07:48:06Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deployment.kubernetes.io/revision: {}
      f:status:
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
        f:replicas: {}
        f:unavailableReplicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:06Z"
  name: shop
  namespace: first-deployment
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 684a95ae-2d1d-4b60-b4c5-e098f50df9b2
  resourceVersion: "438"
  uid: 3a171118-e34b-4e9c-a2c1-84fb60064543
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: shop
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/shop=a648a92f11a830d2
      labels:
        app: shop
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: shop
        image: app:1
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
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    lastUpdateTime: "2026-12-31T07:48:06Z"
    message: Deployment does not have minimum availability.
    reason: MinimumReplicasUnavailable
    status: "False"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    lastUpdateTime: "2026-12-31T07:48:06Z"
    message: ReplicaSet "shop-9bf97d6cc" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 1
  replicas: 1
  unavailableReplicas: 1
  updatedReplicas: 1
