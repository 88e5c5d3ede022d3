apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/own","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-policy-turned-on","name":"own","removal":"delete"}]},{"name":"sidecar/Deployment/theirs","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"config-policy-turned-on","name":"theirs","removal":"withdraw"}],"notes":{"deploykit.io/config
    Deployment/theirs":"ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///config-policy-turned-on/owner/
  creationTimestamp: "2026-12-31T07:48:23Z"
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
    time: "2026-12-31T07:48:24Z"
  name: deploykit-owner-a14c930788f0
  namespace: config-policy-turned-on
  resourceVersion: "2311"
  uid: 52f9c8f9-a1ed-4937-9e62-b87839cfcf7d
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T07:48:22Z"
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
  namespace: config-policy-turned-on
  resourceVersion: "2149"
  uid: e0fba420-c9aa-4c1a-a854-00f951833b96
---
apiVersion: v1
data:
  token: bm90LWEtcmVhbC10b2tlbg==
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T07:48:22Z"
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
    time: "2026-12-31T07:48:22Z"
  name: token
  namespace: config-policy-turned-on
  resourceVersion: "2152"
  uid: 26a9d55f-59ce-4961-aea8-b11bc73d015b
type: Opaque
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: resources/own
    deploykit.io/config: ConfigMap/settings=a648a92f11a830d2,Secret/token=c66ee1c3b1c7db2d
    deploykit.io/digest: 2ee59e6e17176891745ced9c14b0d54d
    deploykit.io/owner: test-operator///config-policy-turned-on/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:48:23Z"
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
  namespace: config-policy-turned-on
  resourceVersion: "2307"
  uid: db3df9ff-38c8-4b21-b61f-9128a0266179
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
  - lastTransitionTime: "2026-12-31T07:48:23Z"
    lastUpdateTime: "2026-12-31T07:48:23Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:23Z"
    lastUpdateTime: "2026-12-31T07:48:23Z"
    message: ReplicaSet "own-7446b65fc9" has successfully progressed.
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
    deployment.kubernetes.io/revision: "2"
    injection.deploykit.io/83769ce3ecf54d36: '{"owner":"test-operator///config-policy-turned-on/owner/","component":"sidecar/Deployment/theirs","added":[{"path":[{"field":"spec"},{"field":"containers","key":{"name":"agent"}}],"value":{"envFrom":[{"configMapRef":{"name":"settings"}},{"secretRef":{"name":"token"}}],"image":"agent:1","name":"agent"}}]}'
  creationTimestamp: "2026-12-31T07:48:22Z"
  generation: 2
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:injection.deploykit.io/83769ce3ecf54d36: {}
      f:spec:
        f:template:
          f:spec:
            f:containers:
              k:{"name":"agent"}:
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
    manager: deploykit:test-operator:83769ce3ecf54d36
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
    time: "2026-12-31T07:48:22Z"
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
  namespace: config-policy-turned-on
  resourceVersion: "2255"
  uid: 569f0028-75b3-4d04-bfa4-d0c515693773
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
  - lastTransitionTime: "2026-12-31T07:48:22Z"
    lastUpdateTime: "2026-12-31T07:48:22Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:22Z"
    lastUpdateTime: "2026-12-31T07:48:23Z"
    message: ReplicaSet "theirs-5797557cd9" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
