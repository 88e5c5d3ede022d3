apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"resources-job-lost","name":"task","removal":"delete"}],"notes":{"deploykit.io/jobs":"{\"task\":{\"run\":\"bb632c1698023a96\",\"running\":true}}"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///resources-job-lost/owner/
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
  name: deploykit-owner-5c99c8a7fd89
  namespace: resources-job-lost
  resourceVersion: "1262"
  uid: e6658caf-8a25-4587-bba6-b0e817bb9179
