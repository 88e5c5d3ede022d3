apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"resources-job-failed-expired","name":"task","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"task\":{\"run\":\"bb632c1698023a96\",\"failure\":\"has
    failed: Error: Job has reached the specified backoff limit; pod task-fqsvb: Error:
    container app ended with exit code 3: the table is locked\"}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///resources-job-failed-expired/owner/
  creationTimestamp: "2026-12-31T07:48:12Z"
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
    time: "2026-12-31T07:48:13Z"
  name: deploykit-owner-2703ffab8a8b
  namespace: resources-job-failed-expired
  resourceVersion: "1419"
  uid: 2d86ef72-05d8-4c94-a044-dccc4e7c7029
