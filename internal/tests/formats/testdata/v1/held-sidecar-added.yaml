apiVersion: test.example.com/v1
kind: Owner
metadata:
  creationTimestamp: "2026-12-31T07:48:08Z"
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
    time: "2026-12-31T07:48:08Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:agent: {}
        f:level: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:08Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:09Z"
  name: shop
  namespace: held-sidecar-added
  resourceVersion: "962"
  uid: a605d21f-67dc-444c-85ec-ce868dc02140
spec:
  agent: agent:1
  level: info
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:09Z"
    message: 'agent: the restart of Deployment held-sidecar-added/shop is held until
      the annotation deploykit.io/approve names the change 0e355b45'
    observedGeneration: 2
    reason: RestartHeld
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/held-restarts":"0e355b45
    Deployment held-sidecar-added/shop"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"held-sidecar-added","name":"shop","removal":"delete"}]},{"name":"sidecar/Deployment/shop","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"held-sidecar-added","name":"shop","removal":"withdraw"}],"notes":{"deploykit.io/config
    Deployment/shop":"ConfigMap/shop=a648a92f11a830d2"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/held-sidecar-added/shop/
  creationTimestamp: "2026-12-31T07:48:08Z"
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
          k:{"uid":"a605d21f-67dc-444c-85ec-ce868dc02140"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:09Z"
  name: deploykit-shop-ac5c218a4530
  namespace: held-sidecar-added
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: a605d21f-67dc-444c-85ec-ce868dc02140
  resourceVersion: "958"
  uid: 38b98227-7576-46c2-8e94-5078c2358bee
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: a17c45be59e7cfef96642264486dcf54
    deploykit.io/owner: test-operator/test.example.com/Owner/held-sidecar-added/shop/
  creationTimestamp: "2026-12-31T07:48:08Z"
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
          k:{"uid":"a605d21f-67dc-444c-85ec-ce868dc02140"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:08Z"
  name: shop
  namespace: held-sidecar-added
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: a605d21f-67dc-444c-85ec-ce868dc02140
  resourceVersion: "889"
  uid: 7c446f4d-ba94-4bd4-ad9d-7f37e2db71d6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:08Z"
  generation: 1
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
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
    time: "2026-12-31T07:48:08Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:progressDeadlineSeconds: {}
        f:replicas: {}
        f:revisionHistoryLimit: {}
        f:selector: {}
        f:strategy:
          f:rollingUpdate:
            .: {}
            f:maxSurge: {}
            f:maxUnavailable: {}
          f:type: {}
        f:template:
          f:metadata:
            f:labels:
              .: {}
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:resources: {}
                f:terminationMessagePath: {}
                f:terminationMessagePolicy: {}
                f:volumeMounts:
                  .: {}
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:dnsPolicy: {}
            f:restartPolicy: {}
            f:schedulerName: {}
            f:securityContext: {}
            f:terminationGracePeriodSeconds: {}
            f:volumes:
              .: {}
              k:{"name":"data"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:08Z"
  name: shop
  namespace: held-sidecar-added
  resourceVersion: "856"
  uid: 8d5c4114-ac01-453c-a2d3-039532750de5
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
      labels:
        app: shop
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
  - lastTransitionTime: "2026-12-31T07:48:08Z"
    lastUpdateTime: "2026-12-31T07:48:08Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:08Z"
    lastUpdateTime: "2026-12-31T07:48:08Z"
    message: ReplicaSet "shop-c644fc68" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
