apiVersion: test.example.com/v1
kind: Owner
metadata:
  creationTimestamp: "2026-12-31T07:48:06Z"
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
      f:spec:
        .: {}
        f:image: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: next
  namespace: turns
  resourceVersion: "686"
  uid: 89e8a4d3-b407-425f-a275-ea7f186c4cd4
spec:
  image: app:2
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    message: 'workload: the restart of Deployment turns/next is held until it is this
      owner''s turn: 1 restart at once'
    observedGeneration: 2
    reason: RestartHeld
    status: "False"
    type: Ready
---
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
      f:spec:
        .: {}
        f:image: {}
    manager: someone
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
  name: restarting
  namespace: turns
  resourceVersion: "700"
  uid: 00ed47b2-000b-4a8a-915f-d4df5a11e0db
spec:
  image: app:2
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:06Z"
    message: 'workload: Deployment turns/restarting: old pods still to be replaced:
      1; pod restarting-5fc469497f-86s4f: NotReady: containers not ready: app'
    observedGeneration: 2
    reason: NotReady
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/held-restarts":"00a965fe
    Deployment turns/next"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"turns","name":"next","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"turns","name":"next","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/next/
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
          k:{"uid":"89e8a4d3-b407-425f-a275-ea7f186c4cd4"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: deploykit-next-f6a150f99dc9
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: next
    uid: 89e8a4d3-b407-425f-a275-ea7f186c4cd4
  resourceVersion: "676"
  uid: 49d1b5f1-bdfb-4196-872f-93a3019b93ad
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"turns","name":"restarting","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"turns","name":"restarting","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/restarting/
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
          k:{"uid":"00ed47b2-000b-4a8a-915f-d4df5a11e0db"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-restarting-bf299fa88694
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: restarting
    uid: 00ed47b2-000b-4a8a-915f-d4df5a11e0db
  resourceVersion: "453"
  uid: f150533b-bf10-45bb-a491-9bd7963a4ce8
---
apiVersion: v1
data:
  turns.json: '{"turns/restarting":{"uid":"00ed47b2-000b-4a8a-915f-d4df5a11e0db","since":"2026-01-01T00:00:00Z"}}'
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T07:48:06Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:turns.json: {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-turns-test-operator-owner
  namespace: turns
  resourceVersion: "563"
  uid: e6514230-1d50-4dcd-bb4b-5f8cfdb3c7b0
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 9496a269f6348bb9e483bb68764bf3b7
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/next/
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
          k:{"uid":"89e8a4d3-b407-425f-a275-ea7f186c4cd4"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: next
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: next
    uid: 89e8a4d3-b407-425f-a275-ea7f186c4cd4
  resourceVersion: "498"
  uid: 391f7c83-47df-4888-8d02-3b362c0bca4a
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 51a8164c0be9a53aa5222804ed0a8576
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/restarting/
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
          k:{"uid":"00ed47b2-000b-4a8a-915f-d4df5a11e0db"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:05Z"
  name: restarting
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: restarting
    uid: 00ed47b2-000b-4a8a-915f-d4df5a11e0db
  resourceVersion: "313"
  uid: 228fdb8b-33b6-4a06-bbd5-4273d8a89147
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/next=a648a92f11a830d2
    deploykit.io/digest: 82b09c2e0341d4c31e7cd7dedb4f44f0
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/next/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:06Z"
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
          k:{"uid":"89e8a4d3-b407-425f-a275-ea7f186c4cd4"}: {}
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
  name: next
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: next
    uid: 89e8a4d3-b407-425f-a275-ea7f186c4cd4
  resourceVersion: "687"
  uid: 1543c792-1167-4999-82fb-62e7051e4b1d
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: next
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/next=a648a92f11a830d2
      labels:
        app: next
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: next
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
    message: ReplicaSet "next-68fd997cbb" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/restarting=a648a92f11a830d2
    deploykit.io/digest: 4583e66874099e35d75f29a36e26f53d
    deploykit.io/owner: test-operator/test.example.com/Owner/turns/restarting/
    deployment.kubernetes.io/revision: "2"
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
          k:{"uid":"00ed47b2-000b-4a8a-915f-d4df5a11e0db"}: {}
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
    time: "2026-12-31T07:48:07Z"
  name: restarting
  namespace: turns
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: restarting
    uid: 00ed47b2-000b-4a8a-915f-d4df5a11e0db
  resourceVersion: "642"
  uid: 00fcb572-65e0-4863-b58d-a1d0b5582b38
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: restarting
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/restarting=a648a92f11a830d2
      labels:
        app: restarting
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: restarting
        image: app:2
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
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: ReplicaSet "restarting-5fc469497f" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  observedGeneration: 2
  replicas: 2
  unavailableReplicas: 2
  updatedReplicas: 1
