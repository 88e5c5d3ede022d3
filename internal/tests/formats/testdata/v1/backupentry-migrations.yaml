apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"backupentry/core/stays","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupEntry","namespace":"backupentry-migrations","name":"stays","removal":"keep"}]},{"name":"backupentry/core/left","migrated":true},{"name":"backupentry/core/restored","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupEntry","namespace":"backupentry-migrations","name":"restored","removal":"keep"}],"stateID":"WBWF2WYZ572MQZNCEYFNZ64BVN","restored":true}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///backupentry-migrations/owner/
  creationTimestamp: "2026-12-31T07:49:48Z"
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
    time: "2026-12-31T07:49:48Z"
  name: deploykit-owner-426d0c7cc3fc
  namespace: backupentry-migrations
  resourceVersion: "278"
  uid: 8d1c3dcf-4532-47ac-8d33-d6ea474f8e58
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/left
    deploykit.io/digest: 1282e132a825be96440132ed276936bf
    deploykit.io/owner: test-operator///backupentry-migrations/owner/
    deploykit.io/reconcile-token: first
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
    left.deploykit.io/40b07d60bbf0d540: "true"
  creationTimestamp: "2026-12-31T07:49:48Z"
  finalizers:
  - gardener
  generation: 2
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
    time: "2026-12-31T07:49:48Z"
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
    manager: backupentrytest
    operation: Update
    subresource: status
    time: "2026-12-31T07:49:48Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:left.deploykit.io/40b07d60bbf0d540: {}
      f:spec:
        f:seedName: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:49:48Z"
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
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"1"}: {}
      f:spec:
        .: {}
        f:bucketName: {}
    manager: deploykit:test-operator/create
    operation: Update
    time: "2026-12-31T07:49:48Z"
  name: left
  namespace: backupentry-migrations
  ownerReferences:
  - apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    name: shop
    uid: "1"
  resourceVersion: "268"
  uid: fd9fecfc-7c5a-466c-9d6c-ce259311d3f7
spec:
  bucketName: bucket
  seedName: two
status:
  lastOperation:
    description: 'Migrate: Succeeded'
    lastUpdateTime: "2026-12-31T07:49:48Z"
    progress: 100
    state: Succeeded
    type: Migrate
  observedGeneration: 2
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/restored
    deploykit.io/digest: 2413d8c1a8e1807231481b23100a88f8
    deploykit.io/owner: test-operator///backupentry-migrations/owner/
    deploykit.io/reconcile-token: first
    deploykit.io/restored: bfdd84695b046b87/two/WBWF2WYZ572MQZNCEYFNZ64BVN
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
    left.deploykit.io/bfdd84695b046b87: "true"
  creationTimestamp: "2026-12-31T07:49:48Z"
  finalizers:
  - gardener
  generation: 2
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
          f:deploykit.io/restored: {}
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
    time: "2026-12-31T07:49:48Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"gardener": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-31T07:49:48Z"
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
    time: "2026-12-31T07:49:48Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:left.deploykit.io/bfdd84695b046b87: {}
      f:spec:
        f:seedName: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T07:49:48Z"
  name: restored
  namespace: backupentry-migrations
  ownerReferences:
  - apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    name: shop
    uid: "1"
  resourceVersion: "281"
  uid: 1505a82f-220c-46db-bf14-58042d3b4ed7
spec:
  bucketName: bucket
  seedName: two
status:
  lastOperation:
    description: 'Restore: Succeeded'
    lastUpdateTime: "2026-12-31T07:49:48Z"
    progress: 100
    state: Succeeded
    type: Restore
  observedGeneration: 2
  seedName: two
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/core/stays
    deploykit.io/digest: 305cde1af2e0993f5134239858e59aca
    deploykit.io/owner: test-operator///backupentry-migrations/owner/
    deploykit.io/reconcile-token: first
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
  creationTimestamp: "2026-12-31T07:49:48Z"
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
    time: "2026-12-31T07:49:48Z"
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
    time: "2026-12-31T07:49:48Z"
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
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
        f:ownerReferences:
          .: {}
          k:{"uid":"1"}: {}
      f:spec:
        .: {}
        f:bucketName: {}
        f:seedName: {}
    manager: deploykit:test-operator/create
    operation: Update
    time: "2026-12-31T07:49:48Z"
  name: stays
  namespace: backupentry-migrations
  ownerReferences:
  - apiVersion: core.gardener.cloud/v1beta1
    kind: Shoot
    name: shop
    uid: "1"
  resourceVersion: "251"
  uid: e2d830ad-f783-47c5-84f4-35743272552a
spec:
  bucketName: bucket
  seedName: one
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T07:49:48Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
  seedName: one
