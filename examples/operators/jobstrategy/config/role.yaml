apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: jobstrategy-operator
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
  - pods
  verbs:
  - list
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
  - jobstrategy.examples.deploykit.io
  resources:
  - backupjobs
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - jobstrategy.examples.deploykit.io
  resources:
  - backupjobs/status
  verbs:
  - patch
- apiGroups:
  - jobstrategy.examples.deploykit.io
  resources:
  - strategies
  verbs:
  - get
  - list
  - watch
