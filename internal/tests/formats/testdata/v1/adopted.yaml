apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"resources/own","objects":[{"version":"v1","kind":"ConfigMap","namespace":"adopted","name":"own","removal":"delete"}]},{"name":"resources/shared","objects":[{"version":"v1","kind":"ConfigMap","namespace":"adopted","name":"shared","removal":"delete"}]}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///adopted/owner/
  creationTimestamp: "2026-12-31T07:48:06Z"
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
    time: "2026-12-31T07:48:06Z"
  name: deploykit-owner-810c805e6bd5
  namespace: adopted
  resourceVersion: "579"
  uid: eab9df22-e7a8-4d78-aa2c-d29bee9c6a60
---
apiVersion: v1
data:
  new: "1"
  old: "1"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: resources/own
    deploykit.io/digest: 6ed374c37c1bbdcc899d0e671ee29431
    deploykit.io/owner: test-operator///adopted/owner/
    deploykit.io/previous-managers: someone
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:new: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
          f:deploykit.io/previous-managers: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:old: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: own
  namespace: adopted
  resourceVersion: "616"
  uid: 70142797-2c0f-492c-8e9f-cd8bf779971e
---
apiVersion: v1
data:
  new: "1"
  old: "1"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/adopted: "true"
    deploykit.io/digest: dcdc5f0ba5bffc3ea263769a760f2c87
    holder.deploykit.io/51b63417e9e9c0f9: dcdc5f0ba5bffc3ea263769a760f2c87
  creationTimestamp: "2026-12-31T07:48:06Z"
  labels:
    deploykit.io/operator: test-operator
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:new: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/adopted: {}
          f:deploykit.io/digest: {}
          f:holder.deploykit.io/51b63417e9e9c0f9: {}
        f:labels:
          f:deploykit.io/operator: {}
    manager: deploykit:test-operator:51b63417e9e9c0f9
    operation: Apply
    time: "2026-12-31T07:48:07Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        .: {}
        f:old: {}
    manager: someone
    operation: Update
    time: "2026-12-31T07:48:06Z"
  name: shared
  namespace: adopted
  resourceVersion: "626"
  uid: 4ad4265c-d980-43e0-a521-31fc87f24a73
