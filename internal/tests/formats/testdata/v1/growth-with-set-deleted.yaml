apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"statefulset/db","objects":[{"group":"apps","version":"v1","kind":"StatefulSet","namespace":"growth-with-set-deleted","name":"db","removal":"delete"}],"notes":{"deploykit.io/recreating":"{\"apiVersion\":\"apps/v1\",\"kind\":\"StatefulSet\",\"metadata\":{\"annotations\":{\"deploykit.io/component\":\"statefulset/db\",\"deploykit.io/digest\":\"506740e36a390e8be347216e80d4f0cf\",\"deploykit.io/owner\":\"test-operator///growth-with-set-deleted/owner/\"},\"creationTimestamp\":\"2026-12-31T07:48:20Z\",\"generation\":2,\"labels\":{\"deploykit.io/operator\":\"test-operator\"},\"managedFields\":[{\"apiVersion\":\"apps/v1\",\"fieldsType\":\"FieldsV1\",\"fieldsV1\":{\"f:metadata\":{\"f:annotations\":{\"f:deploykit.io/component\":{},\"f:deploykit.io/digest\":{},\"f:deploykit.io/owner\":{}},\"f:labels\":{\"f:deploykit.io/operator\":{}}},\"f:spec\":{\"f:replicas\":{},\"f:selector\":{},\"f:serviceName\":{},\"f:template\":{\"f:metadata\":{\"f:labels\":{\"f:app\":{}}},\"f:spec\":{\"f:containers\":{\"k:{\\\"name\\\":\\\"app\\\"}\":{\".\":{},\"f:image\":{},\"f:name\":{},\"f:volumeMounts\":{\"k:{\\\"mountPath\\\":\\\"/data\\\"}\":{\".\":{},\"f:mountPath\":{},\"f:name\":{}}}}}}},\"f:volumeClaimTemplates\":{}}},\"manager\":\"deploykit:test-operator\",\"operation\":\"Apply\",\"time\":\"2026-12-31T07:48:20Z\"},{\"apiVersion\":\"apps/v1\",\"fieldsType\":\"FieldsV1\",\"fieldsV1\":{\"f:spec\":{\"f:template\":{\"f:metadata\":{\"f:annotations\":{\".\":{},\"f:restartedAt\":{}}}}}},\"manager\":\"someone\",\"operation\":\"Update\",\"time\":\"2026-12-31T07:48:21Z\"},{\"apiVersion\":\"apps/v1\",\"fieldsType\":\"FieldsV1\",\"fieldsV1\":{\"f:status\":{\"f:availableReplicas\":{},\"f:collisionCount\":{},\"f:currentReplicas\":{},\"f:currentRevision\":{},\"f:observedGeneration\":{},\"f:readyReplicas\":{},\"f:replicas\":{},\"f:updateRevision\":{},\"f:updatedReplicas\":{}}},\"manager\":\"kube-controller-manager\",\"operation\":\"Update\",\"subresource\":\"status\",\"time\":\"2026-12-31T07:48:22Z\"}],\"name\":\"db\",\"namespace\":\"growth-with-set-deleted\",\"resourceVersion\":\"2182\",\"uid\":\"99e63c43-af39-42f8-9439-1abe1abaf402\"},\"spec\":{\"persistentVolumeClaimRetentionPolicy\":{\"whenDeleted\":\"Retain\",\"whenScaled\":\"Retain\"},\"podManagementPolicy\":\"OrderedReady\",\"replicas\":2,\"revisionHistoryLimit\":10,\"selector\":{\"matchLabels\":{\"app\":\"db\"}},\"serviceName\":\"db\",\"template\":{\"metadata\":{\"annotations\":{\"restartedAt\":\"noon\"},\"labels\":{\"app\":\"db\"}},\"spec\":{\"containers\":[{\"image\":\"app:1\",\"imagePullPolicy\":\"IfNotPresent\",\"name\":\"app\",\"resources\":{},\"terminationMessagePath\":\"/dev/termination-log\",\"terminationMessagePolicy\":\"File\",\"volumeMounts\":[{\"mountPath\":\"/data\",\"name\":\"data\"}]}],\"dnsPolicy\":\"ClusterFirst\",\"restartPolicy\":\"Always\",\"schedulerName\":\"default-scheduler\",\"securityContext\":{},\"terminationGracePeriodSeconds\":30}},\"updateStrategy\":{\"rollingUpdate\":{\"partition\":0},\"type\":\"RollingUpdate\"},\"volumeClaimTemplates\":[{\"apiVersion\":\"v1\",\"kind\":\"PersistentVolumeClaim\",\"metadata\":{\"name\":\"data\"},\"spec\":{\"accessModes\":[\"ReadWriteOnce\"],\"resources\":{\"requests\":{\"storage\":\"2Gi\"}},\"volumeMode\":\"Filesystem\"},\"status\":{\"phase\":\"Pending\"}}]}}","growing":"*"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///growth-with-set-deleted/owner/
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
    time: "2026-12-31T07:48:24Z"
  name: deploykit-owner-dc0803f1db22
  namespace: growth-with-set-deleted
  resourceVersion: "2317"
  uid: 74bc3fad-ef4d-4128-9984-0ef842183c2e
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
  creationTimestamp: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:20Z"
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
    time: "2026-12-31T07:48:20Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:resources:
          f:requests:
            f:storage: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:23Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:capacity:
          f:storage: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:23Z"
  name: data-db-0
  namespace: growth-with-set-deleted
  resourceVersion: "2306"
  uid: 306cccd0-02fd-4097-a2c0-787018f9f36d
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 2Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-306cccd0-02fd-4097-a2c0-787018f9f36d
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
  creationTimestamp: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:21Z"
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
    time: "2026-12-31T07:48:21Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:resources:
          f:requests:
            f:storage: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:48:24Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:capacity:
          f:storage: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:24Z"
  name: data-db-1
  namespace: growth-with-set-deleted
  resourceVersion: "2334"
  uid: 2ee40824-d508-469c-8d44-a6c03f63c87b
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 2Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-2ee40824-d508-469c-8d44-a6c03f63c87b
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 2Gi
  phase: Bound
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
    deploykit.io/digest: 506740e36a390e8be347216e80d4f0cf
    deploykit.io/owner: test-operator///growth-with-set-deleted/owner/
  creationTimestamp: "2026-12-31T07:48:20Z"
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
      f:revision: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:20Z"
  name: db-6bcf4c8bcd
  namespace: growth-with-set-deleted
  resourceVersion: "2332"
  uid: 167eb97c-6742-4482-9409-190782622c79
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
    deploykit.io/digest: 506740e36a390e8be347216e80d4f0cf
    deploykit.io/owner: test-operator///growth-with-set-deleted/owner/
  creationTimestamp: "2026-12-31T07:48:22Z"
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
      f:revision: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:48:22Z"
  name: db-dcfff995c
  namespace: growth-with-set-deleted
  resourceVersion: "2329"
  uid: d5894e95-4489-428a-addd-26eaf75d8aea
revision: 2
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    restartedAt: noon
  creationTimestamp: "2026-12-31T07:48:22Z"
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
    time: "2026-12-31T07:48:22Z"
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
    time: "2026-12-31T07:48:22Z"
  name: db-0
  namespace: growth-with-set-deleted
  resourceVersion: "2333"
  uid: b90111c6-08f1-4cba-9f97-9c9360f4f463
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
      name: kube-api-access-8wkrz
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
  - name: kube-api-access-8wkrz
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
    lastTransitionTime: "2026-12-31T07:48:22Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:22Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:22Z"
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
        startedAt: "2026-12-31T07:48:22Z"
  phase: Running
  qosClass: BestEffort
  startTime: "2026-12-31T07:48:22Z"
---
apiVersion: v1
kind: Pod
metadata:
  annotations:
    restartedAt: noon
  creationTimestamp: "2026-12-31T07:48:22Z"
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
    time: "2026-12-31T07:48:22Z"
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
    time: "2026-12-31T07:48:22Z"
  name: db-1
  namespace: growth-with-set-deleted
  resourceVersion: "2331"
  uid: 6981bc9e-9d43-4376-9ae4-fa08d838a907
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
      name: kube-api-access-tfz8x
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
  - name: kube-api-access-tfz8x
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
    lastTransitionTime: "2026-12-31T07:48:22Z"
    status: "True"
    type: PodScheduled
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:22Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2026-12-31T07:48:22Z"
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
        startedAt: "2026-12-31T07:48:22Z"
  phase: Running
  qosClass: BestEffort
  startTime: "2026-12-31T07:48:22Z"
