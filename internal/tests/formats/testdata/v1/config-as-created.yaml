apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/own","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-as-created","name":"own","removal":"delete"}]},{"name":"sidecar/Deployment/theirs","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-as-created","name":"theirs","removal":"withdraw"}],"notes":{"deploykit.io/config
    Deployment/theirs":"ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///config-as-created/owner/
  creationTimestamp: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:20Z"
  name: deploykit-owner-557a7f5c5fa7
  namespace: config-as-created
  resourceVersion: "1968"
  uid: 090db452-8716-4ad9-b47a-f5b6532d2df9
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T07:48:19Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:level: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:19Z"
  name: settings
  namespace: config-as-created
  resourceVersion: "1873"
  uid: 2926f227-69f1-44b8-be30-8f7e22b99d11
---
apiVersion: v1
data:
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T07:48:19Z"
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
    time: "2026-12-31T07:48:19Z"
  name: token
  namespace: config-as-created
  resourceVersion: "1878"
  uid: 95828167-3962-42f1-b397-63085c0ef4ee
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/own
    deploykit.io/config: ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d
    deploykit.io/digest: 4920c73e0de65f8659722314f187aa71
    deploykit.io/owner: test-operator///config-as-created/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:21Z"
  name: own
  namespace: config-as-created
  resourceVersion: "2033"
  uid: 2a7e6b83-f3d4-44db-8fa1-8abb617c23a9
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
        deploykit.io/config: ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d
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
  - lastTransitionTime: "2026-12-31T07:48:20Z"
    lastUpdateTime: "2026-12-31T07:48:21Z"
    message: ReplicaSet "own-dcfb9d984" has successfully progressed.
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
    deployment.kubernetes.io/revision: "2"
    injection.deploykit.io/7a06109fc1e4f68d: '{"owner":"test-operator///config-as-created/owner/","component":"sidecar/Deployment/theirs","added":[{"path":[{"field":"spec"},{"field":"containers","key":{"name":"agent"}}],"value":{"envFrom":[{"configMapRef":{"name":"settings"}},{"secretRef":{"name":"token"}}],"image":"agent:1","name":"agent"}}]}'
  creationTimestamp: "2026-12-31T07:48:19Z"
  generation: 2
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:injection.deploykit.io/7a06109fc1e4f68d: {}
      f:spec:
        f:template:
          f:spec:
            f:containers:
              k:{"name":"agent"}:
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
    manager: deploykit:test-operator:7a06109fc1e4f68d
    operation: Apply
    time: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:19Z"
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
    time: "2026-12-31T07:48:21Z"
  name: theirs
  namespace: config-as-created
  resourceVersion: "2084"
  uid: ba75a269-709f-41ff-b34b-a1eedd5e2cec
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
  - lastTransitionTime: "2026-12-31T07:48:19Z"
    lastUpdateTime: "2026-12-31T07:48:21Z"
    message: ReplicaSet "theirs-5797557cd9" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
