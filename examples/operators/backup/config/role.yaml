apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: backup-operator
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - delete
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - controllerrevisions
  verbs:
  - create
  - delete
  - get
- apiGroups:
  - apps
  resources:
  - daemonsets
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - backupconfigurations
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - backupconfigurations/status
  verbs:
  - patch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - backupsessions
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - backupsessions/status
  verbs:
  - patch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - databases
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - databases/status
  verbs:
  - patch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - repos
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - restoresessions
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - restoresessions/status
  verbs:
  - patch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - volumes
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - backup.examples.deploykit.io
  resources:
  - volumes/status
  verbs:
  - patch
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - roles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
  - list
  - watch
