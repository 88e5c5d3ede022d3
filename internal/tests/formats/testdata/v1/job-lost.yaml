apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-lost","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Running\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-lost/owner/
  creationTimestamp: "2026-12-31T07:48:11Z"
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
    time: "2026-12-31T07:48:11Z"
  name: deploykit-owner-153f41ba8d3d
  namespace: job-lost
  resourceVersion: "1236"
  uid: 353e44b2-90d1-49c8-801c-296ef25832aa
