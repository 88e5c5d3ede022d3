apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"statefulset/db","objects":[{"group":"apps","version":"v1","kind":"StatefulSet","namespace":"growth-of-one-claim","name":"db","removal":"delete"}],"notes":{"growing":"*"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///growth-of-one-claim/owner/
  creationTimestamp: "2026-12-31T07:48:17Z"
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
  name: deploykit-owner-d62d8ba4080e
  namespace: growth-of-one-claim
  resourceVersion: "1923"
  uid: 4d4ff2d0-17a5-4856-a0ff-0102133cb3e8
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: deploytest.deploykit.io
    volume.kubernetes.io/selected-node: deploytest
    volume.kubernetes.io/storage-provisioner: deploytest.deploykit.io
  creationTimestamp: "2026-12-31T07:48:17Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:volume.kubernetes.io/selected-node: {}
    manager: deploytest
    operation: Update
    time: "2026-12-31T07:48:18Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:pv.kubernetes.io/bind-completed: {}
          f:pv.kubernetes.io/bound-by-controller: {}
          f:volume.beta.kubernetes.io/storage-provisioner: {}
          f:volume.kubernetes.io/storage-provisioner: {}
        f:labels:
          .: {}
          f:app: {}
      f:spec:
        f:accessModes: {}
        f:resources:
          f:requests: {}
        f:volumeMode: {}
        f:volumeName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:18Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accessModes: {}
        f:capacity: {}
        f:phase: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:18Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:resources:
          f:requests:
            f:storage: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:20Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:capacity:
          f:storage: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:21Z"
  name: data-db-0
  namespace: growth-of-one-claim
  resourceVersion: "1992"
  uid: febed617-3ac4-41c1-a676-d88c865971d4
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 2Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-febed617-3ac4-41c1-a676-d88c865971d4
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 2Gi
  phase: Bound
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: deploytest.deploykit.io
    volume.kubernetes.io/selected-node: deploytest
    volume.kubernetes.io/storage-provisioner: deploytest.deploykit.io
  creationTimestamp: "2026-12-31T07:48:18Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    app: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:volume.kubernetes.io/selected-node: {}
    manager: deploytest
    operation: Update
    time: "2026-12-31T07:48:18Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:pv.kubernetes.io/bind-completed: {}
          f:pv.kubernetes.io/bound-by-controller: {}
          f:volume.beta.kubernetes.io/storage-provisioner: {}
          f:volume.kubernetes.io/storage-provisioner: {}
        f:labels:
          .: {}
          f:app: {}
      f:spec:
        f:accessModes: {}
        f:resources:
          f:requests:
            .: {}
            f:storage: {}
        f:volumeMode: {}
        f:volumeName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:18Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accessModes: {}
        f:capacity:
          .: {}
          f:storage: {}
        f:phase: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:18Z"
  name: data-db-1
  namespace: growth-of-one-claim
  resourceVersion: "1774"
  uid: c09e8617-9b81-4128-a27e-7e18aae0bd56
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-c09e8617-9b81-4128-a27e-7e18aae0bd56
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  annotations:
    deploykit.io/component: statefulset/db
    deploykit.io/digest: 0c6b579a6a5ed2832309a8656ec7056e
    deploykit.io/owner: test-operator///growth-of-one-claim/owner/
  creationTimestamp: "2026-12-31T07:48:17Z"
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
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:replicas: {}
        f:selector: {}
        f:serviceName: {}
        f:template:
          f:metadata:
            f:labels:
              f:app: {}
          f:spec:
            f:containers:
              k:{"name":"app"}:
                .: {}
                f:image: {}
                f:name: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
        f:volumeClaimTemplates: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:17Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:template:
          f:metadata:
            f:annotations:
              .: {}
              f:restartedAt: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:18Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:collisionCount: {}
        f:currentReplicas: {}
        f:currentRevision: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updateRevision: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:19Z"
  name: db
  namespace: growth-of-one-claim
  resourceVersion: "1868"
  uid: 3439c3d2-17fd-43e9-96f8-24033bdb0882
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: OrderedReady
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: db
  serviceName: db
  template:
    metadata:
      annotations:
        restartedAt: noon
      labels:
        app: db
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
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
      volumeMode: Filesystem
    status:
      phase: Pending
status:
  availableReplicas: 2
  collisionCount: 0
  currentReplicas: 2
  currentRevision: db-dcfff995c
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
  updateRevision: db-dcfff995c
  updatedReplicas: 2
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        labels:
          app: db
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
kind: ControllerRevision
metadata:
  annotations:
    deploykit.io/component: statefulset/db
    deploykit.io/digest: 0c6b579a6a5ed2832309a8656ec7056e
    deploykit.io/owner: test-operator///growth-of-one-claim/owner/
  creationTimestamp: "2026-12-31T07:48:17Z"
  labels:
    app: db
    controller.kubernetes.io/hash: 6bcf4c8bcd
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          .: {}
          f:app: {}
          f:controller.kubernetes.io/hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3439c3d2-17fd-43e9-96f8-24033bdb0882"}: {}
      f:revision: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:17Z"
  name: db-6bcf4c8bcd
  namespace: growth-of-one-claim
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: db
    uid: 3439c3d2-17fd-43e9-96f8-24033bdb0882
  resourceVersion: "1698"
  uid: 0a66af33-ddb4-4118-a500-0fdfd372c4f8
revision: 1
---
apiVersion: apps/v1
data:
  spec:
    template:
      $patch: replace
      metadata:
        annotations:
          restartedAt: noon
        labels:
          app: db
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
kind: ControllerRevision
metadata:
  annotations:
    deploykit.io/component: statefulset/db
    deploykit.io/digest: 0c6b579a6a5ed2832309a8656ec7056e
    deploykit.io/owner: test-operator///growth-of-one-claim/owner/
  creationTimestamp: "2026-12-31T07:48:18Z"
  labels:
    app: db
    controller.kubernetes.io/hash: dcfff995c
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data: {}
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          .: {}
          f:app: {}
          f:controller.kubernetes.io/hash: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3439c3d2-17fd-43e9-96f8-24033bdb0882"}: {}
      f:revision: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:18Z"
  name: db-dcfff995c
  namespace: growth-of-one-claim
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: db
    uid: 3439c3d2-17fd-43e9-96f8-24033bdb0882
  resourceVersion: "1795"
  uid: c21fbc79-a620-499e-a713-044567a42b94
revision: 2
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    restartedAt: noon
  creationTimestamp: "2026-12-31T07:48:19Z"
  generateName: db-
  generation: 1
  labels:
    app: db
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: db-dcfff995c
    statefulset.kubernetes.io/pod-name: db-0
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          k:{"type":"ContainersReady"}:
            .: {}
            f:lastProbeTime: {}
            f:lastTransitionTime: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastProbeTime: {}
            f:lastTransitionTime: {}
            f:status: {}
            f:type: {}
        f:containerStatuses: {}
        f:phase: {}
        f:startTime: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:19Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:restartedAt: {}
        f:generateName: {}
        f:labels:
          .: {}
          f:app: {}
          f:apps.kubernetes.io/pod-index: {}
          f:controller-revision-hash: {}
          f:statefulset.kubernetes.io/pod-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3439c3d2-17fd-43e9-96f8-24033bdb0882"}: {}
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
        f:enableServiceLinks: {}
        f:hostname: {}
        f:restartPolicy: {}
        f:schedulerName: {}
        f:securityContext: {}
        f:subdomain: {}
        f:terminationGracePeriodSeconds: {}
        f:volumes:
          .: {}
          k:{"name":"data"}:
            .: {}
            f:name: {}
            f:persistentVolumeClaim:
              .: {}
              f:claimName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:19Z"
  name: db-0
  namespace: growth-of-one-claim
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: db
    uid: 3439c3d2-17fd-43e9-96f8-24033bdb0882
  resourceVersion: "1865"
  uid: 200bad5f-cc37-4947-b6c7-6147d2113c62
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
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-ph2xd
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: db-0
  nodeName: deploytest
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: db
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data-db-0
  - name: kube-api-access-ph2xd
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: app:1
    imageID: ""
    lastState: {}
    name: app
    ready: true
    restartCount: 0
    state:
      running:
        startedAt: "2026-12-31T07:48:19Z"
  phase: Running
  qosClass: BestEffort
  startTime: "2026-12-31T07:48:19Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    restartedAt: noon
  creationTimestamp: "2026-12-31T07:48:19Z"
  generateName: db-
  generation: 1
  labels:
    app: db
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: db-dcfff995c
    statefulset.kubernetes.io/pod-name: db-1
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:conditions:
          k:{"type":"ContainersReady"}:
            .: {}
            f:lastProbeTime: {}
            f:lastTransitionTime: {}
            f:status: {}
            f:type: {}
          k:{"type":"Ready"}:
            .: {}
            f:lastProbeTime: {}
            f:lastTransitionTime: {}
            f:status: {}
            f:type: {}
        f:containerStatuses: {}
        f:phase: {}
        f:startTime: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:19Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:restartedAt: {}
        f:generateName: {}
        f:labels:
          .: {}
          f:app: {}
          f:apps.kubernetes.io/pod-index: {}
          f:controller-revision-hash: {}
          f:statefulset.kubernetes.io/pod-name: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"3439c3d2-17fd-43e9-96f8-24033bdb0882"}: {}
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
        f:enableServiceLinks: {}
        f:hostname: {}
        f:restartPolicy: {}
        f:schedulerName: {}
        f:securityContext: {}
        f:subdomain: {}
        f:terminationGracePeriodSeconds: {}
        f:volumes:
          .: {}
          k:{"name":"data"}:
            .: {}
            f:name: {}
            f:persistentVolumeClaim:
              .: {}
              f:claimName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:19Z"
  name: db-1
  namespace: growth-of-one-claim
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: StatefulSet
    name: db
    uid: 3439c3d2-17fd-43e9-96f8-24033bdb0882
  resourceVersion: "1828"
  uid: 9d375e54-eec6-4c81-b6ff-a32e8e377ec3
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
    - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
      name: kube-api-access-krg59
      readOnly: true
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  hostname: db-1
  nodeName: deploytest
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {}
  serviceAccount: default
  serviceAccountName: default
  subdomain: db
  terminationGracePeriodSeconds: 30
  tolerations:
  - effect: NoExecute
    key: node.kubernetes.io/not-ready
    operator: Exists
    tolerationSeconds: 300
  - effect: NoExecute
    key: node.kubernetes.io/unreachable
    operator: Exists
    tolerationSeconds: 300
  volumes:
  - name: data
    persistentVolumeClaim:
      claimName: data-db-1
  - name: kube-api-access-krg59
    projected:
      defaultMode: 420
      sources:
      - serviceAccountToken:
          expirationSeconds: 3607
          path: token
      - configMap:
          items:
          - key: ca.crt
            path: ca.crt
          name: kube-root-ca.crt
      - downwardAPI:
          items:
          - fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
            path: namespace
status:
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:19Z"
    status: "True"
    type: Ready
  containerStatuses:
  - image: app:1
    imageID: ""
    lastState: {}
    name: app
    ready: true
    restartCount: 0
    state:
      running:
        startedAt: "2026-12-31T07:48:19Z"
  phase: Running
  qosClass: BestEffort
  startTime: "2026-12-31T07:48:19Z"
