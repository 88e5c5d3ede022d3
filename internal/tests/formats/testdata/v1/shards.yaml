apiVersion: test.example.com/v1
kind: Owner
metadata:
  annotations:
    shard.deploykit.io/test-operator-owner: 8598fb95-cca8-4297-a27b-759738f53768
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/test-operator
  generation: 1
  labels:
    deploykit.io/shard: east
    shard.deploykit.io/test-operator-owner: east
  managedFields:
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:shard.deploykit.io/test-operator-owner: {}
        f:finalizers:
          .: {}
          v:"deploykit.io/test-operator": {}
        f:labels:
          f:shard.deploykit.io/test-operator-owner: {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T07:48:05Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:labels:
          .: {}
          f:deploykit.io/shard: {}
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
  name: east
  namespace: shards
  resourceVersion: "485"
  uid: 8598fb95-cca8-4297-a27b-759738f53768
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
apiVersion: test.example.com/v1
kind: Owner
metadata:
  annotations:
    shard.deploykit.io/test-operator-owner: 16b2dc6f-3634-49fb-948a-6469e2ef13f3
  creationTimestamp: "2026-12-31T07:48:05Z"
  finalizers:
  - deploykit.io/test-operator
  generation: 1
  labels:
    shard.deploykit.io/test-operator-owner: unlabeled
  managedFields:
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
      f:metadata:
        f:annotations:
          .: {}
          f:shard.deploykit.io/test-operator-owner: {}
        f:finalizers:
          .: {}
          v:"deploykit.io/test-operator": {}
        f:labels:
          .: {}
          f:shard.deploykit.io/test-operator-owner: {}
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
  name: unlabeled
  namespace: shards
  resourceVersion: "720"
  uid: 16b2dc6f-3634-49fb-948a-6469e2ef13f3
spec:
  image: app:1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    message: all nodes are ready
    observedGeneration: 1
    reason: Ready
    status: "True"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"shards","name":"east","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"shards","name":"east","removal":"delete"}]},{"name":"rbac/shared","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"shards","name":"shared","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"Role","namespace":"shards","name":"shared","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"RoleBinding","namespace":"shards","name":"shared","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/east/
  creationTimestamp: "2026-12-31T07:48:06Z"
  finalizers:
  - deploykit.io/record
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: east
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"8598fb95-cca8-4297-a27b-759738f53768"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-east-6a15a7fca029
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: east
    uid: 8598fb95-cca8-4297-a27b-759738f53768
  resourceVersion: "356"
  uid: 2abeddeb-0dee-482d-baa9-216aefe81c16
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"shards","name":"unlabeled","removal":"delete"}]},{"name":"resources/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"shards","name":"unlabeled","removal":"delete"}]},{"name":"rbac/shared","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"shards","name":"shared","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"Role","namespace":"shards","name":"shared","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"RoleBinding","namespace":"shards","name":"shared","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/unlabeled/
  creationTimestamp: "2026-12-31T07:48:06Z"
  finalizers:
  - deploykit.io/record
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: unlabeled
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"16b2dc6f-3634-49fb-948a-6469e2ef13f3"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: deploykit-unlabeled-d3bd47f00bf2
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: unlabeled
    uid: 16b2dc6f-3634-49fb-948a-6469e2ef13f3
  resourceVersion: "580"
  uid: f900bca2-98f3-44d1-856e-e9d0cb7a9616
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 18e52981f909d45a740e574794dcc9c3
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/east/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: east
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          k:{"uid":"8598fb95-cca8-4297-a27b-759738f53768"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: east
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: east
    uid: 8598fb95-cca8-4297-a27b-759738f53768
  resourceVersion: "383"
  uid: a5acc8cc-c71a-4806-8b24-3a2ab8545aa5
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 1f648d3afc604cb4f4904b8914554164
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/unlabeled/
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: unlabeled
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          k:{"uid":"16b2dc6f-3634-49fb-948a-6469e2ef13f3"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  name: unlabeled
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: unlabeled
    uid: 16b2dc6f-3634-49fb-948a-6469e2ef13f3
  resourceVersion: "591"
  uid: 0edb1695-de9d-4e04-9822-c1b459975cb2
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/digest: 1ed9adc962127f29bf5e0b88ed4544db
    holder.deploykit.io/b9b1e1e74be3be70: 1ed9adc962127f29bf5e0b88ed4544db
    holder.deploykit.io/c65e58badc353b89: 1ed9adc962127f29bf5e0b88ed4544db
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: shared
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/b9b1e1e74be3be70: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:deploykit.io/owner-shard: {}
    manager: deploykit:test-operator:b9b1e1e74be3be70
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:holder.deploykit.io/c65e58badc353b89: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: shared
  namespace: shards
  resourceVersion: "649"
  uid: f0c29f3c-adb1-4499-922c-cf767d5084c9
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/workload
    deploykit.io/config: ConfigMap/east=a648a92f11a830d2
    deploykit.io/digest: e26de257b265e9d80ed45b722e4001fb
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/east/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:06Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: east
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          k:{"uid":"8598fb95-cca8-4297-a27b-759738f53768"}: {}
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
  name: east
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: east
    uid: 8598fb95-cca8-4297-a27b-759738f53768
  resourceVersion: "479"
  uid: aa58deb6-8705-48b9-854b-51dc073362f9
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: east
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/east=a648a92f11a830d2
      labels:
        app: east
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: east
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
    message: ReplicaSet "east-7877dbf8c8" has successfully progressed.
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
    deploykit.io/config: ConfigMap/unlabeled=a648a92f11a830d2
    deploykit.io/digest: 4aba3c00e7ca6bc172c06d13d967f868
    deploykit.io/owner: test-operator/test.example.com/Owner/shards/unlabeled/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:07Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: unlabeled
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
          f:deploykit.io/owner-shard: {}
        f:ownerReferences:
          k:{"uid":"16b2dc6f-3634-49fb-948a-6469e2ef13f3"}: {}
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
  name: unlabeled
  namespace: shards
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: unlabeled
    uid: 16b2dc6f-3634-49fb-948a-6469e2ef13f3
  resourceVersion: "705"
  uid: a36cb3a9-8949-4524-afcf-c173365110b4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: unlabeled
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/unlabeled=a648a92f11a830d2
      labels:
        app: unlabeled
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: unlabeled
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
  - lastTransitionTime: "2026-12-31T07:48:07Z"
    lastUpdateTime: "2026-12-31T07:48:07Z"
    message: ReplicaSet "unlabeled-685f9bbf55" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    deploykit.io/digest: 200e51b487de386df9b878ba0f43543e
    holder.deploykit.io/b9b1e1e74be3be70: 200e51b487de386df9b878ba0f43543e
    holder.deploykit.io/c65e58badc353b89: 200e51b487de386df9b878ba0f43543e
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: shared
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/b9b1e1e74be3be70: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:deploykit.io/owner-shard: {}
      f:rules: {}
    manager: deploykit:test-operator:b9b1e1e74be3be70
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:holder.deploykit.io/c65e58badc353b89: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: shared
  namespace: shards
  resourceVersion: "637"
  uid: bf78ad0f-c4b9-4992-bcb4-27c8cf75d957
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  annotations:
    deploykit.io/digest: 93ca1647e4ee21f656550d37e7b5d10f
    holder.deploykit.io/b9b1e1e74be3be70: 93ca1647e4ee21f656550d37e7b5d10f
    holder.deploykit.io/c65e58badc353b89: 93ca1647e4ee21f656550d37e7b5d10f
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
    deploykit.io/owner-shard: shared
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/b9b1e1e74be3be70: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:deploykit.io/owner-shard: {}
      f:roleRef: {}
      f:subjects: {}
    manager: deploykit:test-operator:b9b1e1e74be3be70
    operation: Apply
    time: "2026-12-31T07:48:06Z"
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:holder.deploykit.io/c65e58badc353b89: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: shared
  namespace: shards
  resourceVersion: "657"
  uid: 580bb9c4-aad0-4ca3-95a0-1ca995d4b5ca
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: shared
subjects:
- kind: ServiceAccount
  name: shared
  namespace: shards
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: "2026-12-31T07:48:05Z"
  managedFields:
  - apiVersion: coordination.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:acquireTime: {}
        f:holderIdentity: {}
        f:leaseDurationSeconds: {}
        f:leaseTransitions: {}
        f:renewTime: {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: test-operator-east-819d5472
  namespace: shards
  resourceVersion: "499"
  uid: a22f25c8-5344-4d09-999e-86460715229f
spec:
  acquireTime: "2026-12-31T07:48:06.514395Z"
  holderIdentity: ""
  leaseDurationSeconds: 1
  leaseTransitions: 0
  renewTime: "2026-12-31T07:48:06.514395Z"
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: "2026-12-31T07:48:06Z"
  managedFields:
  - apiVersion: coordination.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:acquireTime: {}
        f:holderIdentity: {}
        f:leaseDurationSeconds: {}
        f:leaseTransitions: {}
        f:renewTime: {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T07:48:07Z"
  name: test-operator-unlabeled-caed84bd
  namespace: shards
  resourceVersion: "726"
  uid: 978126e4-3133-4fc4-9974-7e70bd67ae70
spec:
  acquireTime: "2026-12-31T07:48:07.788339Z"
  holderIdentity: ""
  leaseDurationSeconds: 1
  leaseTransitions: 0
  renewTime: "2026-12-31T07:48:07.788339Z"
