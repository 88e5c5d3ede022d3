apiVersion: test.example.com/v1
kind: Owner
metadata:
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/test-operator
  generation: 2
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
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:06Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:image: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: shop
  namespace: held-image
  resourceVersion: "497"
  uid: 069fcc68-65ba-40d7-8dc0-744704f983e2
spec:
  image: app:2
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    message: 'workload: the restart of Deployment held-image/shop is held until the
      annotation deploykit.io/approve names the change fdf19319'
    observedGeneration: 2
    reason: RestartHeld
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/held-restarts":"fdf19319
    Deployment held-image/shop"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"held-image","name":"shop","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"held-image","name":"shop","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/held-image/shop/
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
          k:{"uid":"069fcc68-65ba-40d7-8dc0-744704f983e2"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-shop-a4e9cdc9df5c
  namespace: held-image
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 069fcc68-65ba-40d7-8dc0-744704f983e2
  resourceVersion: "493"
  uid: cedfdb62-804c-4527-b8d5-59850e037050
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 4b5c11f27d4302476360fc143da4d339
    deploykit.io/owner: test-operator/test.example.com/Owner/held-image/shop/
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
          k:{"uid":"069fcc68-65ba-40d7-8dc0-744704f983e2"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  name: shop
  namespace: held-image
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 069fcc68-65ba-40d7-8dc0-744704f983e2
  resourceVersion: "296"
  uid: b2394c3d-f425-49a1-85bb-433c35219364
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/shop=a648a92f11a830d2
    deploykit.io/digest: 820c6e6c3a708110a4080697d0cc50eb
    deploykit.io/owner: test-operator/test.example.com/Owner/held-image/shop/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:05Z"
  generation: 2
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
          k:{"uid":"069fcc68-65ba-40d7-8dc0-744704f983e2"}: {}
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
    time: "2026-12-31T07:48:06Z"
  name: shop
  namespace: held-image
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 069fcc68-65ba-40d7-8dc0-744704f983e2
  resourceVersion: "496"
  uid: 210c39a4-dda1-4721-9a13-7b0e06aad801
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
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    lastUpdateTime: "2026-12-31T07:48:06Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:05Z"
    lastUpdateTime: "2026-12-31T07:48:06Z"
    message: ReplicaSet "shop-9bf97d6cc" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
