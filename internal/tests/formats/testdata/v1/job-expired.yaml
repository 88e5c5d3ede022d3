apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"job/task","objects":[{"group":"batch","version":"v1","kind":"Job","namespace":"job-expired","name":"task","removal":"delete"}],"notes":{"runs":"[{\"key\":\"a7937b64b8caa58f\",\"phase\":\"Succeeded\",\"container\":\"app\"}]"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///job-expired/owner/
  creationTimestamp: "2026-12-31T07:48:15Z"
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
    time: "2026-12-31T07:48:16Z"
  name: deploykit-owner-55a749a70e40
  namespace: job-expired
  resourceVersion: "1632"
  uid: 04e638ca-317b-497e-b25a-33ea624319ed
