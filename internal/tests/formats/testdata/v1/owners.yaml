apiVersion: test.example.com/v1
kind: Owner
metadata:
  annotations:
    deploykit.io/operation: migrate
  creationTimestamp: "2026-12-31T07:48:06Z"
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
    time: "2026-12-31T07:48:06Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/operation: {}
      f:spec:
        .: {}
        f:image: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: migrated
  namespace: owners
  resourceVersion: "747"
  uid: b356b920-9c44-496f-8d3b-89f4975d8d18
spec:
  image: app:1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    message: the state is in Secret migrated-owner-state
    observedGeneration: 1
    reason: Migrated
    status: "False"
    type: Ready
---
apiVersion: test.example.com/v1
kind: Owner
metadata:
  annotations:
    example.com/paused: "true"
  creationTimestamp: "2026-12-31T07:48:06Z"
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
    time: "2026-12-31T07:48:06Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:07Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:example.com/paused: {}
      f:spec:
        .: {}
        f:image: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: paused
  namespace: owners
  resourceVersion: "701"
  uid: 510ba2f3-cd83-4785-ac6c-e777d5f7f560
spec:
  image: app:1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    message: 'nothing is repaired, and the rest of this status is stale: remove the
      annotation example.com/paused to go on'
    observedGeneration: 1
    reason: Paused
    status: Unknown
    type: Ready
---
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
  name: ready
  namespace: owners
  resourceVersion: "462"
  uid: 64cc9808-4c7a-4adc-a8fe-4c52f34dfd63
spec:
  image: app:1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    message: all nodes are ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/paused-annotation":"example.com/paused","first-image":"app:1"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"owners","name":"migrated","removal":"delete"}],"migrated":true},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"owners","name":"migrated","removal":"delete"}],"migrated":true},{"name":"secret/migrated","objects":[{"version":"v1","kind":"Secret","namespace":"owners","name":"migrated","removal":"keep"}],"notes":{"generated":"password"},"migrated":true}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/migrated/
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          k:{"uid":"b356b920-9c44-496f-8d3b-89f4975d8d18"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: deploykit-migrated-2d97099ecde8
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: migrated
    uid: b356b920-9c44-496f-8d3b-89f4975d8d18
  resourceVersion: "721"
  uid: e1e42d7c-0a45-4c61-a1e3-8dc563b24e56
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/paused-annotation":"example.com/paused","first-image":"app:1"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"owners","name":"paused","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"owners","name":"paused","removal":"delete"}]},{"name":"secret/paused","objects":[{"version":"v1","kind":"Secret","namespace":"owners","name":"paused","removal":"keep"}],"notes":{"generated":"password"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/paused/
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          k:{"uid":"510ba2f3-cd83-4785-ac6c-e777d5f7f560"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-paused-167d31058ffd
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: paused
    uid: 510ba2f3-cd83-4785-ac6c-e777d5f7f560
  resourceVersion: "541"
  uid: f5305a05-33f9-4c8f-a0ef-0c4a58df8618
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/paused-annotation":"example.com/paused","first-image":"app:1"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"owners","name":"ready","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"owners","name":"ready","removal":"delete"}]},{"name":"secret/ready","objects":[{"version":"v1","kind":"Secret","namespace":"owners","name":"ready","removal":"keep"}],"notes":{"generated":"password"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/ready/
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
          k:{"uid":"64cc9808-4c7a-4adc-a8fe-4c52f34dfd63"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-ready-b00bacfaf537
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: ready
    uid: 64cc9808-4c7a-4adc-a8fe-4c52f34dfd63
  resourceVersion: "354"
  uid: 2307f1f9-aed3-4868-8118-6568e57818db
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 5cc9d8d0940c1d894588afc420fa1964
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/migrated/
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          k:{"uid":"b356b920-9c44-496f-8d3b-89f4975d8d18"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: migrated
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: migrated
    uid: b356b920-9c44-496f-8d3b-89f4975d8d18
  resourceVersion: "573"
  uid: 3240a6b5-9292-4799-a8b4-ccbcd4a0e871
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: b54588cf90abc17d87bf0f95321be488
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/paused/
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          k:{"uid":"510ba2f3-cd83-4785-ac6c-e777d5f7f560"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: paused
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: paused
    uid: 510ba2f3-cd83-4785-ac6c-e777d5f7f560
  resourceVersion: "495"
  uid: 9d0b7c80-fbbf-4a85-a14e-84811eebd411
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 08ff06a88449648a71c49e6b22cee225
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/ready/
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
          k:{"uid":"64cc9808-4c7a-4adc-a8fe-4c52f34dfd63"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  name: ready
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: ready
    uid: 64cc9808-4c7a-4adc-a8fe-4c52f34dfd63
  resourceVersion: "299"
  uid: 719aa984-852c-4d7f-a6b3-855771466397
---
apiVersion: v1
data:
  password: Y3ZKV2k4b21WZ0ExblJKbXh1NUJRdHdSNEkyVlgzVXU=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/migrated
    deploykit.io/digest: 99d5697028a2067506e36aaee95c3359
    deploykit.io/generated: password
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/migrated/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/generated: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: migrated
  namespace: owners
  resourceVersion: "575"
  uid: 3f6a0657-c123-4517-97ba-4c8330a38af2
type: Opaque
---
apiVersion: v1
data:
  state.json: eyJ2ZXJzaW9uIjoxLCJpZCI6IkZLSDJMTlFGU1hSMkZXTkU2T0RPVjc0Wk1JIiwiY29tcG9uZW50cyI6eyJkZXBsb3lraXQuaW8vbm90ZXMiOnsibm90ZXMiOnsiZGVwbG95a2l0LmlvL3BhdXNlZC1hbm5vdGF0aW9uIjoiZXhhbXBsZS5jb20vcGF1c2VkIiwiZmlyc3QtaW1hZ2UiOiJhcHA6MSJ9fSwic2VjcmV0L21pZ3JhdGVkIjp7Im5vdGVzIjp7ImdlbmVyYXRlZCI6InBhc3N3b3JkIn0sImRhdGEiOnsicGFzc3dvcmQiOiJZM1pLVjJrNGIyMVdaMEV4YmxKS2JYaDFOVUpSZEhkU05Fa3lWbGd6VlhVPSJ9fX19
kind: Secret
metadata:
  annotations:
    deploykit.io/component: state
    deploykit.io/digest: d42831ae58d535d9f6f6bde050c7e01e
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/migrated/state
  creationTimestamp: "2026-12-31T07:48:07Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:state.json: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  name: migrated-owner-state
  namespace: owners
  resourceVersion: "743"
  uid: fdfda512-3c60-4b03-8d31-f928d124457f
type: deploykit.io/state
---
apiVersion: v1
data:
  password: Z21GY3d1aVBsU2J0WXBtOWlCdW1ncmhSdXFScHlBV2g=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/paused
    deploykit.io/digest: 9c9d88107fee7d8e578e0c826a269685
    deploykit.io/generated: password
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/paused/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/generated: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: paused
  namespace: owners
  resourceVersion: "534"
  uid: 693dcb0b-bd09-4a65-a95a-37fcf5559af9
type: Opaque
---
apiVersion: v1
data:
  password: djBaUDVNVEc4NXJPZHBnSzdmMzRzeVBjZzMwQks2cno=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/ready
    deploykit.io/digest: eace61f1fcd2fdeb9058dc32e55a34b4
    deploykit.io/generated: password
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/ready/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:password: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/generated: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: ready
  namespace: owners
  resourceVersion: "351"
  uid: 898463a4-4ef7-46f8-9ce3-01554f8711c5
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/migrated=a648a92f11a830d2
    deploykit.io/digest: a84f6bd112aa8fb2557dc2775e0152aa
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/migrated/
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
          k:{"uid":"b356b920-9c44-496f-8d3b-89f4975d8d18"}: {}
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
    time: "2026-12-31T07:48:07Z"
  name: migrated
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: migrated
    uid: b356b920-9c44-496f-8d3b-89f4975d8d18
  resourceVersion: "670"
  uid: 24f2ca14-59ee-4530-9750-2f252a7665e4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: migrated
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/migrated=a648a92f11a830d2
      labels:
        app: migrated
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: migrated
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
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: ReplicaSet "migrated-7c8b8945c6" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/paused=a648a92f11a830d2
    deploykit.io/digest: f659a6419be5bd872d2156f9c72c5221
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/paused/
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
          k:{"uid":"510ba2f3-cd83-4785-ac6c-e777d5f7f560"}: {}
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
  name: paused
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: paused
    uid: 510ba2f3-cd83-4785-ac6c-e777d5f7f560
  resourceVersion: "540"
  uid: 8bd420bf-3e49-4e05-a0a9-0b0c2c8d4937
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: paused
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/paused=a648a92f11a830d2
      labels:
        app: paused
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: paused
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
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    lastUpdateTime: "2026-12-31T07:48:06Z"
    message: ReplicaSet "paused-744f776755" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/ready=a648a92f11a830d2
    deploykit.io/digest: 96b9d01df3a8d670a00007fdc4e39f05
    deploykit.io/owner: test-operator/test.example.com/Owner/owners/ready/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:05Z"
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
          k:{"uid":"64cc9808-4c7a-4adc-a8fe-4c52f34dfd63"}: {}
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
    time: "2026-12-31T07:48:05Z"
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
  name: ready
  namespace: owners
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: ready
    uid: 64cc9808-4c7a-4adc-a8fe-4c52f34dfd63
  resourceVersion: "442"
  uid: daa73341-aaf7-46dd-a224-4f44607644be
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: ready
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/ready=a648a92f11a830d2
      labels:
        app: ready
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: ready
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
    message: ReplicaSet "ready-85b488564b" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
