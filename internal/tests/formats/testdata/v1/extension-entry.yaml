apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"backupentry/extension/extension-entry","objects":[{"group":"extensions.gardener.cloud","version":"v1alpha1","kind":"BackupEntry","name":"extension-entry","removal":"keep"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///extension-entry/owner/
  creationTimestamp: "2026-12-31T11:07:30Z"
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
    time: "2026-12-31T11:07:30Z"
  name: deploykit-owner-23c4b7e29f3c
  namespace: extension-entry
  resourceVersion: "243"
  uid: cef30a7a-70fa-448d-8e0c-aa9efef3dccf
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T11:07:29Z"
  finalizers:
  - extensions.gardener.cloud/backupentry
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:type: {}
    manager: someone
    operation: Update
    time: "2026-12-31T11:07:29Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"extensions.gardener.cloud/backupentry": {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T11:07:30Z"
  name: keys
  namespace: extension-entry
  resourceVersion: "248"
  uid: 295a97f8-8058-4437-8a85-593c3f9df446
type: Opaque
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T11:07:29Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:type: {}
    manager: someone
    operation: Update
    time: "2026-12-31T11:07:29Z"
  name: next
  namespace: extension-entry
  resourceVersion: "242"
  uid: 53d27e02-5f29-4937-8778-76e97ef291af
type: Opaque
---
apiVersion: extensions.gardener.cloud/v1alpha1
kind: BackupEntry
metadata:
  annotations:
    deploykit.io/component: backupentry/extension/extension-entry
    deploykit.io/digest: 0fd91afbe07daa281e7717690d17d8f5
    deploykit.io/held-secret: extension-entry/keys
    deploykit.io/owner: test-operator///extension-entry/owner/
    gardener.cloud/timestamp: "2026-01-01T00:00:00Z"
  creationTimestamp: "2026-12-31T11:07:30Z"
  finalizers:
  - extensions.gardener.cloud/backupentry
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
        f:bucketName: {}
        f:region: {}
        f:secretRef: {}
        f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T11:07:30Z"
  - apiVersion: extensions.gardener.cloud/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/held-secret: {}
        f:finalizers:
          .: {}
          v:"extensions.gardener.cloud/backupentry": {}
    manager: formats-release.test
    operation: Update
    time: "2026-12-31T11:07:30Z"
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
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T11:07:30Z"
  name: extension-entry
  resourceVersion: "249"
  uid: f54cfeab-c301-4e6d-8c17-6b11bf382022
spec:
  bucketName: bucket
  region: eu
  secretRef:
    name: keys
    namespace: extension-entry
  type: s3
status:
  lastOperation:
    description: Create has succeeded
    lastUpdateTime: "2026-12-31T11:07:30Z"
    progress: 100
    state: Succeeded
    type: Create
  observedGeneration: 1
