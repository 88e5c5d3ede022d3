apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"backupentry/core/failing","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupEntry","namespace":"backupentry-failing","name":"failing","removal":"keep"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///backupentry-failing/owner/
  creationTimestamp: "2026-12-31T07:49:49Z"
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
    time: "2026-12-31T07:49:49Z"
  name: deploykit-owner-5af5a6b6c1c1
  namespace: backupentry-failing
  resourceVersion: "286"
  uid: f71b8ced-9beb-4928-a341-446335bc82f6
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/failing
    deploykit.io/digest: c59dbf8d018604081021e6575a87a357
    deploykit.io/owner: test-operator///backupentry-failing/owner/
    deploykit.io/reconcile-token: first
    deploykit.io/requested-after-error: "true"
    deploykit.io/retries: "1"
    gardener.cloud/timestamp: "2026-01-01T00:00:05Z"
  creationTimestamp: "2026-12-31T07:49:49Z"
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
          f:deploykit.io/reconcile-token: {}
          f:deploykit.io/requested-after-error: {}
          f:deploykit.io/retries: {}
          f:gardener.cloud/timestamp: {}
        f:labels:
          f:deploykit.io/operator: {}
        f:ownerReferences:
          k:{"uid":"1"}: {}
      f:spec:
        f:bucketName: {}
        f:seedName: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:49:49Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"gardener": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-31T07:49:49Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:lastError:
          .: {}
          f:description: {}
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
    time: "2026-12-31T07:49:49Z"
  name: failing
  namespace: backupentry-failing
  ownerReferences:
  - apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    name: shop
    uid: "1"
  resourceVersion: "296"
  uid: 18f0ac6c-9b15-4ed7-a087-26cd70e98dd2
spec:
  bucketName: bucket
  seedName: one
status:
  lastError:
    description: the bucket is full
  lastOperation:
    description: 'Create: Error'
    lastUpdateTime: "2026-12-31T07:49:49Z"
    progress: 50
    state: Error
    type: Create
  observedGeneration: 1
  seedName: one
