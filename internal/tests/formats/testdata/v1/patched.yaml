apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"volume/data","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"patched","name":"data","removal":"keep"}]},{"name":"backupentry/core/patched","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupEntry","namespace":"patched","name":"patched","removal":"keep"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///patched/owner/
  creationTimestamp: "2026-12-31T07:55:28Z"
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
    time: "2026-12-31T07:55:28Z"
  name: deploykit-owner-e9d1b0a5f855
  namespace: patched
  resourceVersion: "246"
  uid: 8c57ac62-5050-41ad-8de0-8059dd4501f8
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    deploykit.io/component: volume/data
    deploykit.io/digest: 81f9a4dbb9baca94f76e0fd44ba742c2
    deploykit.io/owner: test-operator///patched/owner/
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: deploytest.deploykit.io
    volume.kubernetes.io/storage-provisioner: deploytest.deploykit.io
  creationTimestamp: "2026-12-31T07:55:28Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    deploykit.io/operator: test-operator
    tier: fast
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
          f:tier: {}
      f:spec:
        f:accessModes: {}
        f:resources:
          f:requests:
            f:storage: {}
        f:storageClassName: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:55:28Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:pv.kubernetes.io/bind-completed: {}
          f:pv.kubernetes.io/bound-by-controller: {}
          f:volume.beta.kubernetes.io/storage-provisioner: {}
          f:volume.kubernetes.io/storage-provisioner: {}
      f:spec:
        f:volumeName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:55:29Z"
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
    time: "2026-12-31T07:55:29Z"
  name: data
  namespace: patched
  resourceVersion: "261"
  uid: 8a8c9a0e-7b70-4f6a-82f3-c41a3cd292e6
spec:
  accessModes:
  - ReadWriteMany
  resources:
    requests:
      storage: 2Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-8a8c9a0e-7b70-4f6a-82f3-c41a3cd292e6
status:
  accessModes:
  - ReadWriteMany
  capacity:
    storage: 2Gi
  phase: Bound
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/patched
    deploykit.io/digest: ecc5a472d87842fa3fc829776a04a65d
    deploykit.io/owner: test-operator///patched/owner/
    deploykit.io/reconcile-token: first
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
    tier: gold
  creationTimestamp: "2026-12-31T07:55:28Z"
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
        f:finalizers:
          .: {}
          v:"gardener": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-31T07:55:28Z"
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
    time: "2026-12-31T07:55:28Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/reconcile-token: {}
          f:gardener.cloud/timestamp: {}
          f:tier: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
      f:spec:
        .: {}
        f:bucketName: {}
        f:seedName: {}
    manager: deploykit:test-operator/create
    operation: Update
    time: "2026-12-31T07:55:28Z"
  name: patched
  namespace: patched
  resourceVersion: "254"
  uid: ee1a8304-d5b2-4a22-9111-c5091fc9cac6
spec:
  bucketName: other
  seedName: one
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T07:55:28Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  seedName: one
