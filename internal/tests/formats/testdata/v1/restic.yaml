apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"restic/shop","notes":{"path":"RESTIC-shop"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///restic/owner/
  creationTimestamp: "2026-12-31T07:48:07Z"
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
    time: "2026-12-31T07:48:07Z"
  name: deploykit-owner-ea1c2b4a5ff4
  namespace: restic
  resourceVersion: "719"
  uid: e09f9853-69e1-4892-b7b1-354c7fa9f4fe
