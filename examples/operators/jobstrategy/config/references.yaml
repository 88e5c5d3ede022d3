# The kinds that BackupJobs may name as their application or storage. Put yours here.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: jobstrategy-operator-references}
rules:
  - {apiGroups: [apps], resources: [deployments], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: jobstrategy-operator-references}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: jobstrategy-operator-references}
subjects: [{kind: ServiceAccount, name: jobstrategy-operator, namespace: jobstrategy-operator}]
