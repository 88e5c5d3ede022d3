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
    time: "2026-12-31T07:48:09Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        .: {}
        f:agent: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:09Z"
  - apiVersion: test.example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:10Z"
  name: shop
  namespace: held-sidecar-image
  resourceVersion: "1104"
  uid: 70f9ad84-b7b5-446b-b798-35eb8c42941b
spec:
  agent: agent:2
status:
  conditions:
  - lastTransitionTime: "2026-12-31T07:48:10Z"
    message: 'agent: the restart of Deployment held-sidecar-image/shop is held until
      the annotation deploykit.io/approve names the change c6d0b5a7'
    observedGeneration: 2
    reason: RestartHeld
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/held-restarts":"c6d0b5a7
    Deployment held-sidecar-image/shop"}},{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"held-sidecar-image","name":"shop","removal":"delete"}]},{"name":"sidecar/Deployment/shop","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"held-sidecar-image","name":"shop","removal":"withdraw"}],"notes":{"deploykit.io/config
    Deployment/shop":"ConfigMap/shop=a648a92f11a830d2"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator/test.example.com/Owner/held-sidecar-image/shop/
  creationTimestamp: "2026-12-31T07:48:09Z"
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
          k:{"uid":"70f9ad84-b7b5-446b-b798-35eb8c42941b"}: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:10Z"
  name: deploykit-shop-7c34cc13a330
  namespace: held-sidecar-image
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 70f9ad84-b7b5-446b-b798-35eb8c42941b
  resourceVersion: "1100"
  uid: 7e0b1d9a-9538-4f1d-ada5-3ecd1eb65ab1
---
apiVersion: v1
data:
  level: info
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: 2b85952da76dd89cbd2983b7aca95218
    deploykit.io/owner: test-operator/test.example.com/Owner/held-sidecar-image/shop/
  creationTimestamp: "2026-12-31T07:48:09Z"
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
          k:{"uid":"70f9ad84-b7b5-446b-b798-35eb8c42941b"}: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:09Z"
  name: shop
  namespace: held-sidecar-image
  ownerReferences:
  - apiVersion: test.example.com/v1
    controller: true
    kind: Owner
    name: shop
    uid: 70f9ad84-b7b5-446b-b798-35eb8c42941b
  resourceVersion: "957"
  uid: ad535086-9928-48b8-aff9-21f65ad09aae
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
    injection.deploykit.io/0bff9f9a83ad19e2: '{"owner":"test-operator/test.example.com/Owner/held-sidecar-image/shop/","component":"sidecar/Deployment/shop","added":[{"path":[{"field":"spec"},{"field":"containers","key":{"name":"agent"}}],"value":{"envFrom":[{"configMapRef":{"name":"shop"}}],"image":"agent:1","name":"agent"}}]}'
  creationTimestamp: "2026-12-31T07:48:08Z"
  generation: 2
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:injection.deploykit.io/0bff9f9a83ad19e2: {}
      f:spec:
        f:template:
          f:spec:
            f:containers:
              k:{"name":"agent"}:
                .: {}
                f:envFrom: {}
                f:image: {}
                f:name: {}
    manager: deploykit:test-operator:0bff9f9a83ad19e2
    operation: Apply
    time: "2026-12-31T07:48:09Z"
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
    time: "2026-12-31T07:48:09Z"
  name: shop
  namespace: held-sidecar-image
  resourceVersion: "1068"
  uid: d0273002-e04e-4263-8e80-8685c20a0041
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
      - envFrom:
        - configMapRef:
            name: shop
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
  - lastTransitionTime: "2026-12-31T07:48:08Z"
    lastUpdateTime: "2026-12-31T07:48:08Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:48:08Z"
    lastUpdateTime: "2026-12-31T07:48:09Z"
    message: ReplicaSet "shop-5cb446db8" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
