apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/settings","objects":[{"version":"v1","kind":"ConfigMap","namespace":"formats","name":"owner-needs-a-digest-848b9948","removal":"delete"}]},{"name":"secret/repo","objects":[{"version":"v1","kind":"Secret","namespace":"formats","name":"repo","removal":"keep"}],"notes":{"generated":"password"}},{"name":"volume/data","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"formats","name":"data","removal":"keep"}]},{"name":"rbac/owner-shared-2a363ca138","objects":[{"version":"v1","kind":"ServiceAccount","namespace":"formats","name":"owner-shared-2a363ca138","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"Role","namespace":"formats","name":"owner-shared-2a363ca138","removal":"delete"},{"group":"rbac.authorization.k8s.io","version":"v1","kind":"RoleBinding","namespace":"formats","name":"owner-shared-2a363ca138","removal":"delete"}]},{"name":"cronjob/backup","objects":[{"group":"batch","version":"v1","kind":"CronJob","namespace":"formats","name":"backup","removal":"delete"}]},{"name":"job/init","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"formats","name":"init","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Succeeded\",\"container\":\"app\"}]"}},{"name":"backupentry/core/entry","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupEntry","namespace":"formats","name":"entry","removal":"keep"}]},{"name":"sidecar/Deployment/app","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"formats","name":"app","removal":"withdraw"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///formats/owner/
  creationTimestamp: "2026-12-25T21:44:27Z"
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
    time: "2026-12-25T21:44:27Z"
  name: deploykit-owner-e1d47088d95c
  namespace: formats
  resourceVersion: "246"
  uid: d4e4b383-2d9b-417c-83bd-ccd2008664aa
---
apiVersion: v1
data:
  a: b
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/settings
    deploykit.io/digest: eb656d47ae8da1c782b82257309b8d48
    deploykit.io/owner: test-operator///formats/owner/
  creationTimestamp: "2026-12-25T21:44:27Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:a: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  name: owner-needs-a-digest-848b9948
  namespace: formats
  resourceVersion: "224"
  uid: c7e4c0d6-9010-4444-acad-a2f6a2e99553
---
apiVersion: v1
data:
  password: ODBKbWF3NlQwS3ByRlVRekdFN3lxdGVlVWFwVG9aNzI=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/repo
    deploykit.io/digest: 0093011539aed08e62f20b506987a978
    deploykit.io/generated: password
    deploykit.io/owner: test-operator///formats/owner/
  creationTimestamp: "2026-12-25T21:44:27Z"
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
    time: "2026-12-25T21:44:27Z"
  name: repo
  namespace: formats
  resourceVersion: "231"
  uid: 8938fa41-e1d9-4c2d-a48c-4be28bbb6409
type: Opaque
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    deploykit.io/digest: 829193047d30e23437eae1b33b6d85eb
    holder.deploykit.io/14a3594537c4d1cc: 829193047d30e23437eae1b33b6d85eb
  creationTimestamp: "2026-12-25T21:44:27Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/14a3594537c4d1cc: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator:14a3594537c4d1cc
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  name: owner-shared-2a363ca138
  namespace: formats
  resourceVersion: "227"
  uid: f99ce815-bb91-43dd-9094-bdb43cad08eb
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    deploykit.io/component: volume/data
    deploykit.io/digest: aec5f5988d1341282e07861d64222079
    deploykit.io/owner: test-operator///formats/owner/
  creationTimestamp: "2026-12-25T21:44:27Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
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
        f:accessModes: {}
        f:resources:
          f:requests:
            f:storage: {}
        f:volumeMode: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accessModes: {}
        f:capacity:
          .: {}
          f:storage: {}
        f:phase: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-25T21:44:27Z"
  name: data
  namespace: formats
  resourceVersion: "238"
  uid: fd077a03-e9a3-48dc-bde1-99934adf20a2
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 1Gi
  volumeMode: Filesystem
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 1Gi
  phase: Bound
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    injection.deploykit.io/10f502db0191f02f: '{"owner":"test-operator///formats/owner/","component":"sidecar/Deployment/app","added":[{"path":[{"field":"spec"},{"field":"containers","key":{"name":"backup"}}],"value":{"image":"backup:1","name":"backup","volumeMounts":[{"mountPath":"/data","name":"data","readOnly":true}]}}]}'
  creationTimestamp: "2026-12-25T21:44:27Z"
  generation: 2
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:injection.deploykit.io/10f502db0191f02f: {}
      f:spec:
        f:template:
          f:spec:
            f:containers:
              k:{"name":"backup"}:
                .: {}
                f:image: {}
                f:name: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
    manager: deploykit:test-operator:10f502db0191f02f
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: deploytest
    operation: Update
    subresource: status
    time: "2026-12-25T21:44:27Z"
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
    time: "2026-12-25T21:44:27Z"
  name: app
  namespace: formats
  resourceVersion: "236"
  uid: 2fdceed9-1c55-4684-a970-0ad0410f6ea4
spec:
  progressDeadlineSeconds: 600
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: app
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: app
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
      - image: backup:1
        imagePullPolicy: IfNotPresent
        name: backup
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /data
          name: data
          readOnly: true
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
  - lastTransitionTime: "2026-12-25T21:44:27Z"
    lastUpdateTime: "2026-12-25T21:44:27Z"
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-25T21:44:27Z"
    lastUpdateTime: "2026-12-25T21:44:27Z"
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: batch/v1
kind: CronJob
metadata:
  annotations:
    deploykit.io/component: cronjob/backup
    deploykit.io/digest: acf6228d6c088f6782fcdde8ca8444a9
    deploykit.io/owner: test-operator///formats/owner/
  creationTimestamp: "2026-12-25T21:44:27Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: batch/v1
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
        f:concurrencyPolicy: {}
        f:failedJobsHistoryLimit: {}
        f:jobTemplate:
          f:spec:
            f:backoffLimit: {}
            f:template:
              f:spec:
                f:containers:
                  k:{"name":"app"}:
                    .: {}
                    f:image: {}
                    f:name: {}
                f:restartPolicy: {}
        f:schedule: {}
        f:successfulJobsHistoryLimit: {}
        f:suspend: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  name: backup
  namespace: formats
  resourceVersion: "225"
  uid: 38b5facc-59b6-4c71-96f3-1c1036fb7880
spec:
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 3
  jobTemplate:
    metadata: {}
    spec:
      backoffLimit: 0
      template:
        metadata: {}
        spec:
          containers:
          - image: backup:1
            imagePullPolicy: IfNotPresent
            name: app
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  schedule: '@daily'
  successfulJobsHistoryLimit: 3
  suspend: false
status: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  annotations:
    deploykit.io/digest: 7246a4f13e8afb6e54dead8242127ce9
    holder.deploykit.io/14a3594537c4d1cc: 7246a4f13e8afb6e54dead8242127ce9
  creationTimestamp: "2026-12-25T21:44:27Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/14a3594537c4d1cc: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:rules: {}
    manager: deploykit:test-operator:14a3594537c4d1cc
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  name: owner-shared-2a363ca138
  namespace: formats
  resourceVersion: "228"
  uid: 61f94d86-2e90-492a-aab3-f2d99c291b06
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
    deploykit.io/digest: bb7b774be43d95c20eba241eb958c238
    holder.deploykit.io/14a3594537c4d1cc: bb7b774be43d95c20eba241eb958c238
  creationTimestamp: "2026-12-25T21:44:27Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: rbac.authorization.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/14a3594537c4d1cc: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:roleRef: {}
      f:subjects: {}
    manager: deploykit:test-operator:14a3594537c4d1cc
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  name: owner-shared-2a363ca138
  namespace: formats
  resourceVersion: "233"
  uid: aa58b277-c50f-4020-9589-f5bbc8e6f1ad
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: owner-shared-2a363ca138
subjects:
- kind: ServiceAccount
  name: owner-shared-2a363ca138
  namespace: formats
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/entry
    deploykit.io/digest: 5270c62d7816fad248954b70dc627a09
    deploykit.io/owner: test-operator///formats/owner/
    gardener.cloud/timestamp: "2026-12-25T21:44:27.725133518Z"
  creationTimestamp: "2026-12-25T21:44:27Z"
  finalizers:
  - gardener
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:gardener.cloud/timestamp: {}
        f:labels:
          f:deploykit.io/operator: {}
      f:spec:
        f:bucketName: {}
        f:seedName: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-25T21:44:27Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"gardener": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-25T21:44:27Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:lastOperation:
          .: {}
          f:description: {}
          f:lastUpdateTime: {}
          f:progress: {}
          f:state: {}
          f:type: {}
        f:observedGeneration: {}
        f:seedName: {}
    manager: backupentrytest
    operation: Update
    subresource: status
    time: "2026-12-25T21:44:27Z"
  name: entry
  namespace: formats
  resourceVersion: "243"
  uid: 66d878c8-6f5b-4b1f-a6aa-07fd741a68e6
spec:
  bucketName: formats
  seedName: one
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-25T21:44:27Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  seedName: one
