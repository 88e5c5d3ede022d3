apiVersion: v1
data:
  config.derived: '{"logging/root":"7a3e69533843836f321265fcbd3f19e4"}'
  config.yaml: |
    logging:
        root: "INFO"
  logging.root: INFO
  public.pem: |
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEA0w8GWLvtANxAriW7JpOLDqu72Q1OPmxHBzxxg68pdsY=
    -----END PUBLIC KEY-----
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/config
    deploykit.io/digest: 2120400631727666ea208517ff44ed08
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.derived: {}
        f:config.yaml: {}
        f:logging.root: {}
        f:public.pem: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  name: db-config
  namespace: app-upgrading
  resourceVersion: "267"
  uid: b8cd6446-5eca-4166-903a-2b7dff2a169e
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/doguctl
    deploykit.io/digest: eabd557d6185a5912352dadb952095df
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  name: db-dogu-health
  namespace: app-upgrading
  resourceVersion: "273"
  uid: 55f5a77f-9f02-4acf-8354-5944a72e2b97
---
apiVersion: v1
data:
  dogu.json: "{\"Name\": \"test/db\", \"Version\": \"1\", \"Image\": \"images.test/db\",
    \"Volumes\": [{\"Name\": \"data\", \"Path\": \"/data\", \"Owner\": \"100\", \"Group\":
    \"101\"}],\n\t\"ExposedCommands\": [{\"Name\": \"service-account-create\", \"Command\":
    \"/create\"}, {\"Name\": \"service-account-remove\", \"Command\": \"/remove\"}]}"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/registration
    deploykit.io/digest: 6982f45e7813f306990b37abf9324fdc
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:49Z"
  labels:
    deploykit.io/app: db
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:dogu.json: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/app: {}
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:49Z"
  name: db-registration
  namespace: app-upgrading
  resourceVersion: "318"
  uid: b510e276-9ece-4979-9e65-5359d6fa377d
---
apiVersion: v1
data:
  dogu.json: "{\"Name\": \"test/db\", \"Version\": \"1\", \"Image\": \"images.test/db\",
    \"Volumes\": [{\"Name\": \"data\", \"Path\": \"/data\", \"Owner\": \"100\", \"Group\":
    \"101\"}],\n\t\"ExposedCommands\": [{\"Name\": \"service-account-create\", \"Command\":
    \"/create\"}, {\"Name\": \"service-account-remove\", \"Command\": \"/remove\"}]}"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/request
    deploykit.io/digest: 29c20cd1f2d8b0ac8501e68462ee6df2
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
  labels:
    deploykit.io/app: db
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:dogu.json: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/app: {}
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  name: db-request
  namespace: app-upgrading
  resourceVersion: "252"
  uid: c608fa4e-b2fb-47f0-8d67-0a76b571df52
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"secret/wiki-private","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"wiki-private","removal":"keep"}],"notes":{"generated":"private.pem"}},{"name":"volume/wiki","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"app-upgrading","name":"wiki","removal":"keep"}]},{"name":"app/wiki/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"app-upgrading","name":"wiki","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"dogu-spec-wiki","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"wiki-dogu-defaults","removal":"delete"}],"notes":{"upgrade":"pre-upgrade
    1 2"}},{"name":"app/wiki/request","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"wiki-request","removal":"delete"}]},{"name":"app/wiki/registration","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"wiki-dogu-image","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"wiki-registration","removal":"delete"}]},{"name":"app/wiki/config","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"wiki-config","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"wiki-setup","removal":"keep"}]},{"name":"app/wiki/doguctl","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"wiki-dogu-health","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"wiki-config","removal":"delete"}]},{"name":"app/wiki/accounts","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"wiki-accounts","removal":"delete"}],"notes":{"accounts":"{\"db\":[\"rw\"]}","deploykit.io/dependants":"requires.deploykit.io/wiki"},"external":true},{"name":"secret/db-private","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"db-private","removal":"keep"}],"notes":{"generated":"private.pem"}},{"name":"volume/db","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"app-upgrading","name":"db","removal":"keep"}]},{"name":"app/db/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"app-upgrading","name":"db","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"dogu-spec-db","removal":"delete"},{"version":"v1","kind":"Service","namespace":"app-upgrading","name":"db","removal":"delete"}]},{"name":"app/db/request","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"db-request","removal":"delete"}]},{"name":"app/db/registration","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"db-dogu-image","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"db-registration","removal":"delete"}]},{"name":"app/db/config","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"db-config","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"db-setup","removal":"keep"}]},{"name":"app/db/doguctl","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-upgrading","name":"db-dogu-health","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"db-config","removal":"delete"}]},{"name":"app/db/accounts","objects":[{"version":"v1","kind":"Secret","namespace":"app-upgrading","name":"db-accounts","removal":"delete"}],"notes":{"deploykit.io/dependants":"requires.deploykit.io/db"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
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
    time: "2026-12-31T07:50:50Z"
  name: deploykit-owner-88c2433921c0
  namespace: app-upgrading
  resourceVersion: "383"
  uid: a5ba56ce-f2d5-4857-9c62-e265f8bd101d
---
apiVersion: v1
data:
  "1": "{\"Name\": \"test/db\", \"Version\": \"1\", \"Image\": \"images.test/db\",
    \"Volumes\": [{\"Name\": \"data\", \"Path\": \"/data\", \"Owner\": \"100\", \"Group\":
    \"101\"}],\n\t\"ExposedCommands\": [{\"Name\": \"service-account-create\", \"Command\":
    \"/create\"}, {\"Name\": \"service-account-remove\", \"Command\": \"/remove\"}]}"
  current: "1"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/workload
    deploykit.io/digest: 161985afdcf3b656e93142db572fa458
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:49Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:1: {}
        f:current: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:49Z"
  name: dogu-spec-db
  namespace: app-upgrading
  resourceVersion: "279"
  uid: e3588941-c4e9-43bd-92c8-e918efa5b602
---
apiVersion: v1
data:
  "2": "{\"Version\": \"2\", \"Name\": \"test/wiki\", \"Image\": \"images.test/wiki\",
    \"Dependencies\": [{\"name\": \"db\"}],\n\t\"ServiceAccounts\": [{\"Type\": \"db\",
    \"Params\": [\"rw\"]}], \"Configuration\": [{\"Name\": \"title\", \"Default\":
    \"Wiki\"}],\n\t\"ExposedCommands\": [{\"Name\": \"pre-upgrade\", \"Command\":
    \"/pre\"}, {\"Name\": \"post-upgrade\", \"Command\": \"/post\"}]}"
  current: "2"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/workload
    deploykit.io/digest: 6ce9fbbfbb7e0b86fdb6361c89c13957
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:2: {}
        f:current: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: dogu-spec-wiki
  namespace: app-upgrading
  resourceVersion: "384"
  uid: dbda8a02-d11a-470d-9794-a5e42531b075
---
apiVersion: v1
data:
  config.derived: '{"logging/root":"7a3e69533843836f321265fcbd3f19e4","title":"2cf74dedfff1e6f83617b80fa9af0c69"}'
  config.yaml: |
    logging:
        root: "INFO"
    title: "Wiki"
  logging.root: INFO
  public.pem: |
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAcbvcdKqmCRgUhDBhoN0e8N254/YPKjjMNK6z6jFpHc4=
    -----END PUBLIC KEY-----
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/config
    deploykit.io/digest: b57562a6177de7f1ccfd6247ac9d090a
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.derived: {}
        f:config.yaml: {}
        f:logging.root: {}
        f:public.pem: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-config
  namespace: app-upgrading
  resourceVersion: "331"
  uid: 5b6c6f65-fced-4963-a3c7-46971297f977
---
apiVersion: v1
data:
  title: Wiki
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/workload
    deploykit.io/digest: 64c570d3345ccb6976016ab0928f4790
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:title: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-dogu-defaults
  namespace: app-upgrading
  resourceVersion: "347"
  uid: c568a70d-60cf-4c4c-99ab-2c7ee066462b
---
apiVersion: v1
data:
  db: ready
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/doguctl
    deploykit.io/digest: d194fec0ab8ae7c02ae8e78ad284a6c0
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:db: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-dogu-health
  namespace: app-upgrading
  resourceVersion: "342"
  uid: 2e212547-185d-4599-ade8-4382d77d1ea6
---
apiVersion: v1
data:
  dogu.json: "{\"Version\": \"1\", \"Name\": \"test/wiki\", \"Image\": \"images.test/wiki\",
    \"Dependencies\": [{\"name\": \"db\"}],\n\t\"ServiceAccounts\": [{\"Type\": \"db\",
    \"Params\": [\"rw\"]}], \"Configuration\": [{\"Name\": \"title\", \"Default\":
    \"Wiki\"}],\n\t\"ExposedCommands\": [{\"Name\": \"pre-upgrade\", \"Command\":
    \"/pre\"}, {\"Name\": \"post-upgrade\", \"Command\": \"/post\"}]}"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/registration
    deploykit.io/digest: 97e20d1f3597c4443fa9011376a646d1
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/app: wiki
    deploykit.io/operator: test-operator
    dogu: wiki
    requires.deploykit.io/db: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:dogu.json: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/app: {}
          f:deploykit.io/operator: {}
          f:dogu: {}
          f:requires.deploykit.io/db: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-registration
  namespace: app-upgrading
  resourceVersion: "381"
  uid: 79ea8559-f737-410b-be3b-e96c0057299b
---
apiVersion: v1
data:
  dogu.json: "{\"Version\": \"2\", \"Name\": \"test/wiki\", \"Image\": \"images.test/wiki\",
    \"Dependencies\": [{\"name\": \"db\"}],\n\t\"ServiceAccounts\": [{\"Type\": \"db\",
    \"Params\": [\"rw\"]}], \"Configuration\": [{\"Name\": \"title\", \"Default\":
    \"Wiki\"}],\n\t\"ExposedCommands\": [{\"Name\": \"pre-upgrade\", \"Command\":
    \"/pre\"}, {\"Name\": \"post-upgrade\", \"Command\": \"/post\"}]}"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/request
    deploykit.io/digest: d458307233e08283d041a99256b16c62
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:49Z"
  labels:
    deploykit.io/app: wiki
    deploykit.io/operator: test-operator
    dogu: wiki
    requires.deploykit.io/db: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:dogu.json: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/app: {}
          f:deploykit.io/operator: {}
          f:dogu: {}
          f:requires.deploykit.io/db: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-request
  namespace: app-upgrading
  resourceVersion: "382"
  uid: 61c8a4b9-8618-44af-ad82-5a2129288bf0
---
apiVersion: v1
data:
  config.derived: e30=
  config.yaml: e30K
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/db/doguctl
    deploykit.io/digest: 273fbd54043d780668b228168553e166
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.derived: {}
        f:config.yaml: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  name: db-config
  namespace: app-upgrading
  resourceVersion: "272"
  uid: 794b3202-73af-44eb-bdba-a67d66414190
type: Opaque
---
apiVersion: v1
data:
  image.json.gz: H4sIAAAAAAAA/6pWyk9TslJKMTI3NE4yNjM2MrSwTDVJMjQ2sExLszBLNk4yNzUxSFTSUUqtKMgvTk0JyC8qKVayilYyNTE2Uoqt5QIEAAD//6j1dQtCAAAA
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/db/registration
    deploykit.io/digest: 5504411ba577ff3d1361dec87e473434
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:49Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:image.json.gz: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:49Z"
  name: db-dogu-image
  namespace: app-upgrading
  resourceVersion: "316"
  uid: 49cf0334-342b-4d50-bc3c-64d32e708b4e
type: Opaque
---
apiVersion: v1
data:
  private.pem: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUUrclRYTk9lQmt2aG4yWTJmYWxWN0xSckU4eWdtM3RvWUhmUU4xWURUeWoKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/db-private
    deploykit.io/digest: 7800bd795fce24742c5bfd5a827d4cd2
    deploykit.io/generated: private.pem
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:48Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:private.pem: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/generated: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  name: db-private
  namespace: app-upgrading
  resourceVersion: "253"
  uid: 9bd7f0b5-0c4d-452b-9e19-c0a0e89656e9
type: Opaque
---
apiVersion: v1
data:
  sa-db.password: YXBwdGVzdC1wYXNzd29yZA==
  sa-db.username: d2lraQ==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/wiki/accounts
    deploykit.io/digest: d08ac7a9cf8d5ab78660d01b2dcbd649
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:sa-db.password: {}
        f:sa-db.username: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-accounts
  namespace: app-upgrading
  resourceVersion: "341"
  uid: 46466423-d539-4dd3-a48c-6ae095272fc4
type: Opaque
---
apiVersion: v1
data:
  config.derived: eyJzYS1kYi9wYXNzd29yZCI6IjMwNDY4ODI2YzdkODk5NzI2ZTcxNTUyYmM4MmZhMDg5Iiwic2EtZGIvdXNlcm5hbWUiOiIzNGFjMDUwNGExNjVkMjYwY2NkMjY5ZmU5ZWFjYjE2NiJ9
  config.yaml: c2EtZGI6CiAgICBwYXNzd29yZDogImFwcHRlc3QtcGFzc3dvcmQiCiAgICB1c2VybmFtZTogIndpa2kiCg==
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/wiki/doguctl
    deploykit.io/digest: 0dea7042879c0f12edd133561eb1d235
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:config.derived: {}
        f:config.yaml: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-config
  namespace: app-upgrading
  resourceVersion: "343"
  uid: 3abd432a-f9c5-4aa4-ad56-24f2d3af744b
type: Opaque
---
apiVersion: v1
data:
  image.json.gz: H4sIAAAAAAAA/6pWyk9TslJKS7VITE5OtTA3MTQ2MLJMNTAytDQ1sDQxMrdITTVPNVKq5QIEAAD//+OdBS8qAAAA
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/wiki/registration
    deploykit.io/digest: b97fd84b580015f64ec43c8ce76d2f4c
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:image.json.gz: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-dogu-image
  namespace: app-upgrading
  resourceVersion: "380"
  uid: 4cbc692e-2f40-4ed8-a72e-dd56026f15cd
type: Opaque
---
apiVersion: v1
data:
  private.pem: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUNVRWp0WGN1R1ArZ3lQRy85Tm5TYnVLdllGRFNDOWFKWWdaV2IwVlp6aUUKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/wiki-private
    deploykit.io/digest: 5ba85aae727a595d7598ddc7ef19a3ee
    deploykit.io/generated: private.pem
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:data:
        f:private.pem: {}
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/generated: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  name: wiki-private
  namespace: app-upgrading
  resourceVersion: "327"
  uid: 58c64010-72c9-4e3f-a46e-b7e1e503ac1f
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    deploykit.io/component: app/db/workload
    deploykit.io/digest: 78bf185d776b3613505816f7f3510572
    deploykit.io/owner: test-operator///app-upgrading/owner/
  creationTimestamp: "2026-12-31T07:50:49Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
      f:spec:
        f:ports:
          k:{"port":5432,"protocol":"TCP"}:
            .: {}
            f:name: {}
            f:port: {}
            f:protocol: {}
            f:targetPort: {}
        f:selector: {}
        f:type: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:49Z"
  name: db
  namespace: app-upgrading
  resourceVersion: "283"
  uid: 9cd0406a-32b9-4148-8454-0c79257938d4
spec:
  clusterIP: 10.0.67.209
  clusterIPs:
  - 10.0.67.209
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - name: tcp-5432
    port: 5432
    protocol: TCP
    targetPort: 5432
  selector:
    dogu: db
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  annotations:
    deploykit.io/component: volume/db
    deploykit.io/digest: 22af7158193612d1910cbf19233aaaba
    deploykit.io/owner: test-operator///app-upgrading/owner/
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: deploytest.deploykit.io
    volume.kubernetes.io/storage-provisioner: deploytest.deploykit.io
  creationTimestamp: "2026-12-31T07:50:48Z"
  finalizers:
  - kubernetes.io/pvc-protection
  labels:
    deploykit.io/app-volumes: needs-backup
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/app-volumes: {}
          f:deploykit.io/operator: {}
          f:dogu: {}
      f:spec:
        f:accessModes: {}
        f:resources:
          f:requests:
            f:storage: {}
        f:storageClassName: {}
        f:volumeMode: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:48Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:pv.kubernetes.io/bind-completed: {}
          f:pv.kubernetes.io/bound-by-controller: {}
          f:volume.beta.kubernetes.io/storage-provisioner: {}
          f:volume.kubernetes.io/storage-provisioner: {}
      f:spec:
        f:volumeName: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T07:50:48Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        f:accessModes: {}
        f:capacity:
          .: {}
          f:storage: {}
        f:phase: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:50:48Z"
  name: db
  namespace: app-upgrading
  resourceVersion: "269"
  uid: c9712701-563f-4540-8c42-7317b92255aa
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-c9712701-563f-4540-8c42-7317b92255aa
status:
  accessModes:
  - ReadWriteOnce
  capacity:
    storage: 5Gi
  phase: Bound
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: app/db/workload
    deploykit.io/digest: a0318a5b620a877f7ea8980a3d29d09b
    deploykit.io/owner: test-operator///app-upgrading/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:50:49Z"
  generation: 1
  labels:
    deploykit.io/operator: test-operator
    dogu: db
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
      f:spec:
        f:progressDeadlineSeconds: {}
        f:replicas: {}
        f:selector: {}
        f:strategy:
          f:type: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/version: {}
              f:dogu: {}
          f:spec:
            f:automountServiceAccountToken: {}
            f:containers:
              k:{"name":"db"}:
                .: {}
                f:env:
                  k:{"name":"ECOSYSTEM_MULTINODE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"POD_NAME"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"POD_NAMESPACE"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"TZ"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:name: {}
                f:securityContext:
                  f:capabilities:
                    f:add: {}
                    f:drop: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:subPath: {}
                  k:{"mountPath":"/etc/app-config"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/global"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/normal"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/sensitive"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/dogu_json/db"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/health"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/private"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/var/ces/state"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:enableServiceLinks: {}
            f:hostname: {}
            f:initContainers:
              k:{"name":"app-chown-0"}:
                .: {}
                f:command: {}
                f:image: {}
                f:name: {}
                f:securityContext:
                  f:allowPrivilegeEscalation: {}
                  f:capabilities:
                    f:add: {}
                    f:drop: {}
                  f:readOnlyRootFilesystem: {}
                  f:runAsNonRoot: {}
                  f:runAsUser: {}
                f:volumeMounts:
                  k:{"mountPath":"/data"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:subPath: {}
            f:securityContext:
              f:fsGroup: {}
              f:fsGroupChangePolicy: {}
            f:volumes:
              k:{"name":"app-config"}:
                .: {}
                f:name: {}
                f:projected:
                  f:sources: {}
              k:{"name":"app-data"}:
                .: {}
                f:name: {}
                f:persistentVolumeClaim:
                  f:claimName: {}
              k:{"name":"app-private"}:
                .: {}
                f:name: {}
                f:secret:
                  f:secretName: {}
              k:{"name":"ces-global"}:
                .: {}
                f:configMap:
                  f:name: {}
                  f:optional: {}
                f:name: {}
              k:{"name":"ces-health"}:
                .: {}
                f:configMap:
                  f:name: {}
                f:name: {}
              k:{"name":"ces-normal"}:
                .: {}
                f:configMap:
                  f:items: {}
                  f:name: {}
                f:name: {}
              k:{"name":"ces-sensitive"}:
                .: {}
                f:name: {}
                f:secret:
                  f:items: {}
                  f:secretName: {}
              k:{"name":"ces-spec-db"}:
                .: {}
                f:configMap:
                  f:name: {}
                  f:optional: {}
                f:name: {}
              k:{"name":"ces-state"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:49Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:50:49Z"
  name: db
  namespace: app-upgrading
  resourceVersion: "314"
  uid: 4b814df9-2821-46ea-ae61-9de289c3235c
spec:
  progressDeadlineSeconds: 1800
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      dogu: db
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app.kubernetes.io/version: "1"
        dogu: db
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: ECOSYSTEM_MULTINODE
          value: "true"
        - name: TZ
          value: UTC
        image: images.test/db:1
        imagePullPolicy: IfNotPresent
        name: db
        resources: {}
        securityContext:
          capabilities:
            add:
            - CHOWN
            - DAC_OVERRIDE
            - FOWNER
            - FSETID
            - KILL
            - NET_BIND_SERVICE
            - SETGID
            - SETPCAP
            - SETUID
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /private
          name: app-private
          readOnly: true
        - mountPath: /etc/app-config
          name: app-config
          readOnly: true
        - mountPath: /data
          name: app-data
          subPath: data
        - mountPath: /etc/ces/config/normal
          name: ces-normal
          readOnly: true
        - mountPath: /etc/ces/config/sensitive
          name: ces-sensitive
          readOnly: true
        - mountPath: /etc/ces/config/global
          name: ces-global
          readOnly: true
        - mountPath: /etc/ces/health
          name: ces-health
          readOnly: true
        - mountPath: /var/ces/state
          name: ces-state
        - mountPath: /etc/ces/dogu_json/db
          name: ces-spec-db
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostname: db
      initContainers:
      - command:
        - chown
        - -R
        - 100:101
        - /data
        image: images.test/db:1
        imagePullPolicy: IfNotPresent
        name: app-chown-0
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - CHOWN
            - DAC_OVERRIDE
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsNonRoot: false
          runAsUser: 0
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /data
          name: app-data
          subPath: data
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext:
        fsGroup: 101
        fsGroupChangePolicy: OnRootMismatch
      terminationGracePeriodSeconds: 30
      volumes:
      - name: app-private
        secret:
          defaultMode: 420
          secretName: db-private
      - name: app-config
        projected:
          defaultMode: 420
          sources:
          - configMap:
              items:
              - key: logging.root
                path: logging/root
              - key: public.pem
                path: public.pem
              name: db-config
      - name: app-data
        persistentVolumeClaim:
          claimName: db
      - configMap:
          defaultMode: 420
          items:
          - key: config.yaml
            path: config.yaml
          name: db-config
        name: ces-normal
      - name: ces-sensitive
        secret:
          defaultMode: 420
          items:
          - key: config.yaml
            path: config.yaml
          secretName: db-config
      - configMap:
          defaultMode: 420
          name: global-config
          optional: true
        name: ces-global
      - configMap:
          defaultMode: 420
          name: db-dogu-health
        name: ces-health
      - emptyDir: {}
        name: ces-state
      - configMap:
          defaultMode: 420
          name: dogu-spec-db
          optional: true
        name: ces-spec-db
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:50:49Z"
    lastUpdateTime: "2026-12-31T07:50:49Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:50:49Z"
    lastUpdateTime: "2026-12-31T07:50:49Z"
    message: ReplicaSet "db-6747c58b59" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deploykit.io/component: app/wiki/workload
    deploykit.io/digest: 6dc9557b0bfc0791580f1c0dd03e9e54
    deploykit.io/owner: test-operator///app-upgrading/owner/
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2026-12-31T07:50:50Z"
  generation: 2
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deploykit.io/component: {}
          f:deploykit.io/digest: {}
          f:deploykit.io/owner: {}
        f:labels:
          f:deploykit.io/operator: {}
          f:dogu: {}
      f:spec:
        f:progressDeadlineSeconds: {}
        f:replicas: {}
        f:selector: {}
        f:strategy:
          f:type: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/version: {}
              f:dogu: {}
          f:spec:
            f:automountServiceAccountToken: {}
            f:containers:
              k:{"name":"wiki"}:
                .: {}
                f:env:
                  k:{"name":"ECOSYSTEM_MULTINODE"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                  k:{"name":"POD_NAME"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"POD_NAMESPACE"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"TZ"}:
                    .: {}
                    f:name: {}
                    f:value: {}
                f:image: {}
                f:name: {}
                f:securityContext:
                  f:capabilities:
                    f:add: {}
                    f:drop: {}
                f:volumeMounts:
                  k:{"mountPath":"/etc/app-config"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/global"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/normal"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/config/sensitive"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/dogu_json/db"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/dogu_json/wiki"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/etc/ces/health"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/private"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                    f:readOnly: {}
                  k:{"mountPath":"/var/ces/state"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:enableServiceLinks: {}
            f:hostname: {}
            f:volumes:
              k:{"name":"app-config"}:
                .: {}
                f:name: {}
                f:projected:
                  f:sources: {}
              k:{"name":"app-private"}:
                .: {}
                f:name: {}
                f:secret:
                  f:secretName: {}
              k:{"name":"ces-global"}:
                .: {}
                f:configMap:
                  f:name: {}
                  f:optional: {}
                f:name: {}
              k:{"name":"ces-health"}:
                .: {}
                f:configMap:
                  f:name: {}
                f:name: {}
              k:{"name":"ces-normal"}:
                .: {}
                f:configMap:
                  f:items: {}
                  f:name: {}
                f:name: {}
              k:{"name":"ces-sensitive"}:
                .: {}
                f:name: {}
                f:secret:
                  f:items: {}
                  f:secretName: {}
              k:{"name":"ces-spec-db"}:
                .: {}
                f:configMap:
                  f:name: {}
                  f:optional: {}
                f:name: {}
              k:{"name":"ces-spec-wiki"}:
                .: {}
                f:configMap:
                  f:name: {}
                  f:optional: {}
                f:name: {}
              k:{"name":"ces-state"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
    manager: deploykit:test-operator
    operation: Apply
    time: "2026-12-31T07:50:50Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:deployment.kubernetes.io/revision: {}
      f:status:
        f:availableReplicas: {}
        f:conditions:
          .: {}
          k:{"type":"Available"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
          k:{"type":"Progressing"}:
            .: {}
            f:lastTransitionTime: {}
            f:lastUpdateTime: {}
            f:message: {}
            f:reason: {}
            f:status: {}
            f:type: {}
        f:observedGeneration: {}
        f:readyReplicas: {}
        f:replicas: {}
        f:updatedReplicas: {}
    manager: kube-controller-manager
    operation: Update
    subresource: status
    time: "2026-12-31T07:50:50Z"
  name: wiki
  namespace: app-upgrading
  resourceVersion: "410"
  uid: 80f90e37-6c80-47fa-8f7a-62afbe7fc836
spec:
  progressDeadlineSeconds: 1800
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      dogu: wiki
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app.kubernetes.io/version: "2"
        dogu: wiki
    spec:
      automountServiceAccountToken: false
      containers:
      - env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        - name: ECOSYSTEM_MULTINODE
          value: "true"
        - name: TZ
          value: UTC
        image: images.test/wiki:2
        imagePullPolicy: IfNotPresent
        name: wiki
        resources: {}
        securityContext:
          capabilities:
            add:
            - CHOWN
            - DAC_OVERRIDE
            - FOWNER
            - FSETID
            - KILL
            - NET_BIND_SERVICE
            - SETGID
            - SETPCAP
            - SETUID
            drop:
            - ALL
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /private
          name: app-private
          readOnly: true
        - mountPath: /etc/app-config
          name: app-config
          readOnly: true
        - mountPath: /etc/ces/config/normal
          name: ces-normal
          readOnly: true
        - mountPath: /etc/ces/config/sensitive
          name: ces-sensitive
          readOnly: true
        - mountPath: /etc/ces/config/global
          name: ces-global
          readOnly: true
        - mountPath: /etc/ces/health
          name: ces-health
          readOnly: true
        - mountPath: /var/ces/state
          name: ces-state
        - mountPath: /etc/ces/dogu_json/wiki
          name: ces-spec-wiki
          readOnly: true
        - mountPath: /etc/ces/dogu_json/db
          name: ces-spec-db
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostname: wiki
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
      volumes:
      - name: app-private
        secret:
          defaultMode: 420
          secretName: wiki-private
      - name: app-config
        projected:
          defaultMode: 420
          sources:
          - secret:
              items:
              - key: sa-db.password
                path: sa-db/password
              - key: sa-db.username
                path: sa-db/username
              name: wiki-accounts
          - configMap:
              items:
              - key: logging.root
                path: logging/root
              - key: public.pem
                path: public.pem
              name: wiki-config
          - configMap:
              items:
              - key: title
                path: title
              name: wiki-dogu-defaults
      - configMap:
          defaultMode: 420
          items:
          - key: config.yaml
            path: config.yaml
          name: wiki-config
        name: ces-normal
      - name: ces-sensitive
        secret:
          defaultMode: 420
          items:
          - key: config.yaml
            path: config.yaml
          secretName: wiki-config
      - configMap:
          defaultMode: 420
          name: global-config
          optional: true
        name: ces-global
      - configMap:
          defaultMode: 420
          name: wiki-dogu-health
        name: ces-health
      - emptyDir: {}
        name: ces-state
      - configMap:
          defaultMode: 420
          name: dogu-spec-wiki
          optional: true
        name: ces-spec-wiki
      - configMap:
          defaultMode: 420
          name: dogu-spec-db
          optional: true
        name: ces-spec-db
status:
  availableReplicas: 1
  conditions:
  - lastTransitionTime: "2026-12-31T07:50:50Z"
    lastUpdateTime: "2026-12-31T07:50:50Z"
    message: Deployment has minimum availability.
    reason: MinimumReplicasAvailable
    status: "True"
    type: Available
  - lastTransitionTime: "2026-12-31T07:50:50Z"
    lastUpdateTime: "2026-12-31T07:50:50Z"
    message: ReplicaSet "wiki-84b54f5f8c" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
