apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-failed-expired","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Failed\",\"reason\":\"BackoffLimitExceeded\",\"container\":\"app\",\"exitCode\":3,\"message\":\"the
    table is locked\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-failed-expired/owner/
  creationTimestamp: "2026-12-31T07:48:14Z"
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
    time: "2026-12-31T07:48:15Z"
  name: deploykit-owner-2708c51f274e
  namespace: job-failed-expired
  resourceVersion: "1573"
  uid: 69bcad7a-1f7f-4c95-ac26-2bad5d83c12a
