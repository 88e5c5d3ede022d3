apiVersion: v1
data:
  config.derived: '{"logging/root":"7a3e69533843836f321265fcbd3f19e4"}'
  config.yaml: |
    logging:
        root: "INFO"
  logging.root: INFO
  public.pem: |
    -----BEGIN PUBLIC KEY-----
    MCowBQYDK2VwAyEAeQcH23rXsadCR1/x78eQ4GLo/wPFnECrH8uoEUmz0pU=
    -----END PUBLIC KEY-----
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/config
    deploykit.io/digest: 309eac5955913b2c0b246b8395791fa5
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "262"
  uid: 2790656e-344c-4c5c-9852-bc1e7b8cf687
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/db/doguctl
    deploykit.io/digest: 53b2495c29c0ca83f85d9f69e2066f62
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "274"
  uid: fa014237-2ecb-4d4b-9f0a-87dc62adbbcd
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
    deploykit.io/digest: 91b0777882e171ec3966bb8bbbc09a4b
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "323"
  uid: f7212cf2-70ee-48a4-85e0-40ec77ba4707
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
    deploykit.io/digest: 1e7baabf04083ee5f5dc49efeaa3d46e
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "251"
  uid: ecd855f0-f3b9-413b-937f-78a3b8971810
---
apiVersion: v1
data:
  record.json: '{"version":1,"components":[{"name":"secret/wiki-private","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"wiki-private","removal":"keep"}],"notes":{"generated":"private.pem"}},{"name":"volume/wiki","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"app-installed","name":"wiki","removal":"keep"}]},{"name":"app/wiki/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"app-installed","name":"wiki","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"dogu-spec-wiki","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"wiki-dogu-defaults","removal":"delete"}]},{"name":"app/wiki/request","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"wiki-request","removal":"delete"}]},{"name":"app/wiki/registration","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"wiki-dogu-image","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"wiki-registration","removal":"delete"}]},{"name":"app/wiki/config","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"wiki-config","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-installed","name":"wiki-setup","removal":"keep"}]},{"name":"app/wiki/doguctl","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"wiki-dogu-health","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-installed","name":"wiki-config","removal":"delete"}]},{"name":"app/wiki/accounts","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"wiki-accounts","removal":"delete"}],"notes":{"accounts":"{\"db\":[\"rw\"]}","deploykit.io/dependants":"requires.deploykit.io/wiki"},"external":true},{"name":"secret/db-private","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"db-private","removal":"keep"}],"notes":{"generated":"private.pem"}},{"name":"volume/db","objects":[{"version":"v1","kind":"PersistentVolumeClaim","namespace":"app-installed","name":"db","removal":"keep"}]},{"name":"app/db/workload","objects":[{"group":"apps","version":"v1","kind":"Deployment","namespace":"app-installed","name":"db","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"dogu-spec-db","removal":"delete"},{"version":"v1","kind":"Service","namespace":"app-installed","name":"db","removal":"delete"}]},{"name":"app/db/request","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"db-request","removal":"delete"}]},{"name":"app/db/registration","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"db-dogu-image","removal":"delete"},{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"db-registration","removal":"delete"}]},{"name":"app/db/config","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"db-config","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-installed","name":"db-setup","removal":"keep"}]},{"name":"app/db/doguctl","objects":[{"version":"v1","kind":"ConfigMap","namespace":"app-installed","name":"db-dogu-health","removal":"delete"},{"version":"v1","kind":"Secret","namespace":"app-installed","name":"db-config","removal":"delete"}]},{"name":"app/db/accounts","objects":[{"version":"v1","kind":"Secret","namespace":"app-installed","name":"db-accounts","removal":"delete"}],"notes":{"deploykit.io/dependants":"requires.deploykit.io/db"}}]}'
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/owner: test-operator///app-installed/owner/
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
  name: deploykit-owner-023060b80f21
  namespace: app-installed
  resourceVersion: "350"
  uid: 845316b5-4a1b-478e-8724-3fbd05b0eacb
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
    deploykit.io/digest: dc78fa40722fc3cddaa8ca6729e1d243
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "278"
  uid: 25b95a28-63b0-4ef4-866e-e7a67818bdfe
---
apiVersion: v1
data:
  "1": "{\"Version\": \"1\", \"Name\": \"test/wiki\", \"Image\": \"images.test/wiki\",
    \"Dependencies\": [{\"name\": \"db\"}],\n\t\"ServiceAccounts\": [{\"Type\": \"db\",
    \"Params\": [\"rw\"]}], \"Configuration\": [{\"Name\": \"title\", \"Default\":
    \"Wiki\"}],\n\t\"ExposedCommands\": [{\"Name\": \"pre-upgrade\", \"Command\":
    \"/pre\"}, {\"Name\": \"post-upgrade\", \"Command\": \"/post\"}]}"
  current: "1"
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/workload
    deploykit.io/digest: dd2f3637bfc9aaa7a0cf925f75c6c697
    deploykit.io/owner: test-operator///app-installed/owner/
  creationTimestamp: "2026-12-31T07:50:50Z"
  labels:
    deploykit.io/operator: test-operator
    dogu: wiki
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
    time: "2026-12-31T07:50:50Z"
  name: dogu-spec-wiki
  namespace: app-installed
  resourceVersion: "352"
  uid: 0ad90bac-7a82-426d-b269-3425d362b720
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
    MCowBQYDK2VwAyEAwbDDJDD3zFg5cVOSQPWVNq/15MFugz2dlFXnDcNULr0=
    -----END PUBLIC KEY-----
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/config
    deploykit.io/digest: 9e6dd9f9c556abb7a62bbc3e4df6d906
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "330"
  uid: 170d0a78-a0d1-4964-b31f-a6d4f4d9e4c4
---
apiVersion: v1
data:
  title: Wiki
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/workload
    deploykit.io/digest: 52c31e7bd7a6430e66ec0a0e7d0790a9
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "353"
  uid: eaee06c0-f440-4b6e-8c34-be4fc3977c8d
---
apiVersion: v1
data:
  db: ready
kind: ConfigMap
metadata:
  annotations:
    deploykit.io/component: app/wiki/doguctl
    deploykit.io/digest: a925e3e0e09bf0100e13436d21ca1d7b
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "345"
  uid: a504e5fe-0442-400e-af84-3c16fc457500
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
    deploykit.io/digest: 2bd32966d4bb59aab9aa8ad390856ad8
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "387"
  uid: 6bddbdf8-c145-4c24-9d1c-0cad14c14cb2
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
    deploykit.io/component: app/wiki/request
    deploykit.io/digest: 044351c638e57eec677571a214cd70c3
    deploykit.io/owner: test-operator///app-installed/owner/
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
    time: "2026-12-31T07:50:49Z"
  name: wiki-request
  namespace: app-installed
  resourceVersion: "325"
  uid: fd5912dd-76b5-47da-b8ad-92b7ecd5fe99
---
apiVersion: v1
data:
  config.derived: e30=
  config.yaml: e30K
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/db/doguctl
    deploykit.io/digest: fc60390b71408c9b128d70be505ce223
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "275"
  uid: 41849e5e-7e71-4ed0-a415-d9fa04c7000b
type: Opaque
---
apiVersion: v1
data:
  image.json.gz: H4sIAAAAAAAA/6pWyk9TslJKMTI3NE4yNjM2MrSwTDVJMjQ2sExLszBLNk4yNzUxSFTSUUqtKMgvTk0JyC8qKVayilYyNTE2Uoqt5QIEAAD//6j1dQtCAAAA
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/db/registration
    deploykit.io/digest: 2a263ac86a02c75b5418f6d01af29476
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "322"
  uid: 7b0982a1-6c90-400b-bf3a-83c578cd82ad
type: Opaque
---
apiVersion: v1
data:
  private.pem: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSUtGV3piZVNFYkN5VlBvdXlNWVBHRHRxNFc4ZGRPMHllRE8zMytscnhqQnIKLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/db-private
    deploykit.io/digest: 8326de685a2dae69bf2ac69d8495cf7a
    deploykit.io/generated: private.pem
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "254"
  uid: 65889417-cbf1-4352-9c1b-06271d74ed1a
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
    deploykit.io/digest: 47fe3a36fac2389aebdfebcd03b31c93
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "340"
  uid: be625680-2bb2-4214-b09c-5a10d4e4529f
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
    deploykit.io/digest: 69cbb6c9d2348139eac42613ca08f29a
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "344"
  uid: d78032a0-0891-4db4-b1df-3d18e61fdbc9
type: Opaque
---
apiVersion: v1
data:
  image.json.gz: H4sIAAAAAAAA/6pWyk9TslJKS7VITE5OtTA3MTQ2MLJMNTAytDQ1sDQxMrdITTVPNVKq5QIEAAD//+OdBS8qAAAA
kind: Secret
metadata:
  annotations:
    deploykit.io/component: app/wiki/registration
    deploykit.io/digest: c4190bc5c3603211b858d509651a627b
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "386"
  uid: 3b097bae-bab4-4389-a731-0f1cbad23188
type: Opaque
---
apiVersion: v1
data:
  private.pem: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1DNENBUUF3QlFZREsyVndCQ0lFSU9SeG1HR08yTGNod2NmRWFSRVdqL1liRndkZjE3VEt5S3k2RzIxMnZZSG0KLS0tLS1FTkQgUFJJVkFURSBLRVktLS0tLQo=
kind: Secret
metadata:
  annotations:
    deploykit.io/component: secret/wiki-private
    deploykit.io/digest: 7794669c6bda2770d61e5a29a1e4a57c
    deploykit.io/generated: private.pem
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "326"
  uid: 6100d427-f4b6-41b9-90a7-1f93d3739dec
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    deploykit.io/component: app/db/workload
    deploykit.io/digest: c54f98d790b304b362cec8b6c8dad8d8
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "281"
  uid: 0c3050b8-0e9c-49cf-83c0-b3fbb781c599
spec:
  clusterIP: 10.0.197.229
  clusterIPs:
  - 10.0.197.229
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
    deploykit.io/digest: 744eda236e5bb5b845d9ecaab9871bf7
    deploykit.io/owner: test-operator///app-installed/owner/
    pv.kubernetes.io/bind-completed: "yes"
    pv.kubernetes.io/bound-by-controller: "yes"
    volume.beta.kubernetes.io/storage-provisioner: deploytest.deploykit.io
    volume.kubernetes.io/selected-node: deploytest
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
          f:volume.kubernetes.io/selected-node: {}
    manager: deploytest
    operation: Update
    time: "2026-12-31T07:50:49Z"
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
    time: "2026-12-31T07:50:49Z"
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
    time: "2026-12-31T07:50:49Z"
  name: db
  namespace: app-installed
  resourceVersion: "315"
  uid: 67396503-d0a9-4107-84c9-97b609648eb0
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
  storageClassName: standard
  volumeMode: Filesystem
  volumeName: pvc-67396503-d0a9-4107-84c9-97b609648eb0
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
    deploykit.io/digest: f4bc8fa1c8780579f552f2c1ee9febe9
    deploykit.io/owner: test-operator///app-installed/owner/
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
  namespace: app-installed
  resourceVersion: "321"
  uid: 92af0d5b-5d8d-400b-8584-6c602a188077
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
    deploykit.io/digest: 3c03280dd644cf9a10643f9cd367a728
    deploykit.io/owner: test-operator///app-installed/owner/
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2026-12-31T07:50:50Z"
  generation: 1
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
  namespace: app-installed
  resourceVersion: "379"
  uid: 3f8a7650-1412-4709-ab4a-bbcec7652509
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
        app.kubernetes.io/version: "1"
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
        image: images.test/wiki:1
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
    message: ReplicaSet "wiki-75844dc75c" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  observedGeneration: 1
  readyReplicas: 1
  replicas: 1
  updatedReplicas: 1
