apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"backupbucket/core/buckets.stays","objects":[{"group":"core.gardener.cloud","version":"v1beta1","kind":"BackupBucket","name":"buckets.stays","removal":"keep"}]},{"name":"backupbucket/extension/buckets.stays","objects":[{"group":"extensions.gardener.cloud","version":"v1alpha1","kind":"BackupBucket","name":"buckets.stays","removal":"keep"}]},{"name":"backupbucket/core/buckets.left","migrated":true},{"name":"backupbucket/extension/buckets.left","migrated":true}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///buckets/owner/
  creationTimestamp: "2026-12-31T11:07:31Z"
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
    time: "2026-12-31T11:07:31Z"
  name: deploykit-owner-34ef197826d8
  namespace: buckets
  resourceVersion: "294"
  uid: 797cd7bd-0fc9-444e-a003-c6f17fa24203
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupBucket
metadata:
  annotations:
    deploykit.io/component: backupbucket/core/buckets.left
    deploykit.io/digest: 2f91d36a5016a61e54456e9784d3d137
    deploykit.io/owner: test-operator///buckets/owner/
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
    left.deploykit.io/34faa8be12c7e13d: "true"
  creationTimestamp: "2026-12-31T11:07:31Z"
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
    time: "2026-12-31T11:07:31Z"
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
    time: "2026-12-31T11:07:31Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:left.deploykit.io/34faa8be12c7e13d: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T11:07:31Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:gardener.cloud/timestamp: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
      f:spec:
        .: {}
        f:credentialsRef: {}
        f:provider:
          .: {}
          f:region: {}
          f:type: {}
        f:seedName: {}
    manager: deploykit:test-operator/create
    operation: Update
    time: "2026-12-31T11:07:31Z"
  name: buckets.left
  resourceVersion: "285"
  uid: c532df18-9609-4cc5-b390-b6d1ef120c16
spec:
  credentialsRef:
    name: keys
  provider:
    region: eu
    type: s3
  seedName: one
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T11:07:31Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: core.gardener.cloud/v1beta1
kind: BackupBucket
metadata:
  annotations:
    deploykit.io/component: backupbucket/core/buckets.stays
    deploykit.io/digest: e0130a5dc53fa940172b788798403be4
    deploykit.io/owner: test-operator///buckets/owner/
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
  creationTimestamp: "2026-12-31T11:07:31Z"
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
    time: "2026-12-31T11:07:31Z"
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
    time: "2026-12-31T11:07:31Z"
  - apiVersion: core.gardener.cloud/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:gardener.cloud/timestamp: {}
        f:labels:
          .: {}
          f:deploykit.io/operator: {}
      f:spec:
        .: {}
        f:credentialsRef: {}
        f:provider:
          .: {}
          f:region: {}
          f:type: {}
        f:seedName: {}
    manager: deploykit:test-operator/create
    operation: Update
    time: "2026-12-31T11:07:31Z"
  name: buckets.stays
  resourceVersion: "272"
  uid: d32ba21b-df4f-4dc7-b1c8-80f563926a72
spec:
  credentialsRef:
    name: keys
  provider:
    region: eu
    type: s3
  seedName: one
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T11:07:31Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: BackupBucket
metadata:
  annotations:
    deploykit.io/component: backupbucket/extension/buckets.left
    deploykit.io/digest: 06e609fbd17473f6c7faa84422d8f6c1
    deploykit.io/owner: test-operator///buckets/owner/
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
    left.deploykit.io/a8208109e0bf4ee2: "true"
  creationTimestamp: "2026-12-31T11:07:31Z"
  finalizers:
  - extensions.gardener.cloud/backupbucket
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: extensions.gardener.cloud/v1alpha1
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
        f:region: {}
        f:secretRef: {}
        f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T11:07:31Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"extensions.gardener.cloud/backupbucket": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-31T11:07:31Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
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
    time: "2026-12-31T11:07:31Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:left.deploykit.io/a8208109e0bf4ee2: {}
    manager: deploykit:test-operator
    operation: Update
    time: "2026-12-31T11:07:31Z"
  name: buckets.left
  resourceVersion: "293"
  uid: d41f424c-170b-4851-8129-e194bb6cff56
spec:
  region: eu
  secretRef:
    name: keys
  type: s3
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T11:07:31Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: BackupBucket
metadata:
  annotations:
    deploykit.io/component: backupbucket/extension/buckets.stays
    deploykit.io/digest: fd75baa2660eb96ff2e587db8df061d6
    deploykit.io/owner: test-operator///buckets/owner/
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
  creationTimestamp: "2026-12-31T11:07:31Z"
  finalizers:
  - extensions.gardener.cloud/backupbucket
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: extensions.gardener.cloud/v1alpha1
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
        f:region: {}
        f:secretRef: {}
        f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T11:07:31Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"extensions.gardener.cloud/backupbucket": {}
    manager: backupentrytest
    operation: Update
    time: "2026-12-31T11:07:31Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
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
    time: "2026-12-31T11:07:31Z"
  name: buckets.stays
  resourceVersion: "277"
  uid: 8cd708b1-fc2a-46be-b3d0-77702c49b8b5
spec:
  region: eu
  secretRef:
    name: keys
  type: s3
status:
  lastOperation:
    description: 'Create: Succeeded'
    lastUpdateTime: "2026-12-31T11:07:31Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
