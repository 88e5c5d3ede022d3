apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/own","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-changed","name":"own","removal":"delete"}]},{"name":"sidecar/Deployment/theirs","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-changed","name":"theirs","removal":"withdraw"}],"notes":{"deploykit.io/config
    Deployment/theirs":"ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///config-changed/owner/
  creationTimestamp: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:21Z"
  name: deploykit-owner-dcf892feed49
  namespace: config-changed
  resourceVersion: "2039"
  uid: 636a079b-7d83-411c-90d1-1afb51f9dede
---
apiVersion: v1
data:
  level: warning
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T07:48:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:level: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:22Z"
  name: settings
  namespace: config-changed
  resourceVersion: "2135"
  uid: 26930dc2-1ec1-4809-81cc-538b33d21423
---
apiVersion: v1
data:
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T07:48:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:token: {}
      f:type: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:20Z"
  name: token
  namespace: config-changed
  resourceVersion: "1919"
  uid: f7a2a1be-a1df-4983-851c-4a69682b0d5f
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/own
    deploykit.io/config: ConfigMap/settings=d6c0405e183d634e,Secret/token=c66ee1c3b1c7db2d
    deploykit.io/digest: 62c5cf3d11edd821e703bdc116690c3b
    deploykit.io/owner: test-operator///config-changed/owner/
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:23Z"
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
    time: "2026-12-31T07:48:23Z"
  name: own
  namespace: config-changed
  resourceVersion: "2273"
  uid: f1a425ea-3a12-4689-898b-51fb7a578fa0
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: own
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config: ConfigMap/settings=d6c0405e183d634e,Secret/token=c66ee1c3b1c7db2d
      labels:
        app: own
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: settings
        - secretRef:
            name: token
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
  - lastTransitionTime: "2026-12-31T07:48:21Z"
    lastUpdateTime: "2026-12-31T07:48:21Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:21Z"
    lastUpdateTime: "2026-12-31T07:48:23Z"
    message: ReplicaSet "own-5bfb5d9bd6" has successfully progressed.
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
    deployment.kubernetes.io/revision: "3"
    injection.deploykit.io/1ceef17ba26fb3bc: '{"owner":"test-operator///config-changed/owner/","component":"sidecar/Deployment/theirs","added":[{"path":[{"field":"metadata"},{"field":"annotations"},{"field":"deploykit.io/config-1ceef17ba26fb3bc"}],"value":"ConfigMap/settings=d6c0405e183d634e,Secret/token=c66ee1c3b1c7db2d"},{"path":[{"field":"spec"},{"field":"containers","key":{"name":"agent"}}],"value":{"envFrom":[{"configMapRef":{"name":"settings"}},{"secretRef":{"name":"token"}}],"image":"agent:1","name":"agent"}}]}'
  creationTimestamp: "2026-12-31T07:48:20Z"
  generation: 3
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:injection.deploykit.io/1ceef17ba26fb3bc: {}
      f:spec:
        f:template:
          f:metadata:
            f:annotations:
              f:deploykit.io/config-1ceef17ba26fb3bc: {}
          f:spec:
            f:containers:
              k:{"name":"agent"}:
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
    manager: deploykit:test-operator:1ceef17ba26fb3bc
    operation: Apply
    time: "2026-12-31T07:48:23Z"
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
    time: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:23Z"
  name: theirs
  namespace: config-changed
  resourceVersion: "2270"
  uid: f8912c7d-a9e0-462a-a592-0fc69256f0b2
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: theirs
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      annotations:
        deploykit.io/config-1ceef17ba26fb3bc: ConfigMap/settings=d6c0405e183d634e,Secret/token=c66ee1c3b1c7db2d
      labels:
        app: theirs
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
      - envFrom:
        - configMapRef:
            name: settings
        - secretRef:
            name: token
        image: agent:1
        imagePullPolicy: IfNotPresent
        name: agent
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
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
  - lastTransitionTime: "2026-12-31T07:48:20Z"
    lastUpdateTime: "2026-12-31T07:48:20Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:20Z"
    lastUpdateTime: "2026-12-31T07:48:23Z"
    message: ReplicaSet "theirs-55c7df58cb" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 3
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
