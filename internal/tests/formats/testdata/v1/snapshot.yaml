apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"snapshot/before","objects":[{"group":"snapshot.storage.k8s.io","version":"v1","kind":"VolumeSnapshot","namespace":"snapshot","name":"before-d84bdb34d4","removal":"keep"}],"notes":{"taken":"before-d84bdb34d4"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///snapshot/owner/
  creationTimestamp: "2026-12-31T07:48:08Z"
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
    time: "2026-12-31T07:48:08Z"
  name: deploykit-owner-8b0e67775510
  namespace: snapshot
  resourceVersion: "767"
  uid: 28b2ffc0-2fb8-45ca-aca8-316402ee8777
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata:
  annotations:
    deploykit.io/component: snapshot/before
    deploykit.io/digest: e8556b612fbd5c0bf8a885c2544b81fc
    deploykit.io/owner: test-operator///snapshot/owner/
  creationTimestamp: "2026-12-31T07:48:08Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: snapshot.storage.k8s.io/v1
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
        f:source:
          f:persistentVolumeClaimName: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:08Z"
  - apiVersion: snapshot.storage.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:readyToUse: {}
    manager: formats-release.test
    operation: Update
    subresource: status
    time: "2026-12-31T07:48:08Z"
  name: before-d84bdb34d4
  namespace: snapshot
  resourceVersion: "766"
  uid: baa7ea63-e098-4d1b-b2ea-a6186da2d4ef
spec:
  source:
    persistentVolumeClaimName: data
status:
  readyToUse: true
